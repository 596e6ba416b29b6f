"""What the tests of the three ensemble lessons share."""

import re

from chalkstep.figures.panels import Buttons, Figure
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.frames import example, number, panels_in


def data_of(lesson, link):
    return set_up(lesson, parse_query(link)).data


def frame_at(lesson, link, own=None):
    """The frame that the link's step names."""
    texts = parse_query(link)
    step = texts.pop("step")
    setup = set_up(lesson, texts, own)
    assert not setup.link.problems
    run = setup.run()
    return run.frame(run.steps[-1 if step == "last" else int(step)])


def example_frame(lesson, title, more=""):
    return frame_at(lesson, example(lesson, title) + more)


def figures_of(frame):
    return [panel for panel in panels_in(frame.view) if isinstance(panel, Figure)]


def sends_of(frame):
    panels = [panel for panel in panels_in(frame.view) if isinstance(panel, Buttons)]
    return [button.send for panel in panels for button in panel.buttons]


def column(table, name):
    return [number(row[name]) for row in table]


def numbers_in(text):
    return [number(found) for found in re.findall(r"(?<![\w.])−?\d+(?:\.\d+)?", text)]
