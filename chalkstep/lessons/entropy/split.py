"""One split, typed as class counts: weighted impurity, gain, split information and gain ratio."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.base import Floats
from algorithms.trees import impurity
from algorithms.trees.criteria import IMPURITIES
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, labels, line
from chalkstep.figures.panels import Across, Down, Row, Table, Trace, formula
from chalkstep.figures.text import listing, num
from chalkstep.figures.trees import formulas
from chalkstep.figures.trees.words import ROUNDING_NOTE, amount
from chalkstep.lessons.kit.asking import Amount, Ask
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Points, Values

MOST_BRANCHES, MOST_CLASSES = 8, 4
ROUNDED = 0.002  # How far a sum of the rounded numbers on screen can stray.
MEASURE = Choice("measure", "Impurity", "entropy", {"entropy": "Entropy", "gini": "Gini"})
NAMES = {"entropy": "entropy", "gini": "Gini"}


@dataclass(frozen=True)
class Counts(Points):
    """Each branch's class counts, written "2,3;4,0". `width` is the most classes."""

    def read(self, text: str) -> tuple[tuple[float, ...], ...]:
        width = text.split(";")[0].count(",") + 1
        try:
            rows = Points("", "", (), width, self.most).read(text)
        except ValueError:
            rows = ()
        whole = all(any(row) and all(0 <= n <= 1e6 and n % 1 == 0 for n in row) for row in rows)
        if len(rows) < 2 or not 2 <= width <= self.width or not whole:
            raise ValueError(
                f"2 to {self.most} branches parted by ;, each with the same 2 to {self.width} class "
                "counts (whole numbers up to a million, not all 0) with commas between"
            )
        return rows


BRANCHES = Counts(
    "branches", "Class counts in each branch", ((2, 3), (4, 0), (3, 2)), MOST_CLASSES, MOST_BRANCHES,
    help="Commas between classes, and ; between branches. 2,3;4,0;3,2 is Outlook in Play tennis.",
)  # fmt: skip


class Worked(NamedTuple):
    before: float
    sizes: Floats
    each: Floats  # The branches' impurities.
    after: float
    gain: float
    spread: float  # The split information.
    ratio: float


def worked(counts: NDArray[Any], measure: Callable[[Any], Floats]) -> Worked:
    """`counts` has a row for each branch."""
    before, sizes, each = float(measure(counts.sum(axis=0))), counts.sum(axis=1), measure(counts.T)
    gain, spread = impurity.gain(before, sizes, each), impurity.split_information(sizes)
    after, ratio = impurity.weighted_impurity(sizes, each), impurity.gain_ratio(gain, spread)
    return Worked(before, sizes, each, float(after), float(gain), float(spread), float(ratio))


