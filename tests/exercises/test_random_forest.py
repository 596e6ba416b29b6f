"""The forest questions, solved again from what they print."""

import re
from itertools import product

import numpy as np
from pytest import approx
from scipy.stats import binom
from sklearn.tree import DecisionTreeClassifier

from tests.exercises.ensembles import after, answers_of, meets, rows_of, shown_for
from tests.exercises.seeds import questions
from tests.lessons.ensembles import column, numbers_in
from tests.lessons.frames import formulas_of, tables_of

PAGE = "random-forest"


def test_a_bootstrap_sample():
    for question in questions(PAGE, "bootstrap"):
        (X, y), (size, n, *draws) = rows_of(question), map(int, numbers_in(question.given[0]))
        missed, chance, gini = answers_of(question)
        assert (len(draws), len(y)) == (size, n)
        assert missed == [[f"row {i}" for i in range(1, n + 1) if i not in draws]]
        assert chance == approx(binom.pmf(0, size, 1 / n))
        drawn = np.array(draws) - 1
        assert gini == approx(DecisionTreeClassifier().fit(X[drawn], y[drawn]).tree_.impurity[0])


def test_a_vote_is_the_mean_of_the_leaves_shares():
    for question in questions(PAGE, "vote"):
        shares = []
        for _, test, true, false in (row.cells for row in question.given[1].rows):
            at = after(f"{test[:2]} =", question.parts[0].ask.prompt)
            a, b = numbers_in(true if at <= after("≤", test) else false)
            shares.append(b / (a + b))
        assert answers_of(question) == [approx(np.mean(shares)), ["AB"[int(sum(shares) > 1.5)]]]


def test_out_of_bag_votes():
    for question in questions(PAGE, "out-of-bag"):
        trees, wrong, judges = [row.cells for row in question.given[1].rows], [], {}
        for i, own in enumerate(rows_of(question)[1], 1):
            fair = [cells for cells in trees if str(i) not in cells[1].split()]
            judges[i], votes = [f"tree {cells[0]}" for cells in fair], [c[i + 1] for c in fair]
            assert not votes or 2 * votes.count(own) != len(votes)
            wrong += [2 * votes.count(own) < len(votes)] * bool(votes)
        row = after("row", question.parts[0].ask.prompt)
        assert answers_of(question) == [[judges[row]], approx(np.mean(wrong))]


def test_importance_is_reached_from_the_rounded_gains():
    for question in questions(PAGE, "importance"):
        removed = np.zeros((2, 2))
        for tree, feature, draws, gain in (row.cells for row in question.given[1].rows):
            removed[int(tree) - 1, int(feature[1]) - 1] += float(draws) * float(gain)
        shares = removed[:, 0] / removed.sum(axis=1)
        for part, value in zip(question.parts, [shares[0], shares.mean()], strict=True):
            assert part.ask.answer.value == approx(value, abs=6e-4)
            assert part.ask.answer.mark([f"{value:.3f}"]).status == "right"


def test_features_for_each_tree_cannot_learn_xor():
    each_split, each_tree = column(
        tables_of(shown_for(PAGE, "per-tree"))[0], "The forest's test error"
    )
    assert each_split <= 5 and 40 <= each_tree <= 60


def test_correlation_is_a_floor_under_the_variance():
    many, few = (
        float(re.findall(r"[\d.]+$", formulas_of(shown_for(PAGE, "all-variance", more))[0])[0])
        for more in ("", "&trees=50")
    )
    assert many > 0.3 and abs(many - few) < 0.03


def test_a_full_sample_misses_over_a_third():
    assert after("(", shown_for(PAGE, "sees-all").caption) == approx(37, abs=3)


def test_weaker_trees_make_as_good_a_forest():
    one, every = (
        tables_of(shown_for(PAGE, "weaker-trees", more))[0] for more in ("", "&step=last")
    )
    alone, rho, forest = (
        (column(one, name)[0], column(every, name)[0])
        for name in ("A tree's test error", "Correlation ρ", "The forest's test error")
    )
    assert alone[0] / alone[1] == approx(2, abs=0.3) and rho[0] < rho[1] and forest[0] <= forest[1]


def test_out_of_bag_error_is_near_the_test_error():
    caption = shown_for(PAGE, "free-estimate").caption
    assert after("is now", caption) == approx(after("bag rows and", caption), abs=2)


def test_small_samples_meet_the_challenge_and_most_settings_do_not():
    assert meets(PAGE, sample=0.1)
    assert sum(meets(PAGE, sample=s, leaf=leaf) for s, leaf in product([0.3, 1], [1, 10])) == 0
