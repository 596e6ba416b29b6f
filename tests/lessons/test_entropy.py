"""The numbers on the entropy page, against textbooks and SciPy."""

import pytest
from scipy.stats import entropy

from chalkstep.lessons.entropy import LESSON
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.frames import example, formulas_of, frames_of, tables_of


def opened(title):
    link = example(LESSON, title)
    return frames_of(LESSON, link)[int(parse_query(link)["step"])]


def test_coins_and_seven_to_three():
    frames = frames_of(LESSON)
    assert "entropy 1.00000 bits" in frames[5].caption
    assert "entropy 0.00000 bits" in frames[10].caption
    caption = opened("Gini is not the error rate").caption
    assert "entropy 0.88129 bits, Gini 0.420 and error rate 0.300" in caption


def test_entropy_passes_one_with_more_classes():
    assert tables_of(opened("Entropy can pass 1"))[0][-1]["p × surprise"] == "1.585"
    assert "entropy 2.00000" in frames_of(LESSON, "pair=10&c=5&d=5")[5].caption


def test_terms_add_up_to_scipys_entropy():
    for a, frame in enumerate(frames_of(LESSON, "pair=13&c=4&d=1")):
        *terms, total = (float(row["p × surprise"]) for row in tables_of(frame)[0])
        assert total == pytest.approx(entropy([a, 13 - a, 4, 1], base=2), abs=5e-4)
        assert total == pytest.approx(sum(terms), abs=2e-3)


def test_outlook_worked_through():
    lines = formulas_of(frames_of(LESSON, "timeline=split")[-1])
    results = ["=0.940", "=0.971", "=0.000", "=0.971", "=0.694", "≈0.247", "=1.577", "≈0.156"]
    assert [line[-6:] for line in lines] == results


def test_children_are_weighted_not_averaged():
    caption = opened("Weigh, do not average").caption
    assert "which gives 0.948" in caption and "and gives 0.499" in caption


@pytest.mark.parametrize(
    "text", ["", "1,2", "1;2", "1,2;3", "0,0;1,1", "1.5,2;1,1", "-1,2;1,1", "a,b;1,1"]
)
def test_bad_counts_get_a_message(text):
    problems = set_up(LESSON, {"timeline": "split", "branches": text}).link.problems
    assert "2 to 8 branches" in problems["branches"]


def test_loan_default_midpoints():
    rows = tables_of(opened("Loan default by hand"))[1]
    published = ["0.400", "0.375", "0.343", "0.417", "0.400", "0.300", "0.343", "0.375", "0.400"]
    assert [row["Weighted"] for row in rows] == published
    assert [row["Threshold"] for row in rows if row[""] == "best"] == ["97.5"]


def test_no_threshold_raises_entropy_even_on_noise():
    for frame in frames_of(LESSON, example(LESSON, "Gain is never negative")):
        parent, *sides = ([int(row["A"]), int(row["B"])] for row in tables_of(frame)[0])
        gain = entropy(parent, base=2) - sum(sum(s) / 60 * entropy(s, base=2) for s in sides)
        assert gain >= -1e-12
        assert f"a gain of {gain:.3f}" in frame.caption or gain < 0.01