def play(_: None, values: Values) -> Run[int]:
    counts = np.array(values["branches"], float)
    measure, name = IMPURITIES[values["measure"]], NAMES[values["measure"]]
    before, sizes, each, after, gain, spread, ratio = worked(counts, measure)
    parent, n = counts.sum(axis=0), len(counts)

    def held(row: Floats) -> str:
        return listing([f"{num(k)} {label}" for k, label in zip(row, "ABCD", strict=False)])

    story: list[tuple[str, str, str, Callable[..., Any]]] = [
        (
            "Measure the parent",
            f"Before the split, the node holds {held(parent)}. Its {name} is {amount(before)}.",
            formulas.impurity_latex(name, parent.tolist(), before, "parent"),
            measure,
        ),
        *(
            (
                f"Measure branch {i}",
                f"Branch {i} gets {held(row)}, so its {name} is {amount(value)}.",
                formulas.impurity_latex(name, row.tolist(), value, f"branch {i}"),
                measure,
            )
            for i, (row, value) in enumerate(zip(counts, each, strict=True), 1)
        ),
        (
            "Weigh the branches",
            f"Each branch counts in proportion to its size, which gives {amount(after)}. "
            f"A plain average ignores the sizes, and gives {amount(each.mean())}.",
            formulas.weighted_latex(sizes.tolist(), each.tolist(), after),
            impurity.weighted_impurity,
        ),
        (
            "Take the gain",
            f"The split lowers {name} by {amount(gain)}. One branch can be more mixed than "
            "its parent, but the weighted sum never is.",
            formulas.gain_latex(before, after, gain),
            impurity.gain,
        ),
    ]
    if name == "entropy":
        story += [
            (
                "Measure the split",
                f"Split information is the entropy of the sizes {listing(map(num, sizes))}, whatever "
                f"the classes: {amount(spread)}. It is high for many, even branches.",
                formulas.impurity_latex(name, sizes.tolist(), spread, "split info"),
                impurity.split_information,
            ),
            (
                "Take the gain ratio",
                f"Gain ratio is gain over split information: {amount(ratio)}. For the same gain, the "
                "more uneven split scores higher.",
                formulas.ratio_latex(gain, spread, ratio),
                impurity.gain_ratio,
            ),
        ]

    asks = [
        None,
        *(
            Ask(f"What is the {name} of branch {i}?", Amount(v))
            for i, v in enumerate(each.tolist(), 1)
        ),
        Ask(f"What is the weighted {name} of the branches?", Amount(after, slack=ROUNDED)),
        Ask("What is the gain?", Amount(gain, slack=ROUNDED)),
        Ask("What is the split information: the entropy of the branch sizes?", Amount(spread)),
        Ask("What is the gain ratio?", Amount(ratio, slack=ROUNDED / min(spread, 1)))
        if spread > 0.1
        else None,
    ]
    edges, top = np.append(0, sizes.cumsum()), 1.15 * max(before, each.max(), 0.5)
    axes = (
        axis("rows, branch by branch", 0, edges[-1], showgrid=False),
        axis(name, -0.02 * top, top),
    )
    levels = [
        (0, style.Key("parent", style.INK), before),
        (n + 1, style.Key("weighted", style.ACCENT), after),
        (n + 1, style.Key("plain average", style.MUTED, "dash"), each.mean()),
    ]
    classes = [style.key(g, "ABCD"[g]) for g in range(counts.shape[1])]

    def frame(step: int) -> Frame:
        move, caption, _, code = story[step]
        traces = [t for i in range(min(step, n)) for t in _bar(i, edges[i], edges[i + 1], each[i])]
        traces += [
            line(
                [0, edges[-1]],
                [value] * 2,
                key.colour,
                2.5,
                "dot" if key.symbol == "dash" else "solid",
            )
            for since, key, value in levels
            if step >= since
        ]
        areas = {f"branch {i + 1}": [edges[i], 0, edges[i + 1], each[i]] for i in range(n)}
        rows = [
            Row(
                [
                    f"Branch {i}" if i else "Parent",
                    *map(num, [*row, row.sum()]),
                    amount(row.sum() / edges[-1]),
                    amount(value) if step >= i else "",
                ],
                mark="best" if step == i else "",
                links=[f"branch {i}"],
            )
            for i, (row, value) in enumerate(zip([parent, *counts], [before, *each], strict=True))
        ]
        table = Table(["Node", *classes, "Rows", "Share", name.capitalize()], rows, size=0)
        working = formula(*(latex for _, _, latex, _ in story[: step + 1][-(11 - n) :]))
        plot = chart(traces, *axes, legend=[key for _, key, _ in levels], areas=areas)
        view = Across([plot, Down([table, working], size=1.1)])
        return Frame(caption, view, move=move, code=[code], ask=asks[step])

    def script() -> Script:
        lines = f"""branches = np.array({written(counts.astype(int))})
sizes, each = branches.sum(axis=1), {measure.__name__}(branches.T)
before = {measure.__name__}(branches.sum(axis=0))
print("Parent:", before.round(3), "Branches:", each.round(3))
print("Weighted:", weighted_impurity(sizes, each).round(3))
fall = gain(before, sizes, each)
print("Gain:", fall.round(3))"""
        uses: list[Callable[..., Any]] = [measure, impurity.weighted_impurity, impurity.gain]
        if name == "entropy":
            lines += """
print("Split information:", split_information(sizes).round(3))
print("Gain ratio:", gain_ratio(fall, split_information(sizes)).round(3))"""
            uses += [impurity.split_information, impurity.gain_ratio]
        return Script(lines, uses=uses)

    notes = [
        "A bar is as wide as its branch, so the weighted line is the level that the bars would settle to.",
        ROUNDING_NOTE,
    ]
    return Run(range(len(story)), frame, notes=notes, start=n + 1, script=script)


def _bar(place: int, left: float, right: float, height: float) -> list[Trace]:
    fill = style.see_through(style.TEST, 0.25)
    x, y = [left, left, right, right, left], [0, height, height, 0, 0]
    return [
        line(x, y, style.TEST, 1.5, fill="toself", fillcolor=fill),
        labels([(left + right) / 2], [0], [str(place + 1)], size=15, position="top center"),
    ]


TIMELINE = Timeline("split", "One split", None, [BRANCHES, MEASURE], play)
