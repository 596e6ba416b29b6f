"""What holds for the questions of every lesson."""

import re
from itertools import pairwise

import orjson
import pytest

from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.asking import DataRow
from chalkstep.lessons.kit.packing import pack, unpacked
from chalkstep.lessons.kit.setup import set_up
from tests.exercises.seeds import setup_of
from tests.lessons.frames import text_of


def as_the_player_has_it(value, pool):
    if isinstance(value, list):
        return [as_the_player_has_it(item, pool) for item in value]
    if not isinstance(value, dict):
        return value
    if "$" in value:
        return as_the_player_has_it(pool[value["$"]], pool)
    return {name: as_the_player_has_it(part, pool) for name, part in value.items()}


@pytest.mark.parametrize("lesson", all_lessons().values(), ids=all_lessons())
def test_every_lesson_asks_and_its_answers_survive_the_trip_to_the_player(lesson):
    run = set_up(lesson, {}).run()
    packed = orjson.loads(pack(run))
    asks = [as_the_player_has_it(frame["ask"], packed["pool"]) for frame in packed["frames"]]
    assert any(asks[1:])
    for step, ask in list(zip(run.steps, asks, strict=True))[1:12]:
        if ask:
            answer, back = run.frame(step).ask.answer, unpacked(ask["answer"])
            assert ask["text"] == answer.text
            assert {back.mark(right).status for right in answer.rights} == {"right"}
            assert back.slipped == [(says, list(slip)) for says, slip in answer.slipped]
            assert back.mark(["98765"] * len(getattr(answer, "parts", [answer]))).status == "wrong"


@pytest.mark.parametrize(
    "link", ["svm?timeline=line", "knn?timeline=point", "kmeans", "dbscan?data=three-and-one"]
)
def test_a_row_to_click_is_not_named_beforehand(link):
    run = setup_of(link).run()
    frames = pairwise(run.frame(step) for step in run.steps)
    asked = [(a, b.ask.answer) for a, b in frames if b.ask and isinstance(b.ask.answer, DataRow)]
    assert asked
    for before, answer in asked:
        named = re.findall(r"row\s(\d+)", text_of(before), re.IGNORECASE)
        assert not set(map(int, named)) & set(answer.right)
