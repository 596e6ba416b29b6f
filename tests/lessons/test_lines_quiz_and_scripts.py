"""On the pages about lines and margins, the quiz and the scripts agree with the frames."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.asking import Amount
from chalkstep.sharing import open_link
from chalkstep.takeaway.script import write_script
from tests.exercises.linear import numbers
from tests.lessons.frames import example, frames_of, number, panels_in, tables_of, text_of

PATHS = ["logistic-regression", "svm", "kernel-trick", "multiclass"]
VIEWS = [f"{path}?timeline={view.key}" for path in PATHS for view in all_lessons()[path].timelines]
SWEEPS = ("threshold", "l2", "C", "gamma", "degree")
TABLES = ["", "data=iris"]  # The flowers are standardised, as their values are large.


def frames_at(link, own=None):
    path, _, query = link.partition("?")
    return frames_of(all_lessons()[path], query, own)


def asked(link):
    return [(before, frame) for before, frame in pairwise(frames_at(link)) if frame.ask]


def is_right(frame, value):
    return frame.ask.answer.mark([f"{value:.5f}"]).status == "right"


def figures_in(text):
    return np.abs([number(found) for found in re.findall(r"\d+(?:\.\d+)?", text)])


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("view", VIEWS)
def test_asks_and_scripts_arrive_at_the_frames(view, table, capsys):
    link = f"{view}&{table}"
    frames = frames_at(link)
    for frame in filter(lambda frame: frame.ask, frames):
        answer = frame.ask.answer
        assert len(frame.ask.prompt) <= 160
        assert {answer.mark(right).status for right in answer.rights} == {"right"}
        assert all(answer.mark(slip).says == says for says, slip in answer.slipped)
        if isinstance(answer, Amount):
            assert np.abs(figures_in(text_of(frame)) - abs(answer.value)).min() < 6e-4
    if not table and view.split("=")[1] not in (*SWEEPS, "line"):
        assert 2 * sum(bool(frame.ask) for frame in frames) > len(frames) - 1

    exec(write_script(open_link(link)), {})
    printed = re.sub(r"(Update|Pair) \d+|Training|\S+ = \S+:|e-\d+", "", capsys.readouterr().out)
    lines = [line for line in printed.splitlines() if "has a loss" not in line]
    matrices = [str(getattr(panel, "lines", "")) for panel in panels_in(frames[-1].view)]
    shown = figures_in(" ".join([*map(text_of, frames), *matrices, "0 1 2"]))
    for value in figures_in(" ".join(lines)):
        assert np.abs(shown - value).min() < 1.1e-3, (value, printed)


def test_a_script_moves_the_rows_that_were_dragged(capsys):
    exec(write_script(open_link("svm?data=maximal-margin&margin=hard&moved=1,2,2.5")), {})
    assert "Half-width: 0.4\n" in capsys.readouterr().out


@pytest.mark.parametrize("table", ["", "data=hours-studied&solver=newton", "data=penguins&l2=on"])
def test_descent_asks_what_its_prompt_is_enough_for(table):
    for _, frame in asked(f"logistic-regression?{table}"):
        _, *given, y = numbers(frame.ask.prompt)
        d = len(given) // 2 - 1
        z = np.dot(given[:d], given[-d:]) + given[d]
        worked = {"p": expit(z), "loss": -np.log(expit((2 * y - 1) * z)), "z": z}
        assert is_right(frame, worked[frame.ask.prompt.split()[-1].rstrip("?")])


def test_the_race_is_won_by_the_lowest_loss():
    for before, frame in asked("logistic-regression?timeline=rates"):
        was, now = (
            {r["Solver"]: number(r["Loss"]) for r in tables_of(f)[0]} for f in (before, frame)
        )
        if solver := re.match(r"For (.*),", frame.ask.prompt):
            right = "higher" if now[solver[1]] > was[solver[1]] else "lower"
        else:
            right = min(now, key=now.get)
        assert frame.ask.answer.right == [right]


def test_the_margin_keeps_back_what_it_asks():
    (_, width), (unringed, ringed), (_, measured) = asked("svm?n=40")
    assert {(row["α"], row["Slack ξ"]) for row in tables_of(unringed)[0]} == {("–", "–")}
    assert {row["Slack ξ"] for row in tables_of(ringed)[0]} == {"–"}
    vectors = sorted(int(row["Row"]) for row in tables_of(ringed)[0] if number(row["α"]))
    assert ringed.ask.answer.right == vectors
    assert is_right(width, numbers(width.caption)[2])
    assert is_right(measured, 1 - numbers(measured.ask.prompt)[1])
    idle = frames_at("svm?data=maximal-margin&margin=hard&moved=3,2,2")[2]  # Now row 2's twin.
    assert "also touches" in idle.caption and not idle.ask


@pytest.mark.parametrize("table", ["n=60", "data=moons&n=60&kernel=rbf&C=100"])
def test_smo_asks_what_its_prompt_is_enough_for(table):
    for _, frame in asked(f"svm?timeline=smo&{table}"):
        _, i, _, *given = numbers(frame.ask.prompt)
        if frame.ask.prompt.endswith("What is t?"):
            assert is_right(frame, min(given[0] / given[1], *given[2:]))
        else:
            row, y, alpha, t = given
            assert is_right(frame, alpha + (y if row == i else -y) * t)


@pytest.mark.parametrize("title", ["Nobody claims the middle", "A three-way tie"])
def test_the_class_asked_for_is_the_one_that_wins(title):
    *_, counted, last = frames_at(f"multiclass?{example(all_lessons()['multiclass'], title)}")
    assert counted.ask.answer.text == ("a tie" if "tie" in title else "0")
    assert re.search(rf"(query is|here) {last.ask.answer.text}\b", last.caption)


def test_softmax_asks_what_its_prompt_is_enough_for():
    for _, frame in asked("multiclass?timeline=softmax&query=1,0.5"):
        _, *given = numbers(frame.ask.prompt)
        if "What is p" in frame.ask.prompt:
            assert is_right(frame, softmax(given)["ABC".index(frame.ask.prompt[-2])])
        elif "gradient" in frame.ask.prompt:
            assert is_right(frame, given[0] - given[1] * given[2])
        else:
            assert is_right(frame, np.dot(given[:2], given[3:]) + given[2])


@pytest.mark.parametrize(
    "view", ["logistic-regression?timeline=descent", "multiclass?timeline=softmax"]
)
@pytest.mark.parametrize("seed", range(4))
def test_the_default_rate_does_not_overshoot_off_centre(view, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(45, 2)) * 0.8 + rng.uniform(1.5, 3, 2)
    y = np.argsort(np.argsort(X[:, 0] + rng.normal(0, 1.5, 45))) // 15
    own = OwnTable("t", pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": np.array(list("pqr"))[y]}))
    link = f"{view}&data=own&label=y&updates=2000"
    assert "It converged" in frames_at(link, own)[-1].caption
    assert "It diverged" in frames_at(f"{link}&rate=2&updates=100", own)[-1].caption
