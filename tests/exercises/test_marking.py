"""How a typed or chosen response is marked."""

import numpy as np
import pytest

from chalkstep.lessons.kit.asking import LOST_MINUS, NEAR, Amount, Amounts, DataRow, Pick, PickAll
from chalkstep.lessons.kit.typed_numbers import readings


def status(answer, *response):
    return answer.mark(response).status


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.25", [0.25]), (" 0,25 ", [0.25]), (".5", [0.5]), ("5.", [5]), ("= +3", [3]),
        ("−0,5", [-0.5]), ("- 3 / 4", [-0.75]), ("3/-4", [-0.75]), ("1 1/2", [1.5]),
        ("1½", [1.5]), ("-¾", [-0.75]), ("1,5/3", [0.5]), ("75 %", [0.75]), ("1E-3", [0.001]),
        ("√16", [4]), ("2*sqrt(9)", [6]), ("1/√4", [0.5]), ("１２", [12]),
        ("1,250", [1.25, 1250]), ("1.250", [1.25]), ("1 250", [1250]), ("1.250,5", [1250.5]),
        ("1,250.5", [1250.5]), ("0,250", [0.25]),
    ],
)  # fmt: skip
def test_ways_to_write_a_number(text, values):
    assert [typed.value for typed in readings(text)] == pytest.approx(values)


@pytest.mark.parametrize(
    "text",
    ["", "x", "1/0", "1+1", "2**2", "2²", "nan", "inf", "1e999", "1 2", "--1", "√-1", "9" * 5000,
     "__import__('os')", "1/2/3", ".", "1_000"],
)  # fmt: skip
def test_anything_else_is_not_marked(text):
    assert status(Amount(2), text) == "unclear"


def test_no_text_raises():
    rng = np.random.default_rng(0)
    signs = list("0012.,/ -+%√e()'½٣")
    for _ in range(5000):
        text = "".join(rng.choice(signs, rng.integers(1, 7)))
        assert status(Amount(123456.5), text) in {"wrong", "unclear"}


@pytest.mark.parametrize(
    ("value", "right", "unclear", "wrong"),
    [
        (0.24675, ["0.247", "0.246", "0,25", "0.2467", "24.7%"], ["0.2", "0"], ["0.26", "0.243"]),
        (0.0042, ["0.0042", "0.004"], ["0.00", "0"], ["0.005"]),
        (0.048, ["0.05", "0.048"], ["0.0"], ["0.06", "0.03"]),
        (13**0.5, ["3.61", "3.606", "√13", "3.60"], ["4", "3.6"], ["3.7", "3.59"]),
        (123.456, ["123", "123.5", "123.46"], [], ["124", "123.7"]),
        (0.5, ["1/2", "0.5", "0.500"], ["1"], ["0.51", "0.4"]),
        (0, ["0", "-0", "0.000"], [], ["0.01"]),
    ],
)
def test_sensible_rounding(value, right, unclear, wrong):
    for expected, texts in {"right": right, "unclear": unclear, "wrong": wrong}.items():
        assert [status(Amount(value), text) for text in texts] == [expected] * len(texts)


def test_a_near_miss_is_told_to_keep_more_decimals():
    gain = Amount(0.224, name="gain")
    assert [gain.mark([text]).says for text in ["0.233", "0.3"]] == [NEAR, ""]
    assert Amounts([gain]).mark(["0.233"]).says == f"Check gain. {NEAR}"
    assert not Amount(200, slack=0).mark(["201"]).says


def test_ticking_nothing_is_no_try_unless_it_is_an_answer():
    answers = [PickAll("ab", ["a"]), PickAll("ab", [[]]), PickAll("ab", ["a"], {"Slip.": []})]
    assert [status(answer) for answer in answers] == ["unclear", "right", "slip"]


def test_a_count_is_exact():
    texts = ["4", "4.0", "4.001", "5"]
    assert [status(Amount(4, slack=0), text) for text in texts] == ["right"] * 2 + ["wrong"] * 2


def test_slips_are_named_and_a_lost_minus_always_is():
    answer = Amount(-0.75, {"Summed.": -3})
    assert [answer.mark([text]).says for text in ["-3", "3/4", "9"]] == ["Summed.", LOST_MINUS, ""]


def test_several_boxes_name_the_one_at_fault():
    answer = Amounts([Amount(1, name="x"), Amount(2, {"Summed.": 6}, name="y")])
    assert status(answer, "1", "2") == "right"
    assert answer.mark(["1", "6"]).says == "y: Summed."
    assert answer.mark(["7", "2"]).says == "Check x."
    assert status(answer, "1") == "unclear"


def test_every_tie_is_right():
    pick = Pick("abcd", ["b", "a"], {"Slip.": "c"})
    assert [status(pick, option) for option in "abcd"] == ["right", "right", "slip", "wrong"]
    sets = PickAll("abc", [["a", "b"], ["a", "c"]])
    assert [status(sets, *chosen) for chosen in ["ba", "ac", "a"]] == ["right", "right", "wrong"]
    rows = DataRow([3, 1200])
    texts = ["3", "Row 1,200", "4", "x"]
    assert [status(rows, text) for text in texts] == ["right", "right", "wrong", "unclear"]
