"""Each kind's questions over many seeds, made once for all the tests that read them."""

from functools import cache

from chalkstep.exercises import all_topics
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up

SEEDS = 200


def kind_of(path, key):
    return next(kind for kind in all_topics()[path].kinds if kind.key == key)


@cache
def questions(path, key):
    return [kind_of(path, key).question(seed) for seed in range(SEEDS)]


def setup_of(link, own=None, **changes):
    path, _, query = link.partition("?")
    texts = parse_query(query) | {name: str(value) for name, value in changes.items()}
    setup = set_up(all_lessons()[path], texts, own)
    assert not setup.link.problems
    assert set(texts) <= {*setup.link.settings, "step"}
    return setup


def frame_at(link, own=None):
    setup = setup_of(link, own)
    run, step = setup.run(), setup.link.texts.get("step", "")
    return run.frame(run.steps[-1 if step == "last" else int(step or run.start)])
