"""The questions on impurity against SciPy and scikit-learn, and the claims' examples."""

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from tests.exercises.impurities import bits, gini, least, weighted
from tests.exercises.reading import answers_of, challenge, claim_frame, claim_frames, numbers_in
from tests.exercises.seeds import questions, setup_of
from tests.lessons.frames import tables_of


def values_of(question):
    return [answer.value for answer in answers_of(question)]


def counts_of(question):
    return np.array([row.cells[1:] for row in question.given[1].rows], int)


def gain_of(counts):
    return mutual_info_score(None, None, contingency=counts) / np.log(2)


def test_a_node():
    for question in questions("entropy", "node"):
        total, *counts = map(int, numbers_in(question.given[0]))
        y = np.repeat(range(len(counts)), counts)
        assert values_of(question) == pytest.approx([bits(y), gini(y), 1 - max(counts) / total])


def test_gain():
    for question in questions("entropy", "gain"):
        counts = counts_of(question)
        before, gain = entropy(counts.sum(axis=0), base=2), gain_of(counts)
        assert values_of(question) == pytest.approx([before, before - gain, gain])


def test_gain_ratio_is_reached_from_the_rounded_gain():
    for question in questions("entropy", "ratio"):
        counts = counts_of(question)
        spread, [given] = entropy(counts.sum(axis=1), base=2), numbers_in(question.given[0])
        assert values_of(question) == pytest.approx([spread, gain_of(counts) / spread])
        assert answers_of(question)[1].mark([f"{given / round(spread, 3):.3f}"]).status == "right"


def test_thresholds():
    for question in questions("entropy", "threshold"):
        x, y = question.table["x"].to_numpy(), question.table["class"].to_numpy(str)
        pick, reached = answers_of(question)
        assert len(pick.options) == len(set(x)) - 1
        after = {name: weighted(gini, x <= numbers_in(name)[0], y) for name in pick.options}
        assert pick.right == least(after)
        tree = DecisionTreeClassifier(max_depth=1).fit(x[:, None], y).tree_
        assert f"x ≤ {tree.threshold[0]:g}" in pick.right
        assert reached.value == pytest.approx(tree.impurity[1:] @ tree.n_node_samples[1:] / 8)


@pytest.mark.parametrize(
    ("key", "more", "says"),
    [
        ("at-most-one", "", "5 A, 5 B and 5 C has entropy 1.58496"),
        ("average", "", "gives 0.948. A plain average ignores the sizes, and gives 0.499"),
        ("gini-error", "", "Gini 0.420 and error rate 0.300"),
        ("mixed-branch", "", "lowers entropy by 0.247"),
        ("even", "", "entropy 1.00000 bits, Gini 0.500 and error rate 0.500"),
        ("sizes-only", "", "5, 4 and 5, whatever the classes: 1.577"),
        ("sizes-only", "&branches=5,0;2,2;0,5", "5, 4 and 5, whatever the classes: 1.577"),
    ],
)
def test_the_claims_examples(key, more, says):
    assert says in claim_frame("entropy", key, more).caption


def test_a_branch_can_be_more_mixed_and_the_three_measures_peak_together():
    rows = tables_of(claim_frame("entropy", "mixed-branch"))[0]
    assert [row["Entropy"] for row in rows] == ["0.940", "0.971", "0.000", "0.971"]
    curves = claim_frames("entropy", "even")[5].view.panels[0].traces[:3]
    assert [
        curve["x"][np.argmax(curve["y"] == np.max(curve["y"]))] for curve in curves
    ] == pytest.approx([0.5] * 3, abs=0.006)


def test_a_good_split_with_a_bad_branch():
    goal = challenge("entropy", "worse-branch")
    tries = {"9,0;0,4;1,1": True, "5,0;0,5": False, "1,1;9,0": False, "9,0;0,9;1,1": False}
    assert {text: goal.measure(setup_of(goal.link, branches=text)).met for text in tries} == tries
