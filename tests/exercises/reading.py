"""Reading a topic's questions, claims and challenges in tests."""

import re

from chalkstep.exercises import all_topics
from tests.exercises.seeds import frame_at, setup_of


def numbers_in(text):
    return [float(found) for found in re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text)]


def answers_of(question):
    return [part.ask.answer for part in question.parts]


def claim_link(path, key):
    return next(claim.link for claim in all_topics()[path].claims if claim.key == key)


def claim_frame(path, key, more=""):
    return frame_at(claim_link(path, key) + more)


def claim_frames(path, key):
    run = setup_of(claim_link(path, key)).run()
    return [run.frame(step) for step in run.steps]


def challenge(path, key):
    return next(one for one in all_topics()[path].challenges if one.key == key)
