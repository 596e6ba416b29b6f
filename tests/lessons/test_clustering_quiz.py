"""The clustering pages' quizzes and scripts."""

import io
import re
from contextlib import redirect_stdout
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import algorithms
from chalkstep.lessons.kit.asking import Amount, DataRow
from tests.exercises.clustering import figures_in, frames_at
from tests.exercises.seeds import setup_of
from tests.lessons.frames import number, tables_of, text_of

REAL = "data=penguins&use=all"
GRID = "data=six-to-cluster&extra=0,0;0,1;1,0;1,1;1,1;5,5&alone=on&scale=none"


def asked(link):
    """The setup, and for each question the frame on screen and the frame that answers it."""
    setup = setup_of(link)
    frames = frames_at(setup)
    assert frames[0].ask is None
    pairs = [(before, frame) for before, frame in pairwise(frames) if frame.ask]
    assert pairs and max(len(frame.ask.prompt) for _, frame in pairs) <= 165
    return setup, pairs


def is_right(frame, *response):
    return (
        frame.ask.answer.mark([r if isinstance(r, str) else f"{r:.5g}" for r in response]).status
        == "right"
    )


@pytest.mark.parametrize(
    "link", ["kmeans", "gmm", "gmm?timeline=curves", "dbscan", "agglomerative"]
)
def test_most_steps_are_asked_about(link):
    setup, pairs = asked(link)
    assert len(pairs) >= 0.8 * (len(setup.run().steps) - 1)


@pytest.mark.parametrize(
    "query",
    [
        "",
        "k=5&data=uniform&start=2",
        "data=six-to-cluster&k=2",
        "data=penguins&scale=standard",
        REAL,
    ],
)
def test_kmeans_questions_follow_from_the_screen(query):
    setup, pairs = asked(f"kmeans?{query}")
    data = setup.data

    def centres(frame):
        [marks] = [t for t in frame.view.panels[0].traces if t.get("meta", {}).get("glide")]
        return np.column_stack([marks["x"], marks["y"]]) / data.scaler.unit[data.axes]

    for before, frame in pairs:
        prompt, old, new = frame.ask.prompt, centres(before), centres(frame)
        distances = cdist(data.X[:, data.axes] / data.scaler.unit[data.axes], old)
        if isinstance(frame.ask.answer, DataRow):
            response = [data.rows[distances.min(axis=1).argmax()]]
        elif "will join" in prompt:
            response = [f"centre {distances[data.rows == figures_in(prompt)[0]].argmin() + 1}"]
        elif "farthest" in prompt:
            response = [f"centre {np.linalg.norm(new - old, axis=1).argmax() + 1}"]
            assert f"{response[0].capitalize()} moves farthest" in text_of(frame)
        elif "its chance" in prompt:
            _, distance, total, _ = figures_in(prompt)
            response = [distance**2 / total]
        elif "squared distance" in prompt:
            a, b = map(figures_in, re.findall(r"at \((.*?)\)", prompt))
            response = [np.sum(np.subtract(a, b) ** 2)]
        elif "adds up" in prompt:
            response = [figures_in(prompt)[-1] / figures_in(prompt)[1]]
            assert frame.ask.answer.text in text_of(frame)
        else:
            rows = [row for row in tables_of(before)[0] if row["Joins"] == prompt.split()[1]]
            response = np.mean([figures_in(row["Point"]) for row in rows], axis=0)
        assert is_right(frame, *response), prompt


def test_the_search_index_is_asked_about():
    _, pairs = asked("kmeans?timeline=index")
    nearest, cost, missed = (frame for _, frame in pairs)
    assert is_right(nearest, f"centre {tables_of(nearest)[0][0]['Centre']}")
    assert f"= {cost.ask.answer.text} distances" in cost.caption
    assert is_right(missed, "yes" if "missed" in missed.caption else "no")


@pytest.mark.parametrize(
    "query",
    ["", "timeline=curves", "k=5&floor=0.1", "covariance=tied&n=100", f"{REAL}&covariance=diag"],
)
def test_mixture_questions_follow_from_their_prompts(query):
    for _, frame in asked(f"gmm?{query}")[1]:
        prompt = frame.ask.prompt
        given = [number(text) for text in re.findall(r"(?<!\w)−?\d[\d.]*(?<!\.)(?:e−\d+)?", prompt)]
        if "Click" in prompt:
            assert f"to component {frame.ask.answer.text.split()[1]}." in frame.caption
            continue
        if "all the rest" in prompt:
            value = given[1] / (given[1] + given[3])
        elif "responsibility" in prompt:
            value = given[int(given[-1])] / sum(given[1:-1])
        else:
            value = given[1] / given[2] if "weight" in prompt else given[2] / given[1]
        assert is_right(frame, value), prompt
        assert np.isclose(
            figures_in(text_of(frame)), frame.ask.answer.value, rtol=0, atol=6e-4
        ).any()


