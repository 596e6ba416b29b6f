"""The exercises page, short of the browser: its address, tries, what it shows, and its links."""

import re
import subprocess
import sys

import pytest
from markupsafe import escape

from benchmarks.harness import ROOT
from chalkstep.exercises import all_topics
from chalkstep.exercises.attempt import attempt
from chalkstep.exercises.kinds import Part, Question
from chalkstep.exercises.markup import render
from chalkstep.exercises.tasks import Task, catalogue, claim_task, question_task, read_address
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from chalkstep.sharing import open_link
from chalkstep.ui.challenge import Contest
from chalkstep.ui.sheet import step_address
from tests.exercises.seeds import frame_at, setup_of

KINDS = [(topic.path, kind.key) for topic in all_topics().values() for kind in topic.kinds]
QUESTION = Question(
    [],
    [
        Part(Ask("How far?", Amount(345, {"SQUARED": 25})), "HINT", ["WORKING"], "LINK"),
        Part(Ask("LATER", Pick(["a", "b", "c"], ["b", "c"])), "", [], ""),
    ],
)
SECRETS = ["SQUARED", "HINT", "345", "WORKING", "LINK", "LATER"]
SETTLED = SECRETS[2:]


def page(moves, task=None, template="asking.html"):
    task = task or Task("", "", QUESTION, 2, {})
    so_far = attempt(task.question, moves, task.tries)
    return render(template, task=task, attempt=so_far, address=str)


@pytest.mark.parametrize(
    ("moves", "shown"),
    [
        ([], []),
        ([["one"], [""], ["1+1"]], []),
        (["hint"], ["HINT"]),
        ([["25"]], ["SQUARED", "HINT"]),
        ([["7"], ["7"], ["what?"]], ["HINT"]),
        ([["7"], ["25"]], ["SQUARED", *SETTLED]),
        (["solution"], SETTLED),
        ([["345"]], SETTLED),
    ],
)
def test_the_page_holds_only_what_has_been_earned(moves, shown):
    assert [secret for secret in SECRETS if secret in page(moves)] == shown


@pytest.mark.parametrize(
    ("path", "key", "place"),
    [
        ("decision-tree", "id3", 2),
        ("decision-tree", "regression", 2),
        ("entropy", "threshold", 1),
        ("knn", "vote", 3),
        ("gradient-boosting", "two-rounds", 2),
        ("agglomerative", "run", 2),
    ],
)
def test_working_that_holds_the_next_answer_waits_for_it(path, key, place):
    task = question_task(read_address({"topic": path, "kind": key}))
    moves = [part.ask.answer.rights[0] for part in task.question.parts[: place + 1]]

    def workings(moves):
        return page(moves, task).count("See this step")

    assert workings(moves[:place]) == place - 1
    assert workings(moves) == place + 1
    assert workings([*moves[: place - 1], "solution"]) == place


@pytest.mark.parametrize("word", ["can", "never", "always", "only"])
def test_no_word_tells_whether_a_claim_is_true(word):
    claims = [claim for topic in all_topics().values() for claim in topic.claims]
    truths = [claim.true for claim in claims if re.search(rf"\b{word}\b", claim.text)]
    assert 1 / 3 <= sum(truths) / len(truths) <= 2 / 3


@pytest.mark.parametrize(
    ("moves", "outcome"),
    [
        ([["345"]], ""),
        ([["?"], ["345"], [], ["c"]], "first"),
        ([["345"], ["c"], "solution"], "first"),
        ([["7"]], "begun"),
        ([["7"], ["345"], ["b"]], "hinted"),
        (["hint", ["345"], ["b"]], "hinted"),
        (["solution", ["b"]], "shown"),
        ([["7"], ["8"]], "shown"),
    ],
)
def test_outcomes(moves, outcome):
    assert attempt(QUESTION, moves, 2).outcome == outcome


def test_a_tie_is_told_and_typing_stays_text():
    assert "b (also right: c)" in page([["345"], ["c"]])
    typed = '"><i>x'
    assert typed not in page([[typed]]) and escape(typed) in page([[typed]])


def test_bad_values_fall_back_and_say_so():
    link = read_address({"topic": "compare", "view": "exam", "kind": "none", "seed": "-1"})
    assert link.values == read_address({}).values
    assert list(link.problems) == ["topic", "view", "kind", "seed"]
    assert "from 0 to 999999. Using 1" in link.problems["seed"]


@pytest.mark.parametrize(("path", "key"), KINDS)
def test_a_question_can_be_finished_and_its_link_carries_the_table(path, key):
    task = question_task(read_address({"topic": path, "kind": key, "seed": "3"}))
    question = task.question
    assert task.id.removesuffix("/3") in catalogue()
    moves = [part.ask.answer.rights[-1] for part in question.parts]
    assert attempt(question, moves, task.tries).outcome == "first"
    for done in range(len(moves) + 1):
        html = page(moves[:done], task)
        assert html.count("data-focus") == html.count('id="news"') == 1
    link = question.parts[-1].link
    own = open_link(step_address(link, question.own)).own
    assert frame_at(link, own).caption == frame_at(link, question.own).caption


def test_mixed_claims_come_round_once_each_in_no_telling_order():
    first = claim_task(read_address({"view": "claims", "mix": "on"}))
    later = [read_address({"view": "claims", **texts}) for texts in first.onward.values()]
    tasks = [first, *map(claim_task, later)]
    assert sorted(task.id for task in tasks) == sorted(i for i in catalogue() if "claims/" in i)
    truths = "".join(task.question.parts[0].ask.answer.text[0] for task in tasks)
    assert 0.25 < len(re.findall("T+|F+", truths)) / len(truths) < 0.85


def test_a_claim_has_one_try_and_then_opens_its_example():
    task = claim_task(read_address({"view": "claims"}))
    [part] = task.question.parts
    wrong = [str(part.ask.answer.text == "False")]
    assert attempt(task.question, [wrong], task.tries).outcome == "shown"
    for text in map(escape, [part.link, *part.working]):
        assert text not in page([], task, "claim.html")
        assert text in page([wrong], task, "claim.html")


def test_a_lesson_knows_of_its_exercises_without_importing_them():
    code = (
        "import sys, chalkstep.ui.lesson_page as page\n"
        "print(*filter(page.has_topic, page.all_lessons()))\n"
        "print(*(name for name in sys.modules if 'exercises.topics.' in name))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.split() == list(all_topics())


@pytest.mark.parametrize("topic", all_topics().values(), ids=all_topics())
def test_only_a_challenges_free_settings_can_be_changed(topic):
    for challenge in topic.challenges:
        lesson, start = open_link(challenge.link).lesson, setup_of(challenge.link)
        contest = Contest(challenge=challenge, place={"topic": topic.path})
        ends = {name: one for name, one in start.link.settings.items() if one.ends()}
        for end in (0, -1):
            texts = {name: one.write(one.ends()[end]) for name, one in ends.items()}
            free = {name: text for name, text in texts.items() if name in challenge.free}
            contest.follow(texts)
            setup = contest.set_up(lesson)
            assert setup.id == set_up(lesson, {**start.link.texts, **free}).id
            assert "does not let you change" in contest.complaints(setup)[-1]
            contest.follow(parse_query(contest.address(lesson, setup)))
            assert contest.set_up(lesson).id == setup.id and not contest.refused
