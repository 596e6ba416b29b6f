"""How far a student has got with a question, worked out afresh from everything that they did."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from chalkstep.exercises.kinds import Part, Question
from chalkstep.lessons.kit.asking import Response, Verdict

Move = Literal["hint", "solution"] | Response
# As assets/player/progress.js keeps them. "begun" has had a hint, and is not finished.
Outcome = Literal["", "begun", "first", "hinted", "shown"]


@dataclass
class Turn:
    part: Part
    response: Response = ()  # The last one, and what was said of it.
    verdict: Verdict | None = None
    wrong: list[Response] = field(default_factory=list)
    hinted: bool = False
    shown: bool = False

    @property
    def right(self) -> bool:
        return self.verdict is not None and self.verdict.status == "right"

    @property
    def settled(self) -> bool:
        return self.right or self.shown

    def take(self, move: Move, tries: int) -> None:
        if move == "hint":
            self.hinted = True
        elif move == "solution":
            self.shown, self.verdict = True, None
        else:
            self.response, self.verdict = move, self.part.ask.answer.mark(move)
            if self.verdict.status in ("slip", "wrong") and move not in self.wrong:
                self.wrong.append(move)
                self.hinted, self.shown = True, len(self.wrong) >= tries


@dataclass(frozen=True)
class Attempt:
    turns: list[Turn]  # Up to the part in hand.

    @property
    def finished(self) -> bool:
        return self.turns[-1].settled

    @property
    def outcome(self) -> Outcome:
        if any(turn.shown for turn in self.turns):
            return "shown"
        if any(turn.hinted for turn in self.turns):
            return "hinted" if self.finished else "begun"
        return "first" if self.finished else ""


def attempt(question: Question, moves: Iterable[Move], tries: int) -> Attempt:
    """A part's solution is shown after `tries` different wrong answers."""
    turns = [Turn(question.parts[0])]
    for move in moves:
        if turns[-1].settled:
            break
        turns[-1].take(move, tries)
        if turns[-1].settled and len(turns) < len(question.parts):
            turns.append(Turn(question.parts[len(turns)]))
    return Attempt(turns)
