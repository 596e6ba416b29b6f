"""What holds on all four pages about lines and margins."""

import math
import re

import pytest

from chalkstep.figures import panels
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import num
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.frames import frames_of, number

VIEWS = [
    pytest.param(all_lessons()[path], timeline.key, id=f"{path}-{timeline.key}")
    for path in ("logistic-regression", "svm", "kernel-trick", "multiclass")
    for timeline in all_lessons()[path].timelines
]
AS_PYTHON = [
    (r"\\text\{row \d+:\}|\\left|\\right|\\[, ]", ""),
    (r"\\frac\{(.*)\}\{(.*?)\}", r"((\1)/(\2))"),
    (r"\\times", "*"),
    (r"\\", ""),
    (r"\^", "**"),
    ("−", "-"),
    (r"[{\[]", "("),
    (r"[}\]]", ")"),
]


def redone(latex):
    for pattern, python in AS_PYTHON:
        latex = re.sub(pattern, python, latex)
    return eval(latex, vars(math).copy())


@pytest.mark.parametrize(
    ("path", "link"),
    [
        ("logistic-regression", "timeline=l2&n=60"),
        ("svm", "timeline=C&n=60"),
        ("svm", "timeline=smo&n=60"),
        ("svm", "timeline=line&data=penguins"),
        ("kernel-trick", "data=penguins"),
        ("multiclass", "timeline=pairs&data=iris"),
    ],
)
def test_an_equals_sign_survives_being_redone(path, link, monkeypatch):
    lines = []
    monkeypatch.setattr(panels, "mathml", lines.append)
    frames_of(all_lessons()[path], link)
    sums = [re.search(r"([^=]*\d[^=]*) (=|\\approx) (−?[\d.]+)$", line) for line in lines]
    sums = [found.groups() for found in sums if found and "K" not in found[1]]
    assert sums
    for working, sign, result in sums:
        if sign == "=":
            assert redone(working) == pytest.approx(number(result), abs=5.1e-4)
        else:
            assert redone(working) == pytest.approx(number(result), rel=0.05, abs=0.005)


def test_the_sign_owns_up_to_rounding():
    assert sign_after([0.1 + 0.2, -2, 1.25e-5], math.inf) == "="
    assert sign_after([1, 2], 1 / 3) == r"\approx"
    assert (num(math.inf), num(-math.inf)) == ("∞", "−∞")


@pytest.mark.parametrize(("lesson", "timeline"), VIEWS)
def test_a_view_opens_with_a_step_to_take_and_room_for_the_datas_notes(lesson, timeline):
    setup = set_up(lesson, {"timeline": timeline, "data": "penguins", "scale": "standard"})
    run = setup.run()
    assert 0 <= run.start < len(run.steps) - 1
    assert len(" ".join(run.notes[len(setup.data.notes) :])) <= 125
