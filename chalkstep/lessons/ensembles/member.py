"""One tree of an ensemble, node by node, in the diagram and split table of any other tree."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from algorithms.trees.search import try_every_cut
from algorithms.trees.steps import AFTER_A_SEARCH
from algorithms.trees.tables import Working, working
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures.panels import (
    Across,
    Button,
    Buttons,
    Down,
    Panel,
    Row,
    Table,
    Trace,
    formula,
)
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, num
from chalkstep.figures.trees import words
from chalkstep.figures.trees.formulas import gain_latex, weighted_latex
from chalkstep.figures.trees.leaves import LeafMap
from chalkstep.figures.trees.picture import TreePicture, largest_nodes, value_range
from chalkstep.figures.trees.splits import SplitSheet
from chalkstep.lessons.ensembles.arithmetic import Arithmetic, Code, Stage, cell
from chalkstep.lessons.ensembles.quiz import NO_RATE, typed
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Frame, Run
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Number

MOST_ROWS = 50
MOST_NODES, MOST_CANDIDATES = 63, 900  # Over all the frames.


def tree_setting(most: int) -> Number:
    return Number("tree", "Tree to open", 1, 1, most, typed=True)


def opener(number: int) -> Buttons:
    send = {"timeline": "tree", "tree": str(number), "step": "0"}
    return Buttons([Button(f"Open tree {number}", send)], size=0)


class Member(ABC):
    """`plane` holds the data that the tree was fitted to, and `name` is such as "Tree 7"."""

    unit = "rows"  # What a branch's size counts.

    def __init__(self, plane: Plane, tree: Tree, name: str, points: Sequence[Trace]) -> None:
        self.data, self.tree, self.name, self.points = plane.data, tree, name, points
        offered = max(tree.offered.shape[1], 1)
        self.nodes = largest_nodes(tree, min(MOST_NODES, max(MOST_CANDIDATES // offered, 7)))
        sends = {node: {"step": str(place)} for place, node in enumerate(self.nodes)}
        self.rows = self.data.rows[self.data.train]
        self.picture = TreePicture(self.data, tree, sends=sends, rows=self.rows, keep=self.nodes)
        self.leaves = LeafMap(plane, tree)

    @abstractmethod
    def row_cells(self, rows: np.ndarray) -> dict[str, list[str]]:
        """The columns of a table of these training rows."""

    @abstractmethod
    def leaf_formula(self, leaf: int) -> str: ...

    @abstractmethod
    def leaf_code(self) -> Code: ...

    def split_code(self) -> Code:
        return [try_every_cut]

    def split_formula(self, work: Working) -> str:
        before = rf"\text{{{words.measure(self.tree)}}} = {words.amount(work.before)}"
        after = weighted_latex(work.sizes.tolist(), work.impurities.tolist(), work.after)
        gain = gain_latex(work.before, work.after, work.gain)
        return r", \quad ".join([before, after, gain])

    def holding(self, node: int) -> str:
        return count(self.tree.n_rows.item(node), "row")

    def remark(self, node: int) -> str:
        return ""

    def split_question(self, number: int, work: Working) -> Ask | None:
        """The diagram already shows each split and each leaf, but no gain."""
        (a, b), unit = map(num, work.sizes), self.unit
        left, right = map(num, work.impurities)
        unweighted = "That is the plain average of the branches. Weight each by its size."
        return typed(
            f"Node {number} has {words.measure(self.tree)} {num(work.before)}. Its branches have "
            f"{left} ({unit}: {a}) and {right} ({unit}: {b}). What does its split gain?",
            work.gain,
            lambda before, *each: before - np.average(each, weights=work.sizes),
            [work.before, *work.impurities],
            {
                unweighted: work.before - work.impurities.mean(),
                "That is what is left. Take it from the node's own figure.": work.after,
            },
        )

    def leaf_question(self, leaf: int) -> Ask | None:
        return None

    def run(self, script: Callable[[], Script], *notes: str) -> Run[int]:
        return Run(self.nodes, self.frame, notes=[*self.notes(), *notes], script=script)

    def notes(self) -> list[str]:
        whole, shown = len(self.tree.nodes()), len(self.nodes)
        steps = (
            "Click a node to go to it."
            if whole == shown
            else f"The steps visit the {shown} fullest of {whole:,} nodes."
        )
        return [*self.picture.notes(), steps]

    def frame(self, node: int) -> Frame:
        tree, number = self.tree, self.picture.numbers[node]
        sheet = SplitSheet(self.data, tree, node)
        held = f"{self.name}, node {number}, holds {self.holding(node)}"
        if split := tree.split(node):
            work = working(tree, node, split)
            test, gain = words.question(tree, split), words.amount(work.gain)
            caption = f"{held}. The best split is {test}, with a gain of {gain}."
            worked, code = self.split_formula(work), self.split_code()
            ask = self.split_question(number, work)
        else:
            answer = words.answer(self.data, tree, tree.value[node])
            caption = (
                f"{held}. It is a leaf ({words.REASONS[tree.reason(node)]}), and answers {answer}."
            )
            worked, code = self.leaf_formula(node), self.leaf_code()
            ask = self.leaf_question(node)
        table = sheet.panel() if tree.reason(node) in AFTER_A_SEARCH else self._rows_in(node)
        return Frame(
            f"{caption} {self.remark(node)}".strip(),
            self.view(tree, node, worked, table),
            move=f"Go to node {number}",
            code=code,
            label=f"node {number}",
            ask=ask,
        )

    def view(self, tree: Tree, node: int | None, worked: str, table: Table) -> Panel:
        plot = self.leaves.figure(self.points, tree, node)
        top = Across([self.picture.panel(tree, node, size=1.6), plot], size=2)
        return Down([top, formula(rf"\vphantom{{\frac{{G^2}}{{H}}}} {worked}", size=0), table])

    def _rows_in(self, leaf: int) -> Table:
        rows = self.tree.rows_at(leaf)[0]
        columns, names = self.row_cells(rows[:MOST_ROWS]), self.rows[rows[:MOST_ROWS]].tolist()
        lines = [
            Row([str(name), *cells], links=[name])
            for name, *cells in zip(names, *columns.values(), strict=True)
        ]
        title = f"The first {MOST_ROWS} of {len(rows):,} rows" if len(rows) > MOST_ROWS else ""
        return Table(["Row", *columns], lines, title=title)


class BoostedMember(Member):
    """A tree of the last round that `sums` has."""

    def __init__(self, sums: Arithmetic) -> None:
        self.sums, self.step, boosted = sums, sums.boosted.rounds[-1], sums.boosted
        tree, column = sums.as_grown(self.step.new_trees[sums.column]), sums.column
        plane = Plane(_to_predict(boosted.data, self.step.residuals[:, column], sums.height))
        if plane.flat:
            room = 1.1 * tree.value
            plane.low[1], plane.high[1] = (
                min(plane.low[1], room.min()),
                max(plane.high[1], room.max()),
            )
        super().__init__(plane, tree, boosted.tree_name(len(boosted.rounds), column), plane.points)

    def notes(self) -> list[str]:
        y = self.data.y
        wider = len(self.data.axes) > 1 and value_range(self.data, self.tree) != (y.min(), y.max())
        return [*super().notes(), *["Leaves are coloured on a wider scale than points."] * wider]

    def row_cells(self, rows: np.ndarray) -> dict[str, list[str]]:
        columns = {"y": self.sums.boosted.begin.Y} | self.sums.columns_before(self.step)
        return {
            name: list(map(cell, values[rows, self.sums.column]))
            for name, values in columns.items()
        }

    def leaf_formula(self, leaf: int) -> str:
        return self.sums.leaf_formula(self.tree, leaf)

    def leaf_code(self) -> Code:
        return self.sums.code(Stage.TREE)

    def remark(self, node: int) -> str:
        if not self._is_added(node):
            return ""
        rate = self.sums.boosted.rate
        return f"At a rate of {num(rate)}, its rows' scores move by {num(rate * self.tree.value[node])}."

    def leaf_question(self, leaf: int) -> Ask | None:
        rate, value = self.sums.boosted.rate, self.tree.value[leaf]
        prompt = (
            f"Node {self.picture.numbers[leaf]} is a leaf of {num(value)}, and the learning rate is "
            f"{num(rate)}. What is added to its rows' scores?"
        )
        ask = typed(prompt, rate * value, np.multiply, [rate, value], {NO_RATE: value}, stale=value)
        return ask if self._is_added(leaf) else None

    def _is_added(self, node: int) -> bool:
        """Whether it is a leaf as grown, and outlasts any pruning."""
        return (
            not self.tree.children(node) and self.step.new_trees[self.sums.column].depth[node] >= 0
        )


def _to_predict(data: Dataset, target: np.ndarray, label: str) -> Dataset:
    """The training rows alone, with a number to predict in place of their label."""
    train = data.train
    kept = replace(data, table=data.table.iloc[train], X=data.X[train], rows=data.rows[train])
    kept = replace(kept, train=np.arange(len(train)), test=train[:0])
    return replace(kept, task="regress", label=label, y=target, classes=[])
