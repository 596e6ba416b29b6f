"""A seeded walk through the app: each link differs from the last by a page, a view or a setting."""

import random

from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.data_choice import SHARED
from chalkstep.lessons.kit.settings import Choice, Ladder, Number, Points, Switch
from chalkstep.lessons.kit.setup import set_up

MOST_POINTS = 80  # Made-up data stays small, so that the walk can be long.


def any_text(setting, rng):
    match setting:
        case Number():
            high = MOST_POINTS if setting.name == "n" else setting.high
            notches = round((high - setting.low) / setting.step)
            return setting.write(min(high, setting.low + setting.step * rng.randint(0, notches)))
        case Ladder():
            return setting.write(rng.choice(setting.rungs))
        case Choice():
            return rng.choice(list(setting.options))
        case Switch():
            return rng.choice(["on", "off"])
        case Points():
            rows = range(rng.randint(0, min(setting.most, 4)))
            return setting.write(
                [[rng.randint(-4, 12) / 2 for _ in range(setting.width)] for _ in rows]
            )
    return rng.choice(["", "0", "1,2", "3;1", "@2"])


def walk(seed, changes=4, own=None):
    """Yields each lesson, in a random order, with the link's texts after each change made there."""
    rng, texts = random.Random(seed), {"n": str(MOST_POINTS)} | ({"data": "own"} if own else {})
    lessons = list(all_lessons().values())
    for lesson in rng.sample(lessons, len(lessons)):
        texts = {name: text for name, text in texts.items() if name in SHARED}
        texts["timeline"] = rng.choice(lesson.timelines).key
        for _ in range(changes):
            settings = set_up(lesson, texts, own).link.settings
            for name in rng.sample(list(settings), min(3, len(settings))):
                texts = texts | {name: any_text(settings[name], rng)}
            yield lesson, texts
