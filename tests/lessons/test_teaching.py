"""Every link in docs/teaching.md opens, and shows the figures that stand beside it."""

import re

import pytest

from chalkstep.exercises.tasks import read_address
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from chalkstep.sharing import open_link
from tests.lessons.frames import text_of
from tests.lessons.teaching import CLASSES, GUIDE, links_in


def figures_in(text):
    return set(re.findall(r"−?\d+(?:\.\d+)?%?", text))


def test_three_classes_of_fifty_minutes_hold_every_link():
    assert [sum(part.minutes for part in parts) for parts in CLASSES] == [50, 50, 50]
    assert [link for parts in CLASSES for part in parts for link in part.links] == links_in(GUIDE)


@pytest.mark.parametrize(
    "part", [part for parts in CLASSES for part in parts[:-1]], ids=lambda part: part.links[0]
)
def test_a_lesson_shows_what_the_guide_says(part):
    shown = set()
    for moment in map(open_link, part.links):
        setup = set_up(moment.lesson, moment.texts)
        assert not setup.link.problems
        assert set(moment.texts) <= {*setup.link.settings, "step"}
        run, step = setup.run(), moment.texts["step"]
        frames = [run.frame(one) for one in run.steps[-1 if step == "last" else int(step) :]]
        assert frames
        assert not moment.quiz or frames[1].ask
        shown |= figures_in(" ".join(map(text_of, frames)))
    assert figures_in(part.seen) <= shown


@pytest.mark.parametrize("link", [link for parts in CLASSES for link in parts[-1].links])
def test_each_class_ends_with_exercises(link):
    path, _, query = link.partition("?")
    address = read_address(parse_query(query))
    assert path == "exercises"
    assert not address.problems
    assert set(address.texts) <= set(address.settings)
