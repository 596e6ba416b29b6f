"""A panel of boxes that hang from one another, drawn as SVG. The player folds, pans and zooms it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import TypedDict

from chalkstep.figures.panels import Panel, Send
from chalkstep.figures.style import FAINT, INK, MUTED, PAPER, Key

# Pixels. A level holds a box's label, the box, a footnote, and the line to the next level.
LABEL, HEIGHT, FOOT, GAP = 20, 44, 15, 8
LEVEL = LABEL + HEIGHT + FOOT
FONT = "'Source Sans', Arial, Helvetica, sans-serif"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Part(TypedDict):
    """A box. `svg` is drawn from (x, y), the middle of the top of its level."""

    key: str  # Its link key.
    parent: str
    x: float
    y: float
    width: float
    svg: str
    links: list[int]  # The keys of what it holds.
    send: Send | None


@dataclass(frozen=True)
class Diagram(Panel):
    parts: Sequence[Part]  # Parents first.
    level: float  # The height of each part.
    extent: tuple[float, float]  # Of all that any frame shows, so that the picture holds still.
    focus: str = ""  # This part is outlined, and kept in view.
    marked: Sequence[str] = ()
    legend: Sequence[Key] = ()


def middles(children: Mapping[int, Sequence[int]], widths: Mapping[int, float]) -> dict[int, float]:
    """Each node's x. Parents are listed first, and end up midway over their children.

    Subtrees are pushed together until they touch on some level.
    """
    offset: dict[int, float] = {}
    outlines: dict[int, list[tuple[float, float]]] = {}  # The two ends of each level below a node.
    for node, below in reversed(list(children.items())):
        joined: list[tuple[float, float]] = []
        for child in below:
            outline = outlines.pop(child)
            pairs = list(zip(joined, outline, strict=False))
            offset[child] = shift = max((old[1] - new[0] for old, new in pairs), default=0)
            joined[: len(pairs)] = [(old[0], new[1] + shift) for old, new in pairs]
            joined += [(left + shift, right + shift) for left, right in outline[len(pairs) :]]
        middle = offset[below[-1]] / 2 if below else 0
        offset |= {child: offset[child] - middle for child in below}
        own = -widths[node] / 2, widths[node] / 2
        outlines[node] = [own, *((left - middle, right - middle) for left, right in joined)]
    ((root, outline),) = outlines.items()
    x = {root: -min(left for left, _ in outline)}
    for node, below in children.items():
        x |= {child: x[node] + offset[child] for child in below}
    return x


@lru_cache(maxsize=4000)
def text_width(text: str, size: float) -> float:
    """A generous guess, as the font is the reader's."""
    return size * sum(map(_letter_width, text))


def words(
    text: str,
    x: float,
    y: float,
    room: float,
    size: int = 12,
    look: str = "",
    anchor: str = "middle",
) -> str:
    """Text, cut short to fit its room. `look` is "", "bold" or "soft"."""
    room /= 1.06 if look == "bold" else 1
    if text_width(text, size) > room:
        text = text[: int(room / size / 0.3)]
        while text and text_width(text + "…", size) > room:
            text = text[:-1]
        text += "…"
    weight = ' font-weight="600"' * (look == "bold")
    return (
        f'<text class="{look}" x="{x:g}" y="{y:g}" font-size="{size}" text-anchor="{anchor}" '
        f'fill="{MUTED if look == "soft" else INK}"{weight}>{_escaped(text)}</text>'
    )


def box(width: float, tip: str, tint: str = "", *, dashed: bool = False) -> str:
    shape = f'x="{-width / 2:g}" y="{LABEL}" width="{width:g}" height="{HEIGHT}" rx="5"'
    dashes = ' stroke-dasharray="4 3"' * dashed
    return (
        f'<title>{_escaped(tip)}</title><rect class="box" {shape} fill="{PAPER}" '
        f'stroke="{tint or MUTED}"{dashes}/>'
    ) + f'<rect {shape} fill="{tint}" fill-opacity="0.18"/>' * bool(tint)


def joint(to_parent: float) -> str:
    """The line from a part's label up to its parent, which is this far to the right."""
    return f'<path class="joint" d="M0 5V0H{to_parent:g}V{-FOOT}" fill="none" stroke="{FAINT}"/>'


def as_svg(diagram: Diagram, heading: str) -> str:
    """A file that stands alone."""
    width = max(diagram.extent[0], text_width(heading, 13)) + 20
    height = max(part["y"] for part in diagram.parts) + LEVEL + 30
    groups = "\n".join(
        f'<g transform="translate({part["x"] + 10:g} {part["y"] + 20:g})">{part["svg"]}</g>'
        for part in diagram.parts
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="{FONT}" stroke-width="1.3">\n'
        f'<rect width="100%" height="100%" fill="{PAPER}"/>\n'
        f"{words(heading, 10, 20, width, 13, 'soft', 'start')}\n{groups}\n</svg>\n"
    )


def _letter_width(letter: str) -> float:
    if letter in " iljtfr.,:;'!|()[]":
        return 0.33
    if letter in "mwMW@%…—" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.73 if letter.isupper() else 0.58


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text), quote=False)
