"""Worksheets, their key, and the HTML that they share with the page."""

import os
import re
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from markupsafe import escape

from benchmarks.harness import ROOT
from chalkstep.exercises import all_topics
from chalkstep.exercises.kinds import Kind, Part, Question, Topic
from chalkstep.exercises.markup import clauses
from chalkstep.exercises.squared_paper import plot
from chalkstep.figures.tex import mathml
from chalkstep.lessons.kit.asking import Amount, Ask
from chalkstep.takeaway import worksheets


def offer(monkeypatch, draw):
    topic = Topic("kmeans", [Kind("only", "The only kind", draw)], [])
    monkeypatch.setattr(worksheets, "all_topics", lambda: {"kmeans": topic})


def texts(*arguments):
    return [content.decode() for content in worksheets.files(*arguments).values()]


@pytest.mark.parametrize("topic", all_topics())
def test_each_student_has_a_sheet_and_the_key_has_its_answers(topic):
    sheets, key = texts(topic, 3, 5)
    assert re.findall(r"<h1>Worksheet (\d+)", sheets) == ["1", "2", "3"]
    for variant, page in zip(
        worksheets.variants(topic, 3, 5), key.split("<article>")[1:], strict=True
    ):
        answers = [part.ask.answer for _, question in variant.questions for part in question.parts]
        assert re.findall("Answer: (.*)</p>", page) == [escape(one.text) for one in answers]
    assert not re.search(r"<script|src=|url\(|@import|http", sheets + key)


def test_nothing_of_an_answer_is_in_the_sheets(monkeypatch):
    first = Part(Ask("First?", Amount(4321, {"secret slip": 8765})), "secret", ["secret sum"], "")
    second = replace(first, ask=Ask("After secret?", Amount(4321)), on_paper="Next?")
    offer(monkeypatch, lambda rng: Question(["<b>Given</b>"], [first, second]))
    sheets, key = texts("kmeans", 1, 0)
    assert not re.search("secret|4321|8765|<b>", sheets)
    assert all(text in sheets for text in ["&lt;b&gt;Given", "First?", "Next?"])
    assert all(text in key for text in ["4321", "secret sum", "8765: secret slip"])


def test_no_two_are_alike_until_the_kind_runs_out(monkeypatch):
    part = Part(Ask("How many?", Amount(1)), "", [], "")
    offer(monkeypatch, lambda rng: Question([str(rng.integers(6))], [part]))
    given = [one.questions[0][1].given[0] for one in worksheets.variants("kmeans", 8, 0)]
    assert sorted(given[:6]) == list("012345") and len(given) == 8


def test_a_seed_gives_the_same_bytes_in_another_process(tmp_path):
    code = (
        "import pathlib, sys; from chalkstep.takeaway.worksheets import all_topics, write\n"
        "for topic in all_topics(): write(topic, 2, 9, pathlib.Path(sys.argv[1], topic))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    subprocess.run([sys.executable, "-c", code, tmp_path], cwd=ROOT, env=environment, check=True)
    for topic in all_topics():
        written = {file.name: file.read_bytes() for file in (tmp_path / topic).iterdir()}
        assert written == worksheets.files(topic, 2, 9)
    assert texts("kmeans", 2, 9)[0] != texts("kmeans", 2, 10)[0]


@pytest.mark.parametrize(
    ("topic", "students", "seed", "says"),
    [
        ("compare", 3, 1, "no exercises on “compare”.*kmeans"),
        ("kmeans", 0, 1, "from 1 to 200"),
        ("kmeans", 10**9, 1, "from 1 to 200"),
        ("kmeans", 3, -1, "seed must be"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, topic, students, seed, says):
    with pytest.raises(ValueError, match=says):
        worksheets.write(topic, students, seed, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_formula_is_cut_between_its_terms_and_loses_nothing():
    line = mathml(r"P(y=1) = -\frac{1+2}{3} - 4 \times -5 + 6 = 7")
    cut = clauses(line)
    assert [len(clause) for clause in cut] == [1, 3, 1]
    joined = "".join(piece for clause in cut for piece in clause).replace(' form="infix"', "")
    assert f"<mrow>{joined}</mrow></math>" in line


def test_points_sit_on_their_own_lines_at_equal_scales():
    table = pd.DataFrame({"a": [1, 7, 7, -2], "b": [3, 4, 4, 5], "class": list("yxxy")})
    paper = plot(table, ("a", "b"), "class")
    places = [(paper.across[mark.x], paper.up[mark.y]) for mark in paper.marks]
    assert places == [("1", "3"), ("7", "4"), ("7", "4"), ("−2", "5")]
    first, second = paper.marks[:2]
    assert second.x - first.x == 6 * (first.y - second.y) > 0
    assert [mark.rows for mark in paper.marks] == ["1", "2, 3", "", "4"]
    assert {mark.rows: mark.shape for mark in paper.legend} == {
        "class = x": second.shape,
        "class = y": first.shape,
    }
