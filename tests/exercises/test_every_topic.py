"""What holds for every topic. Each has its own tests too, against a reference library."""

import re

import numpy as np
import pytest

from chalkstep.exercises import all_topics
from chalkstep.lessons.kit.asking import Amount, Amounts
from tests.exercises.seeds import frame_at, kind_of, questions, setup_of
from tests.lessons.frames import number, text_of

TOPICS = all_topics().values()
KINDS = [(topic.path, kind.key) for topic in TOPICS for kind in topic.kinds]


def amounts(answer):
    if isinstance(answer, Amounts):
        return answer.parts
    return [answer] if isinstance(answer, Amount) else []


@pytest.mark.parametrize(("path", "key"), KINDS)
def test_right_answers_pass_and_slips_are_named(path, key):
    for question in questions(path, key):
        for answer in (part.ask.answer for part in question.parts):
            assert {answer.mark(right).status for right in answer.rights} == {"right"}
            for says, slip in answer.slipped:
                verdict = answer.mark(slip)
                assert (verdict.status, verdict.says) == ("slip", says)
            for response in [*answer.rights, *(slip for _, slip in answer.slipped)]:
                assert set(response) <= set(getattr(answer, "options", response))
            for amount in amounts(answer):
                assert amount.mark([f"{amount.value:#.3g}"]).status == "right"
                for value in amount.slips.values():
                    assert amount.mark([f"{value:#.3g}"]).status != "right"


@pytest.mark.parametrize(("path", "key"), KINDS)
def test_seeds_give_different_questions_and_repeat(path, key):
    def printed(question):
        table = None if question.table is None else question.table.to_csv()
        return repr([question.given, question.parts, table])

    made = questions(path, key)
    assert len(set(map(printed, made))) >= 150
    assert len({tuple(part.ask.answer.text for part in one.parts) for one in made}) > 1
    assert printed(kind_of(path, key).question(7)) == printed(made[7])


@pytest.mark.parametrize(("path", "key"), KINDS)
def test_each_link_opens_a_frame_that_shows_the_answer(path, key):
    for question in questions(path, key)[:3]:
        for part in question.parts:
            text = text_of(frame_at(part.link, question.own))
            shown = [number(found) for found in re.findall(r"−?\d+(?:\.\d+)?", text)]
            for amount in amounts(part.ask.answer):
                assert np.isclose(shown, amount.value, rtol=0, atol=6e-4).any(), part.ask.prompt


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.path)
def test_claims_open_an_example_and_challenges_start_unmet(topic):
    for claim in topic.claims:
        assert frame_at(claim.link).caption
    for challenge in topic.challenges:
        assert not challenge.measure(setup_of(challenge.link)).met
    keys = [item.key for item in [*topic.kinds, *topic.claims, *topic.challenges]]
    assert len(set(keys)) == len(keys)
