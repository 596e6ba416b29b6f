"""Reading the ensemble topics' questions and claims in tests."""

import re

from chalkstep.exercises import all_topics
from tests.exercises.seeds import frame_at, setup_of
from tests.lessons.frames import number


def after(words, text):
    """The number that follows these words."""
    return number(re.search(re.escape(words) + r" ?(−?\d+(?:\.\d+)?)", text)[1])


def answers_of(question):
    """Each part's number, its several numbers, or its right options."""
    answers = [part.ask.answer for part in question.parts]
    return [
        [box.value for box in one.parts]
        if hasattr(one, "parts")
        else getattr(one, "right", None) or one.value
        for one in answers
    ]


def rows_of(question):
    return question.table.iloc[:, :-1].to_numpy(float), question.table.iloc[:, -1].to_numpy()


def shown_for(path, key, more=""):
    claim = next(claim for claim in all_topics()[path].claims if claim.key == key)
    return frame_at(claim.link + more)


def meets(path, **changes):
    [challenge] = all_topics()[path].challenges
    setup = setup_of(challenge.link, **changes)
    assert set(changes) <= set(challenge.free)
    assert not any(setup.link.settings[name].hidden for name in changes)
    return challenge.measure(setup).met
