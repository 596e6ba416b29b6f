"""From the exercises page's address to the thing to do."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from chalkstep.exercises import all_topics
from chalkstep.exercises.kinds import Claim, Kind, Part, Question, Topic
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.asking import Ask, Pick
from chalkstep.lessons.kit.link import Link
from chalkstep.lessons.kit.settings import Choice, Number, Switch

VIEWS = {
    "questions": "Questions",
    "claims": "True or false?",
    "challenges": "Challenges",
    "progress": "Progress",
    "worksheets": "Worksheets",
}
LAST_SEED = 999_999
SEED = Number("seed", "Seed", 1, 0, LAST_SEED)
SEEDS_AHEAD = 100


@dataclass(frozen=True)
class Task:
    """An `id` is view/topic/key, and /seed for a question. Progress is kept under it."""

    id: str
    heading: str
    question: Question
    tries: int
    onward: Mapping[str, Mapping[str, str]]  # What may come next: ids, and changes to the address.
    whole_run: bool = False  # Its number of parts would tell when the run stops.


def read_address(texts: Mapping[str, str]) -> Link:
    link, topics = Link(texts), all_topics()
    titles = {path: all_lessons()[path].title for path in topics}
    topic = topics[link.read(_choice("topic", "Topic", titles))]
    match link.read(_choice("view", "Practice", VIEWS)):
        case "questions":
            link.read(_choice("kind", "Kind", {kind.key: _title(kind) for kind in topic.kinds}))
            link.read(SEED)
        case "claims":
            link.read(Switch("mix", "Mix all the topics", False))
            link.read(_choice("claim", "Claim", {one.key: "" for _, one in _shuffled([topic])}))
        case "challenges" if topic.challenges:
            names = {one.key: one.title for one in topic.challenges}
            link.read(_choice("challenge", "Challenge", names))
    return link


def question_task(link: Link) -> Task:
    path, key, seed = (link.values[name] for name in ("topic", "kind", "seed"))
    kind = next(kind for kind in all_topics()[path].kinds if kind.key == key)
    later = [(seed + n) % (LAST_SEED + 1) for n in range(1, SEEDS_AHEAD + 1)]
    return Task(
        f"questions/{path}/{key}/{seed}",
        f"{kind.title}: question {seed}",
        kind.question(seed),
        2,
        {f"questions/{path}/{key}/{n}": {"seed": str(n)} for n in later},
        kind.whole_run,
    )


def claim_task(link: Link) -> Task:
    topics, chosen = all_topics(), (link.values["topic"], link.values["claim"])
    claims = _shuffled(list(topics.values()) if link.values["mix"] else [topics[chosen[0]]])
    at = [(path, claim.key) for path, claim in claims].index(chosen)
    path, claim = claims[at]
    ask = Ask(claim.text, Pick(["True", "False"], [str(claim.true)]))
    return Task(
        f"claims/{path}/{claim.key}",
        f"{all_lessons()[path].title}: claim {at + 1} of {len(claims)}",
        Question([], [Part(ask, "", [claim.why], claim.link)]),
        1,
        {
            f"claims/{path}/{claim.key}": {"topic": path, "claim": claim.key}
            for path, claim in [*claims[at + 1 :], *claims[:at]]
        },
    )


def catalogue() -> dict[str, dict[str, str]]:
    """All that progress is kept of, by id, less any seed."""
    return {
        f"{view}/{path}/{key}": {"topic": all_lessons()[path].title, "title": title}
        for path, topic in all_topics().items()
        for view, key, title in [
            *(("questions", kind.key, _title(kind)) for kind in topic.kinds),
            *(("claims", claim.key, claim.text) for _, claim in _shuffled([topic])),
            *(("challenges", one.key, one.title) for one in topic.challenges),
        ]
    }


def _shuffled(topics: list[Topic]) -> list[tuple[str, Claim]]:
    """In an order that has nothing to do with their truth, and that new claims do not disturb."""
    claims = [(topic.path, claim) for topic in topics for claim in topic.claims]
    return sorted(claims, key=lambda c: hashlib.sha256(f"{c[0]}/{c[1].key}".encode()).digest())


def _title(kind: Kind) -> str:
    return f"{kind.title} (whole run)" if kind.whole_run else kind.title


def _choice(name: str, label: str, options: Mapping[str, str]) -> Choice:
    return Choice(name, label, next(iter(options)), options)
