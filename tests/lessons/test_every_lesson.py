"""One suite for every lesson. A new one is found and checked by itself."""

import gzip
import re
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from chalkstep.data.catalogue import SOURCES
from chalkstep.data.dataset import Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.figures.panels import Figure, Formula, Table
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.data_choice import suits
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.packing import pack
from chalkstep.lessons.kit.setup import set_up
from chalkstep.paths import SITE
from chalkstep.ui.shell import page_file
from tests.lessons.frames import panels_in, text_of

LESSONS = all_lessons()
each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
VIEWS = {f"{p}:{t.key}": (lesson, t) for p, lesson in LESSONS.items() for t in lesson.timelines}
each_view = pytest.mark.parametrize(("lesson", "timeline"), VIEWS.values(), ids=VIEWS)
DATA_VIEWS = {name: view for name, view in VIEWS.items() if view[1].needs}
each_data_view = pytest.mark.parametrize(
    ("lesson", "timeline"), DATA_VIEWS.values(), ids=DATA_VIEWS
)

ODD = ['size 6"', "<=50K", "R&D", "$5-$9", "*a*", "<b>x</b>", "a_b}\\"]


def awkward_tables():
    rng = np.random.default_rng(0)
    a, b, y = rng.normal(size=36).round(2), rng.normal(size=36).round(2), ["p", "q"] * 18
    return {
        "one row": {"a": [1.0], "b": [2.0], "y": ["p"]},
        "two rows": {"a": [1.0, 2.0], "b": [2.0, 0.0], "y": ["p", "q"]},
        "one class": {"a": a, "b": b, "y": ["p"] * 36},
        "twins": {"a": [5, 5, 5, 5], "b": [1, 1, 1, 2], "y": list("AABB")},
        "all the same": {"a": [1.0] * 6, "b": [2.0] * 6, "y": ["p", "q"] * 3},
        "gaps": {"a": np.where(a > 1, np.nan, a), "b": b, "y": [None, *y[1:]]},
        "far away": {"a": a + 1e9, "b": b * 1e-6, "y": y},
        "infinity": {"a": [np.inf, *a[1:]], "b": b, "y": y},
        "twelve classes": {"a": a, "b": b, "y": [f"c{i % 12}" for i in range(36)]},
        "a class of one": {"a": a, "b": b, "y": ["r", *y[1:]]},
        "all text": {"a": list("uvw") * 12, "b": list("sstt") * 9, "y": y},
        "numeric target": {"a": a, "b": b, "y": (a + b).round(2)},
        "odd names": {ODD[0]: a, ODD[5]: b, "kind": ODD[1:4] * 12, "y": ODD[1:] * 6},
    }


def check(frame):
    assert frame.caption.strip().endswith((".", "?")) and len(frame.caption) < 330, frame.caption
    assert frame.move
    assert all(function.__module__.startswith("algorithms.") for function in frame.code)
    assert not re.search(r"\b(nan|inf|None)\b|np\.\w+\(", text_of(frame)), text_of(frame)
    for panel in panels_in(frame.view):
        if isinstance(panel, Table):
            assert {len(row.cells) for row in panel.rows} <= {len(panel.columns)}
        elif isinstance(panel, Formula):
            for line in panel.lines:
                words = "".join(ET.fromstring(line).itertext()).replace(ODD[-1], "")
                assert "\\" not in words, f"LaTeX was left unconverted: {words}"
        elif isinstance(panel, Figure):
            for axis in ("xaxis", "yaxis"):
                low, high = panel.layout[axis]["range"]
                assert np.isfinite([low, high]).all() and low != high


def frames_or_message(lesson, texts, own=None):
    """The first, middle and last frames, checked; or none, after a plain message."""
    try:
        run = set_up(lesson, texts, own).run()
        n = len(run.steps)
        frames = [run.frame(run.steps[i]) for i in sorted({0, n // 2, n - 1})]
    except Unsuitable as message:
        assert str(message).endswith(".") and len(str(message).split()) > 4
        return []
    for frame in frames:
        check(frame)
    return frames


@each_view
def test_default_run_is_sound_and_small(lesson, timeline):
    setup = set_up(lesson, {"timeline": timeline.key})
    run = setup.run()
    for step in run.steps:
        check(run.frame(step))
    assert len(gzip.compress(pack(run), 4)) < 1_000_000
    for panel in panels_in(run.frame(run.steps[-1]).view):
        if isinstance(panel, Figure):
            go.Figure(list(panel.traces), dict(panel.layout))  # Plotly refuses unknown fields.


@each_view
def test_own_link_gives_the_same_frame_even_when_made_first(lesson, timeline):
    setup = set_up(lesson, {"timeline": timeline.key})
    again = set_up(lesson, parse_query(setup.link.query))
    assert (again.id, again.link.problems) == (setup.id, {})
    run = setup.run()
    middle = len(run.steps) // 2
    for step in run.steps[:middle]:
        run.frame(step)
    assert pack(again.run(), only=middle) == pack(run, only=middle)


@each_data_view
def test_each_data_set(lesson, timeline):
    suitable = [key for key, source in SOURCES.items() if suits(source, timeline.needs)]
    assert timeline.needs.default in suitable
    for key in suitable:
        frames_or_message(lesson, {"timeline": timeline.key, "data": key, "n": "60"})


@each_view
def test_each_setting_at_both_ends(lesson, timeline):
    def try_ends(texts, tried):
        settings = set_up(lesson, texts).link.settings
        for name in settings.keys() - tried:
            for end in settings[name].ends():
                changed = texts | {name: settings[name].write(end)}
                assert name not in set_up(lesson, changed).link.problems
                frames_or_message(lesson, changed)
                try_ends(changed, tried | settings.keys())  # Settings that this one brings out.

    try_ends({"timeline": timeline.key, "n": "60"}, {"timeline", "data"})


@each_data_view
def test_awkward_tables(lesson, timeline):
    for name, columns in awkward_tables().items():
        own = OwnTable(name, pd.DataFrame(columns))
        for use in timeline.needs.use:
            texts = {"timeline": timeline.key, "data": "own", "label": "y", "use": use}
            for frame in frames_or_message(lesson, texts, own):
                assert "&amp;" not in text_of(frame) and "&lt;" not in text_of(frame)
                for panel in panels_in(frame.view):
                    if isinstance(panel, Figure):
                        drawn = [panel.layout, *(trace.get("text") for trace in panel.traces)]
                        assert ODD[5] not in str(drawn), "Plotly would read this name as a tag"


@each_lesson
def test_examples_open(lesson):
    assert 3 <= len(lesson.examples) <= 6
    for link in [lesson.cover, *(example.link for example in lesson.examples)]:
        texts = parse_query(link)
        step = texts.pop("step", "last")
        setup = set_up(lesson, texts)
        assert not setup.link.problems and set(texts) <= set(setup.link.settings), link
        assert step == "last" or int(step) < len(setup.run().steps)
        assert frames_or_message(lesson, texts), link


@each_lesson
def test_has_a_page(lesson):
    assert (SITE / page_file(lesson)).is_file()
