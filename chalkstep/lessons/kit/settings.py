"""A setting is declared once. Its widget, its place in a link and its checking all follow."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from chalkstep.figures.text import elide

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Setting:
    name: str  # As it stands in a link.
    label: str
    default: Any
    _: KW_ONLY
    help: str = ""
    when: tuple[Any, ...] = ()  # An earlier setting's name, then the values for which this applies.
    folded: bool = False  # Rarely used: kept under "More".
    hidden: bool = False  # No widget: set by clicks in the player, or by a link.
    per_data: bool = False  # Forgotten when other data or features are chosen.

    def read(self, text: str) -> Any:
        """The value that this link text stands for, or a ValueError saying what is expected."""
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return str(value)

    def ends(self) -> list[Any]:
        """The extreme values, which the shared tests try."""
        return []


@dataclass(frozen=True)
class Number(Setting):
    """Whole numbers if `step` is an int."""

    low: float
    high: float
    step: float = 1
    _: KW_ONLY
    typed: bool = False  # A box to type in, in place of a slider.

    def read(self, text: str) -> float:
        whole, value = isinstance(self.step, int), _number(text)
        if not self.low <= value <= self.high or (whole and value % 1):
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"{kind} from {self.low:g} to {self.high:g}")
        return int(value) if whole else value

    def write(self, value: float) -> str:
        return f"{value:.12g}"

    def ends(self) -> list[float]:
        return [self.low, self.high]


@dataclass(frozen=True)
class Ladder(Setting):
    """One of a rising list of numbers, for a setting that spans powers of ten."""

    rungs: Sequence[float]

    def read(self, text: str) -> float:
        if _number(text) not in self.rungs:
            raise ValueError(_one_of([self.write(rung) for rung in self.rungs]))
        return self.rungs[self.rungs.index(_number(text))]

    def write(self, value: float) -> str:
        return f"{value:g}"

    def ends(self) -> list[float]:
        return [self.rungs[0], self.rungs[-1]]


@dataclass(frozen=True)
class Choice(Setting):
    options: Mapping[str, str]  # Link text: what the user sees.

    def read(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(_one_of(list(self.options)))
        return text

    def ends(self) -> list[str]:
        options = list(self.options)
        return options if len(options) <= 8 else [options[0], options[-1]]


@dataclass(frozen=True)
class Switch(Setting):
    def read(self, text: str) -> bool:
        if text not in ("on", "off"):
            raise ValueError("on or off")
        return text == "on"

    def write(self, value: bool) -> str:
        return "on" if value else "off"

    def ends(self) -> list[bool]:
        return [False, True]


@dataclass(frozen=True)
class Points(Setting):
    """Up to `most` rows of `width` numbers each, written "1,2;3,4"."""

    width: int
    most: int = 1

    def read(self, text: str) -> tuple[tuple[float, ...], ...]:
        rows = [row.strip(" ()").split(",") for row in text.split(";") if row.strip()]
        points = tuple(tuple(_number(cell) for cell in row) for row in rows)
        if len(points) > self.most or not all(
            len(row) == self.width and all(abs(value) < 1e50 for value in row) for row in points
        ):
            one = "a number" if self.width == 1 else f"{self.width} numbers with commas between"
            raise ValueError(
                one if self.most == 1 else f"up to {self.most} groups of {one}, parted by ;"
            )
        return points

    def write(self, value: Sequence[Sequence[float]]) -> str:
        return ";".join(",".join(f"{number:.12g}" for number in row) for row in value)


def _number(text: str) -> float:
    """NaN, which is in no range, if the text is no number."""
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return math.nan


def _one_of(options: list[str]) -> str:
    return "one of " + ", ".join(elide(options, 10))
