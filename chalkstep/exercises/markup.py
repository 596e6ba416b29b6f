"""Questions as HTML, for paper and for the page alike. The templates are in assets/templates/."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from chalkstep.exercises.squared_paper import plot
from chalkstep.figures.panels import Row, Table
from chalkstep.figures.style import Key
from chalkstep.figures.text import count, exact
from chalkstep.paths import ASSETS

_NUMBER = re.compile(r"[+−]?[\d.,]+(e[+−]\d+)?%?|−?∞|–|…|")
_LINE = re.compile(r"<math[^>]*><mrow>(.*)</mrow></math>", re.DOTALL)
_TAG = re.compile(r"<(/?)m[a-z]+\b[^<>]*?(/?)>")
_RELATION = re.compile(r"<mo>(&#x0(003D|2248|21D2|2192);|≈)</mo>")
_SIGN = re.compile(r"<mo>&#x0(002B|2212);</mo>")
_OPEN, _CLOSE = (re.compile(rf"<mo[^>]*>&#x000({codes});") for codes in ("28|5B|7B", "29|5D|7D"))


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def clauses(line: str) -> list[list[Markup]]:
    """A line of MathML, cut so that it can wrap: before each = sign, and then between terms.

    Browsers never break a formula themselves, and paper cannot be scrolled.
    """
    cut, before, brackets = [[""]], "", 0
    for child in _children(_LINE.sub(r"\1", line)):
        follows_term = before and (
            not before.startswith(("<mo", "<mspace")) or _CLOSE.match(before)
        )
        if not brackets and (_RELATION.match(child) or before.startswith('<mspace width="1em"')):
            cut.append([""])
        elif follows_term and _SIGN.match(child):
            cut[-1].append("")
        # At the start of a piece, a sign would be spaced as if it were a number's own.
        starts = follows_term and not cut[-1][-1]
        cut[-1][-1] += re.sub("^<mo>", '<mo form="infix">', child) if starts else child
        brackets += bool(_OPEN.match(child)) - bool(_CLOSE.match(child))
        before = child
    return [[Markup(piece) for piece in clause] for clause in cut]


def _children(markup: str) -> Iterator[str]:
    depth = start = 0
    for tag in _TAG.finditer(markup):
        depth += 0 if tag[2] else -1 if tag[1] else 1
        if depth == 0:
            yield markup[start : tag.end()]
            start = tag.end()


def _numbered(table: pd.DataFrame) -> Table:
    rows = enumerate(table.itertuples(index=False), 1)
    return Table(["Row", *table.columns], [Row([str(n), *map(exact, cells)]) for n, cells in rows])


def _words(cell: str | Key) -> str:
    return cell.label if isinstance(cell, Key) else cell


def _of_numbers(rows: Sequence[Row], column: int) -> bool:
    return all(_NUMBER.fullmatch(_words(row.cells[column])) for row in rows if row.mark != "total")


_TEMPLATES = Environment(
    loader=FileSystemLoader([ASSETS / "templates", ASSETS / "player"]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(plot=plot, count=count)
_TEMPLATES.filters.update(
    clauses=clauses,
    numbered=_numbered,
    words=_words,
    of_numbers=_of_numbers,
    kind=lambda value: type(value).__name__,
)
