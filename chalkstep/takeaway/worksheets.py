"""A numbered worksheet for each student, with one question of each kind, and the key to them all."""

from dataclasses import dataclass
from pathlib import Path

from chalkstep.exercises import all_topics
from chalkstep.exercises.kinds import Kind, Question
from chalkstep.exercises.markup import render
from chalkstep.lessons import all_lessons

MOST_STUDENTS = 200
LAST_SEED = 999_999_999
REDRAWS = 20  # A kind with few questions must repeat one in the end.


@dataclass(frozen=True)
class Variant:
    number: int
    questions: list[tuple[Kind, Question]]


def write(topic: str, students: int, seed: int, folder: Path) -> None:
    """Raises ValueError, with a message for the user, before anything is written."""
    made = files(topic, students, seed)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in made.items():
        (folder / name).write_bytes(content)


def files(topic: str, students: int, seed: int) -> dict[str, bytes]:
    made = variants(topic, students, seed)
    title = all_lessons()[topic].title
    return {
        name: render(name, title=title, seed=seed, variants=made).encode()
        for name in ("worksheets.html", "key.html")
    }


def variants(topic: str, students: int, seed: int) -> list[Variant]:
    """Asking for more students leaves the earlier ones' sheets as they were."""
    topics = all_topics()
    if topic not in topics:
        raise ValueError(
            f"There are no exercises on “{topic[:40]}”. Choose one of {', '.join(topics)}."
        )
    if not 1 <= students <= MOST_STUDENTS:
        raise ValueError(f"The number of students must be from 1 to {MOST_STUDENTS}.")
    if not 0 <= seed <= LAST_SEED:
        raise ValueError(f"The seed must be a whole number from 0 to {LAST_SEED}.")
    seen: set[str] = set()
    return [
        Variant(n, [(kind, _unseen(kind, seed, n, seen)) for kind in topics[topic].kinds])
        for n in range(1, students + 1)
    ]


def _unseen(kind: Kind, seed: int, student: int, seen: set[str]) -> Question:
    for redraw in range(REDRAWS):
        question = kind.question(seed, student, redraw)
        cells = None if question.table is None else question.table.to_numpy().tolist()
        asked = [part.ask.prompt for part in question.parts]
        if (text := repr([question.given, cells, asked])) not in seen:
            break
    seen.add(text)
    return question
