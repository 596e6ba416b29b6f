"""Missing values: try them on the right, try them on the left, and keep the better way."""

import textwrap
from dataclasses import replace
from functools import cache

import numpy as np

from algorithms.trees.routing import LEFT, RIGHT
from algorithms.trees.search import bids_of_numbers
from algorithms.trees.tables import thresholds
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, dots, line, padded
from chalkstep.figures.panels import Across, Down, Figure, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, exact, num
from chalkstep.figures.trees.picture import TreePicture
from chalkstep.figures.trees.words import amount, node_key
from chalkstep.lessons.ensembles.boosted import Boosted, class_setting, column_of
from chalkstep.lessons.ensembles.inputs import with_first_feature
from chalkstep.lessons.ensembles.member import tree_setting
from chalkstep.lessons.ensembles.scripts import script
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Number, Values
from chalkstep.lessons.xgboost.inside import HALF
from chalkstep.lessons.xgboost.model import (
    NEEDS,
    ROUNDS,
    SETTINGS,
    fitted,
    gain_formula,
    gain_question,
)

BLANK = Number(
    "blank",
    "Share of cells to blank",
    0.15,
    0.0,
    0.5,
    0.05,
    help="Of the feature that is plotted across.",
)
WHICH = Choice(
    "which", "Cells to blank", "low", {"low": "Low values", "high": "High values", "any": "Any"}
)
SIDES = {RIGHT: "right", LEFT: "left"}  # In the order in which they are tried.
_COLOURS = {RIGHT: style.TEST, LEFT: style.ACCENT}
MOST_SPLITS = 12


