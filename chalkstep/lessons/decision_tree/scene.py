"""What the views have in common: the rows as a plot or a table, a tree's answers, and the layout."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.base import Floats, Ints
from algorithms.trees.model import most_likely
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.panels import Across, Down, Panel, Row, Send, Table, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import exact, num
from chalkstep.figures.trees import words
from chalkstep.figures.trees.leaves import LeafMap
from chalkstep.figures.trees.picture import MOST_NODES, TreePicture
from chalkstep.figures.trees.splits import SplitSheet
from chalkstep.lessons.kit.lesson import Download
from chalkstep.lessons.kit.settings import Values

MOST_ROWS, MOST_COLUMNS = 30, 4
HELD_LAYOUT = 31  # Nodes. The remains of a larger tree would be lost in its layout.
FADED = 0.16


class Scene:
    """A tree with its data. Every method also takes trees that are cut from this one.

    `trained` holds the rows of the data that it was fitted on. `more` goes to its TreePicture.
    """

    def __init__(
        self,
        data: Dataset,
        values: Values,
        tree: Tree,
        *,
        trained: Ints | None = None,
        plane: Plane | None = None,
        through: Floats | None = None,
        **more: Any,
    ) -> None:
        self.data, self.tree, self._values, self._more = data, tree, values, more
        self.trained = data.train if trained is None else trained
        self.picture = TreePicture(data, tree, rows=data.rows[self.trained], **more)
        self.plane = plane or plane_for(data, values)
        self.leaves = LeafMap(self.plane, tree, through) if self.plane else None

    def suited_to(self, tree: Tree, keep: Sequence[int] = ()) -> Scene:
        """This scene if its layout is small and fits the tree; otherwise one laid out afresh."""
        same_shape = tree.first_child is self.tree.first_child
        if tree is self.tree or (same_shape and len(self.picture.drawn) <= HELD_LAYOUT):
            return self
        more: dict[str, Any] = self._more | {"keep": keep, "numbers": self.picture.numbers}
        return Scene(self.data, self._values, tree, plane=self.plane, **more)

    def name(self, node: int) -> str:
        return f"node #{self.picture.numbers[node]}"

    def answers(self, tree: Tree) -> NDArray[Any]:
        """For every row of the data: a place in its classes, or a number."""
        found, codes = tree.answers(self._encoded), words.class_codes(tree)
        return np.take(codes, most_likely(found)) if codes else found

    def rows_at(self, node: int) -> Ints:
        return self.trained[self.tree.rows_at(node)[0]]

    def rows_panel(
        self,
        tree: Tree,
        focus: int | None = None,
        inside: Ints | None = None,
        on_top: Sequence[Trace] = (),
        pick: Callable[[int], Send] | None = None,
        **more: Any,
    ) -> Panel:
        """The data, with all but the rows `inside` faded. `more` goes to the plot, if it is one."""
        if not (self.plane and self.leaves):
            return self._table(inside, pick)
        points = self.plane.points
        if inside is not None:
            points = [*self._faded, *self.plane.labelled(inside)]
        return self.leaves.figure([*points, *on_top], tree, focus, **more)

    def features_in_view(self) -> Sequence[int]:
        return self.leaves.axes if self.leaves else self._columns

    def sheet(self, node: int, choose: Callable[[int, int], Send] | None = None) -> SplitSheet:
        """The node's split table, in which the user can ask for one feature's every threshold."""
        number = self.picture.numbers[node]
        listed = next(
            (int(feature) for at, feature in self._values["listed"] if at == number), None
        )
        return SplitSheet(
            self.data, self.tree, node, listed, lambda f: {"listed": f"{number},{f}"}, choose
        )

    def sheet_download(self, sheet: SplitSheet) -> Download:
        return Download("CSV", f"splits-node-{self.picture.numbers[sheet.node]}.csv", sheet.csv())

    def downloads(self, tree: Tree) -> list[Download]:
        return [
            Download("SVG", "tree.svg", self.picture.svg(tree)),
            Download("Rules", "rules.txt", words.rules_text(self.data, tree)),
        ]

    def downloads_if_small(self, tree: Tree) -> list[Download]:
        """For views with a tree in every frame, where huge files would swamp the run."""
        return self.downloads(tree) if (tree.depth >= 0).sum() <= MOST_NODES else []

    def notes(self) -> list[str]:
        notes = self.picture.notes()
        if self.plane and len(self.plane.shown) < len(self.data.y):
            notes.append(
                f"The plot shows {len(self.plane.shown):,} of the {len(self.data.y):,} rows."
            )
        if words.class_codes(self.tree) and np.ptp(self.tree.row_weights):
            notes.append("Counts in the tree are weighted.")
        if self.tree.task.data.any_gaps and self.tree.task.rules.shares_missing:
            notes.append("A row with a missing value goes down every branch, by weight.")
        ties = "Ties go to the first column, then the lowest threshold."
        if words.class_codes(self.tree):
            ties = "Ties go to the first column, the lowest threshold and the first class."
        return [*notes, ties]

    @cached_property
    def _encoded(self) -> Floats:
        return self.tree.task.data.encode(self.data.table)

    @cached_property
    def _faded(self) -> list[Trace]:
        return [trace | {"opacity": FADED} for trace in self.plane.points] if self.plane else []

    @cached_property
    def _columns(self) -> list[int]:
        """All the features, or those that the tree leans on most."""
        return sorted(np.argsort(-self.tree.savings(), kind="stable")[:MOST_COLUMNS].tolist())

    @cached_property
    def _cells(self) -> NDArray[Any]:
        return self.data.table.iloc[:, self._columns].to_numpy(object)

    def _table(self, inside: Ints | None, pick: Callable[[int], Send] | None) -> Table:
        data = self.data
        listed = np.arange(len(data.y))
        if len(listed) > MOST_ROWS:
            listed = data.train if inside is None else np.unique(inside)
        chosen = set(listed.tolist() if inside is None else inside.tolist())
        some = not chosen.issuperset(listed.tolist())
        rows = [
            Row(
                [str(data.rows[i]), *map(cell_text, self._cells[i]), self._label(i)],
                mark=("best" if i in chosen else "faint") if some else "",
                links=[int(data.rows[i])],
                send=pick(int(data.rows[i])) if pick else None,
            )
            for i in listed[:MOST_ROWS].tolist()
        ]
        limits = [f"The first {MOST_ROWS} of {len(listed):,} rows"] * (len(listed) > MOST_ROWS)
        if (width := data.table.shape[1]) > MOST_COLUMNS:
            limits.append(f"{MOST_COLUMNS} of {width} features")
        names = [data.table.columns[column] for column in self._columns]
        return Table(["Row", *names, data.label], rows, title="; ".join(limits))

    def _label(self, row: int) -> str | style.Key:
        y = self.data.y[row]
        return num(y) if self.data.task == "regress" else style.key(y, self.data.classes[y])


def plane_for(data: Dataset, values: Values, **more: Any) -> Plane | None:
    return Plane(data, **more) if values.get("show") == "plot" else None


def cell_text(cell: object) -> str:
    if cell is None:
        return "missing"
    return str(cell) if isinstance(cell, bool | np.bool_) else exact(cell)


def stage(
    rows: Panel, under_rows: Panel, diagram: Panel, under_diagram: Panel, features: int = 3
) -> Across:
    """The panel under the diagram gets room for a split table of this many features.

    One whose size is 0 takes only what it needs, and leaves the rest to the diagram.
    """
    left = Down([replace(rows, size=4.2), replace(under_rows, size=1)])
    above = 2.4 if features <= 2 else 1.7 if features == 3 else 1.12
    right = Down(
        [replace(diagram, size=above), replace(under_diagram, size=1 if under_diagram.size else 0)],
        size=1.6,
    )
    return Across([left, right])
