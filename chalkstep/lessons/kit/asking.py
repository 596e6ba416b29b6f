"""A question with its computed answer, and its marking. The quiz and the exercises share these.

A *response* is a list of texts: one for each box filled in or option chosen.
A *slip* is what a known mistake would give, under the sentence that names the mistake.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from chalkstep.figures.text import elide, listing, num
from chalkstep.lessons.kit.typed_numbers import Typed, readings

Response = Sequence[str]
LOST_MINUS = "The size is right but the sign is not: a minus sign was lost, or gained."
NEAR = "That is close. If you rounded along the way, keep more decimals."


@dataclass(frozen=True)
class Verdict:
    """An "unclear" response could not be marked, and does not count as a try."""

    status: Literal["right", "slip", "wrong", "unclear"]
    says: str = ""


@dataclass(frozen=True)
class Amount:
    """A number to type. `slack` allows for rounding along the way: give 0 for a count."""

    value: float
    slips: Mapping[str, float] = field(default_factory=dict)
    _: KW_ONLY
    slack: float | None = None
    name: str = ""  # Beside its box, when there are several.

    @property
    def text(self) -> str:
        return num(self.value)

    @property
    def rights(self) -> list[Response]:
        return [[self.text]]

    @property
    def slipped(self) -> list[tuple[str, Response]]:
        return [(says, [num(value)]) for says, value in self.slips.items()]

    def mark(self, response: Response) -> Verdict:
        typed = readings(response[0]) if response else []
        if not typed:
            return Verdict("unclear", "Type one number, such as 0.25, 0,25 or 1/4.")
        if any(self._gives(one, self.value) for one in typed):
            return Verdict("right")
        for says, value in [*self.slips.items(), (LOST_MINUS, -self.value)]:
            if any(self._gives(one, value) for one in typed):
                return Verdict("slip", says)
        if self.slack != 0 and any(0 < abs(t.value - self.value) <= t.unit / 2 for t in typed):
            return Verdict("unclear", "That is rounded too far to tell. Give three figures.")
        reach = min(abs(self.value) / 10, 0.01 + abs(self.value) / 100)
        near = self.slack != 0 and any(abs(t.value - self.value) <= reach for t in typed)
        return Verdict("wrong", NEAR * near)

    def _gives(self, typed: Typed, value: float) -> bool:
        """Whether it is `value`, rounded to three figures or to two that reach the hundredths."""
        gap, size = abs(typed.value - value) - 1e-9, abs(value)
        if self.slack == 0:
            return gap <= 0
        slack = self.slack or min(0.0015, size / 20) + min(size / 1000, 0.005)
        precise = typed.figures >= 3 or (typed.unit <= 0.01 and typed.figures >= 2)
        precise |= typed.unit == 0.01 and size >= 0.03
        return gap <= slack + precise * typed.unit / 2


@dataclass(frozen=True)
class Amounts:
    """Several named numbers, such as a centre's coordinates."""

    parts: Sequence[Amount]

    @property
    def text(self) -> str:
        return ", ".join(f"{part.name} = {part.text}" for part in self.parts)

    @property
    def rights(self) -> list[Response]:
        return [[part.text for part in self.parts]]

    @property
    def slipped(self) -> list[tuple[str, Response]]:
        [right] = self.rights
        return [
            (f"{part.name}: {says}", [*right[:i], *response, *right[i + 1 :]])
            for i, part in enumerate(self.parts)
            for says, response in part.slipped
        ]

    def mark(self, response: Response) -> Verdict:
        marked = [(part.name, part.mark(response[i : i + 1])) for i, part in enumerate(self.parts)]
        for status in ("unclear", "slip"):
            for name, verdict in marked:
                if verdict.status == status:
                    return Verdict(status, f"{name}: {verdict.says}")
        wrong = {name: verdict.says for name, verdict in marked if verdict.status == "wrong"}
        if not wrong:
            return Verdict("right")
        return Verdict("wrong", f"Check {listing(wrong)}." + f" {NEAR}" * all(wrong.values()))


@dataclass(frozen=True)
class Pick:
    """One of the options. `right` holds all that tie, the algorithm's own choice first.

    With `places`, one for each option, it can also be clicked on the frame's first plot.
    """

    options: Sequence[str]
    right: Sequence[str]
    slips: Mapping[str, str] = field(default_factory=dict)
    _: KW_ONLY
    places: Sequence[Sequence[float]] = ()

    @property
    def text(self) -> str:
        return _with_ties(self.right)

    @property
    def rights(self) -> list[Response]:
        return [[option] for option in self.right]

    @property
    def slipped(self) -> list[tuple[str, Response]]:
        return [(says, [option]) for says, option in self.slips.items()]

    def mark(self, response: Response) -> Verdict:
        return _matched(self, response) if response else Verdict("unclear", "Choose one first.")


@dataclass(frozen=True)
class PickAll:
    """Any number of the options. `right` holds each set that ties."""

    options: Sequence[str]
    right: Sequence[Sequence[str]]
    slips: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return _with_ties([listing(chosen) if chosen else "none" for chosen in self.right])

    @property
    def rights(self) -> list[Response]:
        return list(self.right)

    @property
    def slipped(self) -> list[tuple[str, Response]]:
        return list(self.slips.items())

    def mark(self, response: Response) -> Verdict:
        verdict = _matched(self, response)
        if verdict.status == "wrong" and not response:
            return Verdict("unclear", "Choose at least one first.")
        return verdict


@dataclass(frozen=True)
class DataRow:
    """A row of the data: its point is clicked, or its number typed. `right` holds all that tie."""

    right: Sequence[int]
    slips: Mapping[str, int] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return _with_ties([f"row {row}" for row in self.right])

    @property
    def rights(self) -> list[Response]:
        return [[str(row)] for row in self.right]

    @property
    def slipped(self) -> list[tuple[str, Response]]:
        return [(says, [str(row)]) for says, row in self.slips.items()]

    def mark(self, response: Response) -> Verdict:
        typed = readings("".join(response).lower().replace("row", ""))
        rows = [f"{one.value:.0f}" for one in typed if one.value.is_integer()]
        return _matched(self, rows[-1:]) if rows else Verdict("unclear", "Type a row's number.")


Answer = Amount | Amounts | Pick | PickAll | DataRow


@dataclass(frozen=True)
class Ask:
    prompt: str  # Plain text.
    answer: Answer


def _matched(answer: Answer, response: Response) -> Verdict:
    if any(set(response) == set(right) for right in answer.rights):
        return Verdict("right")
    named = (says for says, slip in answer.slipped if set(response) == set(slip))
    return next((Verdict("slip", says) for says in named), Verdict("wrong"))


def _with_ties(answers: Sequence[str]) -> str:
    first, *others = answers
    return f"{first} (also right: {'; '.join(elide(others, 5))})" if others else first