def blanked(data: Dataset, share: float, which: str) -> Dataset:
    """Some cells of the first plotted feature go missing: at random, or from one half of it."""
    x, rng = data.X[:, data.axes[0]].copy(), np.random.default_rng(data.seed)
    known = np.flatnonzero(~np.isnan(x))
    rising = known[x[known].argsort(kind="stable")]
    pool = {"low": rising[: len(known) // 2], "high": rising[len(known) // 2 :], "any": known}[
        which
    ]
    x[rng.permutation(pool)[: round(share * len(known))]] = np.nan
    if np.isnan(x[data.train]).all():
        raise Unsuitable("That would blank the feature in every training row. Blank fewer cells.")
    return with_first_feature(data, x, data.numeric[data.axes[0]])


def play(whole: Dataset, values: Values) -> Run[tuple[int, int | None]]:
    data = blanked(whole, values["blank"], values["which"])
    boosted, column = fitted(data, values, values["tree"]), column_of(data, values)
    tree, name = (
        boosted.rounds[-1].new_trees[column],
        boosted.tree_name(len(boosted.rounds), column),
    )
    nodes = [node for node in tree.nodes() if tree.children(node) and len(_gaps(tree, node))][
        :MOST_SPLITS
    ]
    if not nodes:
        raise Unsuitable(
            "No split of this tree meets a missing value. Blank more cells, plot another feature "
            "across, or open another tree."
        )
    sends = {node: {"step": str(3 * place)} for place, node in enumerate(nodes)}
    picture = TreePicture(replace(data, task="classify"), tree, sends=sends, keep=nodes)
    choices = cache(lambda node: _Choice(tree, node))
    plane = Plane(whole)

    def frame(step: tuple[int, int | None]) -> Frame:
        node, side = step
        choice, number, gaps = choices(node), picture.numbers[node], data.train[_gaps(tree, node)]
        way = choice.split.missing if side is None else side
        here = data.train[tree.rows_at(node)[0]]
        marks = [*plane.labelled(np.setdiff1d(here, gaps)), *plane.labelled(gaps, hollow=True)]
        legend = [key for key in plane.legend if key.symbol != "circle-open"]
        legend.append(style.Key("blanked", style.MUTED, "circle-open"))
        top = [picture.panel(focus=node, size=1.3), choice.curves(side)]
        working = [
            formula(
                choice.formula(way), title=f"With the missing rows on the {SIDES[way]}", size=0
            ),
            choice.table(side),
        ]
        rows = plane.figure(marks, legend=legend, size=0.55)
        opening = (
            f"{name}, node {number}, splits on {choice.name}, which "
            f"{count(len(gaps), 'of its rows lacks', 'of its rows lack')}."
        )
        return Frame(
            f"{opening} {choice.words(side)}",
            Down([Across(top, size=1.4), Across([Down(working), rows])]),
            move="Keep the better way" if side is None else f"Try missing {SIDES[side]}",
            code=[bids_of_numbers],
            label=f"node {number}",
            ask=None if side is None else choice.question(side),  # The diagram shows the verdict.
        )

    notes = [
        "The small plot shows the node's rows, with blanked ones where they truly lie.",
        "A tie goes right.",
        HALF,
    ]
    steps = [(node, side) for node in nodes for side in (*SIDES, None)]
    return Run(steps, frame, notes=notes, script=lambda: _script(boosted, column, nodes))


def _script(boosted: Boosted, column: int, nodes: list[int]) -> Script:
    data = boosted.data
    gaps = np.flatnonzero(np.isnan(data.X[data.train, data.axes[0]]))
    return script(
        boosted.model,
        textwrap.fill(f"blanked = {written(gaps)}", 100, subsequent_indent="    "),
        f"""name = {written(data.numeric[data.axes[0]])}
X[name] = X[name].mask(X.index.isin(blanked))
tree = model.fit(X, y).trees_[-1][{column}]
for node in {written(nodes)}:  # The splits that meet a missing value.
    split = tree.split(node)
    way = "left" if split.missing == {LEFT} else "right"
    print(X.columns[split.feature], "<", split.threshold, f"gains {{tree.gain[node]:.3f}}; gaps go", way)""",
    )


def _gaps(tree: Tree, node: int) -> np.ndarray:
    """The node's rows that lack the feature that it splits on."""
    rows = tree.rows_at(node)[0]
    return rows[np.isnan(tree.task.data.values[tree.splits.feature[node], rows])]


class _Choice:
    """Every cut of a node's feature, both ways. A `side` of None is the verdict."""

    def __init__(self, tree: Tree, node: int) -> None:
        self.tree, self.node, self.split = tree, node, tree.splits.at(node)
        self.name = tree.task.data.names[self.split.feature]
        self.cuts = {side: thresholds(tree, node, self.split.feature, side) for side in SIDES}
        self.best = {side: self._best(side) for side in SIDES}

    def words(self, side: int | None) -> str:
        gains = {
            way: "nothing" if i is None else amount(self.cuts[way].gain[i])
            for way, i in self.best.items()
        }
        if side is None:
            way = self.split.missing
            return (
                f"The best cut gains {gains[way]} with them on the {SIDES[way]} and {gains[1 - way]} on the "
                f"{SIDES[1 - way]}, so any row that lacks it will go {SIDES[way]} here."
            )
        if (best := self.best[side]) is None:
            return f"With them on the {SIDES[side]}, every cut leaves a branch under the least child weight."
        return (
            f"With them all on the {SIDES[side]}, the best cut is "
            f"{self._cut(side, best)}, which gains {gains[side]}."
        )

    def formula(self, side: int) -> str:
        if (best := self.best[side]) is None:
            return r"\text{no cut is allowed}"
        return gain_formula(self.tree, self.cuts[side].sums[best], self.cuts[side].gain[best])

    def question(self, side: int) -> Ask | None:
        cuts, best = self.cuts[side], self.best[side]
        if best is None:
            return None
        opening = f"With gaps sent {SIDES[side]}, the best cut"
        return gain_question(opening, self.tree, cuts.sums[best], cuts.gain[best])

    def table(self, side: int | None) -> Table:
        lines = []
        for way, best in self.best.items():
            cells = [""] * 6
            if best is not None and (side != RIGHT or way == RIGHT):
                cuts = self.cuts[way]
                sums = map(num, cuts.sums[best][:, ::-1].ravel())
                cells = [self._cut(way, best), *sums, amount(cuts.gain[best])]
            mark = "best" if side is None and way == self.split.missing else ""
            lines.append(
                Row(
                    [style.Key(SIDES[way], _COLOURS[way]), *cells],
                    mark=mark,
                    links=[node_key(self.node)],
                )
            )
        return Table(
            ["Missing go", "Best cut", "G left", "H left", "G right", "H right", "Gain"], lines
        )

    def curves(self, side: int | None) -> Figure:
        known = self.tree.task.data.values[self.split.feature]
        low, high = padded(known)
        traces = []
        for way in [RIGHT] if side == RIGHT else SIDES:
            cuts, best = self.cuts[way], self.best[way]
            x = np.clip(cuts.threshold, *padded(known, 0.04)).astype("f4")
            traces.append(
                line(x[cuts.allowed], cuts.gain[cuts.allowed].astype("f4"), _COLOURS[way], 2)
            )
            if best is not None:
                traces.append(dots(x[[best]], cuts.gain[[best]], _COLOURS[way], 13))
        gains = np.concatenate([[0], *(cuts.gain[cuts.allowed] for cuts in self.cuts.values())])
        legend = [style.Key(f"missing go {SIDES[way]}", _COLOURS[way]) for way in SIDES]
        return chart(
            traces,
            axis(f"cut on {self.name}", low, high),
            axis("gain", *padded(gains)),
            legend=legend,
        )

    def _best(self, side: int) -> int | None:
        cuts = self.cuts[side]
        if side == self.split.missing:
            return int(np.abs(cuts.threshold - self.split.threshold).argmin())
        return (
            int(np.where(cuts.allowed, cuts.gain, -np.inf).argmax()) if cuts.allowed.any() else None
        )

    def _cut(self, side: int, i: int) -> str:
        cuts = self.cuts[side].threshold
        alone = i == (len(cuts) - 1 if side == RIGHT else 0)
        return "missing against known" if alone else f"at {exact(cuts.item(i))}"


TIMELINE = Timeline(
    "missing",
    "Missing",
    NEEDS,
    lambda data: [BLANK, WHICH, tree_setting(int(ROUNDS.high)), *SETTINGS, *class_setting(data)],
    play,
)