@pytest.mark.parametrize(
    "query", ["", REAL, f"{GRID}&eps=1.2&minpts=4", "data=three-and-one&eps=1&minpts=3"]
)
def test_dbscan_questions_are_answered_by_their_visits(query):
    for _, frame in asked(f"dbscan?{query}")[1]:
        prompt, answer, caption = frame.ask.prompt, frame.ask.answer, frame.caption
        if isinstance(answer, DataRow):
            assert caption.lower().startswith(f"{answer.text} has")
        elif "join the queue" in prompt:
            _, n, *others = figures_in(prompt)
            assert is_right(frame, n - 1 - sum(others)) and f"and {answer.text} point" in caption
        elif isinstance(answer, Amount):
            assert f"has {answer.text} point" in caption
        else:
            _, others, least = figures_in(prompt)
            kind = "core" if others + 1 >= least else "border" if "queue" in prompt else "noise"
            assert answer.text.startswith(kind) and re.search(f"[Ii]t is (a )?{kind}", caption)


def test_a_dbscan_sweep_asks_for_the_number_of_clusters():
    for _, frame in asked("dbscan?timeline=eps&data=moons&n=200")[1]:
        k, text = figures_in(frame.caption)[2], frame.ask.answer.text
        band = figures_in(text.replace("none", "0").replace("more", "999"))
        assert band[0] <= k <= band[-1]


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
@pytest.mark.parametrize("query", ["", GRID, "data=iris&use=all&scale=standard"])
def test_merge_questions_follow_from_the_screen(query, linkage):
    for before, frame in asked(f"agglomerative?{query}&linkage={linkage}")[1]:
        answer = frame.ask.answer
        if isinstance(answer, Amount):
            a, b, ab, ac, bc, c = figures_in(frame.ask.prompt)
            ward = ((a + c) * ac**2 + (b + c) * bc**2 - c * ab**2) / (a + b + c)
            rules = [min(ac, bc), max(ac, bc), (a * ac + b * bc) / (a + b), np.sqrt(ward)]
            assert is_right(frame, rules[["single", "complete", "average", "ward"].index(linkage)])
        else:
            matrix = {row["Cluster"]: row for row in tables_of(before)[0]}
            pairs = (option.split(" and ") for option in answer.options)
            gaps = np.array([number(matrix[a][b]) for a, b in pairs])
            assert set(answer.right) == set(np.array(answer.options)[gaps == gaps.min()])
            assert all(name in frame.caption for name in answer.right[0].split(" and "))


def printed(setup):
    script, out = setup.run().script(), io.StringIO()
    names = {**vars(algorithms), **{use.__name__: use for use in script.uses}}
    with redirect_stdout(out):
        exec(script.lines, {**names, "np": np, "X": setup.data.Z})
    return out.getvalue().replace("-", "−").splitlines()


def assert_shown(line, frame, skip=0):
    shown = figures_in(text_of(frame))
    for value in figures_in(line)[skip:]:
        assert np.isclose(shown, value, rtol=0, atol=1.1e-4).any(), line


EXTRA = "data=iris&scale=standard&extra=9,4;8.5,4"


@pytest.mark.parametrize(
    ("link", "last"),
    [
        (f"kmeans?{REAL}", 3),
        ("kmeans?init=placed&centres=0,0;1,1", 3),
        ("kmeans?timeline=index&data=penguins&scale=standard", 1),
        (f"kmeans?timeline=sweep&{REAL}", 2),
        (f"gmm?{EXTRA}", 4),
        ("gmm?timeline=curves&init=kmeans", 4),
        (f"dbscan?{EXTRA}&border=nearest", 3),
        (f"dbscan?{GRID}&eps=1", 3),
    ],
)
def test_a_script_ends_at_the_last_frames_numbers(link, last):
    setup = setup_of(link)
    for line in printed(setup)[-last:]:
        assert_shown(line, frames_at(setup)[-1], skip=line.startswith("Round "))


@pytest.mark.parametrize(
    "link",
    [
        f"gmm?timeline=types&{EXTRA}&tries=2",
        f"gmm?timeline=sweep&{EXTRA}&tries=1&covariance=diag",
        f"gmm?timeline=kmeans&{EXTRA}",
        f"dbscan?timeline=eps&{EXTRA}",
        f"dbscan?timeline=minpts&{EXTRA}",
        f"agglomerative?timeline=k&{EXTRA}",
        f"agglomerative?timeline=height&{EXTRA}",
        "agglomerative?timeline=height&data=wave&extra=0.2;0.3;0.4;1.4&alone=on&linkage=single",
    ],
)
def test_a_sweeps_script_prints_a_line_for_each_frame(link):
    setup = setup_of(link)
    for line, frame in zip(printed(setup), frames_at(setup), strict=True):
        assert_shown(line.partition(", the largest")[0], frame)


def test_the_merges_script_prints_the_last_heights():
    setup = setup_of(f"agglomerative?{EXTRA}&linkage=ward")
    for line, frame in zip(printed(setup)[1:], frames_at(setup)[-10:], strict=True):
        assert_shown(line, frame, skip=2)
