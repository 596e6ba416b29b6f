"""What a topic offers for practice: kinds of question, claims to judge, and challenges."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
import pandas as pd

from chalkstep.data.columns import Proposal
from chalkstep.data.own import OwnTable
from chalkstep.figures.panels import Formula, Table
from chalkstep.lessons.kit.asking import Ask, Verdict
from chalkstep.lessons.kit.setup import Setup

Block = str | Formula | Table  # A paragraph of plain text, lines of arithmetic, or a table.
MOST_DRAWS = 500


@dataclass(frozen=True)
class Part:
    ask: Ask
    hint: str  # The method, without the answer.
    working: Sequence[Block]
    link: str  # Such as "kmeans?data=own&k=2&step=1": the frame that shows this answer.
    _: KW_ONLY
    on_paper: str = ""  # A prompt for worksheets, if the usual one gives an earlier answer away.
    tells_next: bool = False  # Whether its working holds the next part's answer, and so must wait.


@dataclass(frozen=True)
class Question:
    """Its parts are asked in turn, and a wrong one is put right before the next."""

    given: Sequence[Block]
    parts: Sequence[Part]
    _: KW_ONLY
    table: pd.DataFrame | None = None  # Shown after `given`, with its rows numbered from 1.
    label: str | None = None  # The table's column to predict.
    plane: tuple[str, str] | None = None  # Two of its columns, to be plotted on squared paper.

    @property
    def own(self) -> OwnTable | None:
        """What data=own means in the parts' links."""
        if self.table is None:
            return None
        return OwnTable("Exercise", self.table, chosen=Proposal(self.label, {}))


@dataclass(frozen=True)
class Kind:
    """`draw` returns None for numbers that make a poor question, and is then called again."""

    key: str
    title: str
    draw: Callable[[np.random.Generator], Question | None]
    _: KW_ONLY
    whole_run: bool = False

    def question(self, *seed: int) -> Question:
        rng = np.random.default_rng([zlib.crc32(self.key.encode()), *seed])
        for _ in range(MOST_DRAWS):
            question = self.draw(rng)
            if question and all(_slips_stand_apart(part.ask) for part in question.parts):
                return question
        raise RuntimeError(f"No usable question of the kind {self.key} in {MOST_DRAWS} draws.")


@dataclass(frozen=True)
class Claim:
    key: str
    text: str
    true: bool
    why: str  # One or two sentences, which say what to look at in the example.
    link: str  # The running example.


@dataclass(frozen=True)
class Score:
    met: bool
    says: str  # Such as "93.3% of test rows, with 7 leaves."


@dataclass(frozen=True)
class Challenge:
    key: str
    title: str
    goal: str
    link: str  # Where it starts, with the goal not yet met.
    free: Sequence[str]  # The names of the settings that the student may change.
    measure: Callable[[Setup], Score]
    hint: str


@dataclass(frozen=True)
class Topic:
    path: str  # Its lesson's.
    kinds: Sequence[Kind]
    claims: Sequence[Claim]
    challenges: Sequence[Challenge] = ()


def _slips_stand_apart(ask: Ask) -> bool:
    """From the right answer and from one another, so that each can be told by its result."""
    answer = ask.answer
    return all(answer.mark(slip) == Verdict("slip", says) for says, slip in answer.slipped)
