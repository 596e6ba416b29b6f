"""Reading the questions on clustering in tests."""

import re

import numpy as np

from tests.exercises.seeds import frame_at
from tests.lessons.frames import number


def points(question):
    return question.table.to_numpy(float)


def figures_in(text):
    return [number(found) for found in re.findall(r"−?\d+(?:\.\d+)?", text)]


def values(part):
    answer = part.ask.answer
    return [box.value for box in getattr(answer, "parts", [answer])]


def rows_picked(part):
    """Counted from 0."""
    [chosen] = part.ask.answer.right
    return [int(option.split()[1]) - 1 for option in chosen]


def where(mask):
    return np.flatnonzero(mask).tolist()


def claimed(topic, key):
    """A claim's link, and the frame that it opens."""
    link = next(claim.link for claim in topic.claims if claim.key == key)
    return link, frame_at(link)


def frames_at(setup):
    run = setup.run()
    return [run.frame(step) for step in run.steps]
