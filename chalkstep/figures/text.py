"""Numbers written as a person would write them, and users' text kept as text."""

import html
import math
from collections.abc import Iterable

import numpy as np

type Number = float | np.integer


def num(value: Number, decimals: int = 3) -> str:
    """A computed number, with no trailing zeros. Small ones keep their leading digits."""
    size = math.fabs(value)
    if 1e-12 < size < 0.01 or 1e12 <= size < math.inf:
        return _minus(f"{value:.{max(decimals, 1)}g}")
    text = fixed(value, decimals)
    return text.rstrip("0").rstrip(".") if "." in text else text


def fixed(value: Number, decimals: int = 3) -> str:
    """Always this many decimals, for a column. Halves round up, as they do by hand."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else _minus("∞" if value > 0 else "-∞")
    return _minus(f"{value + 4 * math.copysign(math.ulp(value), value):z.{decimals}f}")


def exact(value: object) -> str:
    """A cell of the user's table, in full."""
    if isinstance(value, str):
        return value
    return "missing" if value != value else _minus(f"{value:z.12g}")


def percent(share: float, decimals: int = 1) -> str:
    return f"{fixed(100 * share, decimals)}%"


def point(values: Iterable[float]) -> str:
    return f"({', '.join(elide([num(value) for value in values], 4))})"


def count(n: int | np.integer, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def elide(items: list[str], most: int, gap: str = "…") -> list[str]:
    """The items, or if there are too many, the first few, a gap and the last."""
    return items if len(items) <= most else [*items[: most - 2], gap, items[-1]]


def plain(text: str) -> str:
    """Text for inside a Plotly figure, which would otherwise read tags in it."""
    return html.escape(text, quote=False)


def _minus(text: str) -> str:
    return text.replace("-", "−")
