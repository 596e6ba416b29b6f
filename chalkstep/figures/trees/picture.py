"""The diagram of a tree, and of any tree that is cut from it."""

import heapq
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.trees.model import most_likely
from algorithms.trees.rules import Reason
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures import diagram, style
from chalkstep.figures.diagram import GAP, HEIGHT, LABEL, LEVEL, Diagram, Part, text_width
from chalkstep.figures.images import ramp_colours
from chalkstep.figures.panels import Send
from chalkstep.figures.text import count
from chalkstep.figures.trees import words
from chalkstep.figures.trees.words import node_key

MOST_NODES = 400
MOST_BRANCHES = 60
MOST_LINKED_ROWS = 500
NARROWEST, WIDEST, PAD = 78, 180, 5


def largest_nodes(tree: Tree, most: int, keep: Iterable[int] = ()) -> list[int]:
    """The top of a tree, depth first: splits are opened, fullest first, until `most` nodes show.

    The splits on the way to `keep` are opened whatever that takes.
    """
    kept, needed = set(keep), {0}
    for node in kept:
        while (node := tree.parent.item(node)) >= 0 and node not in needed:
            needed.add(node)
    found, waiting = {0}, [(False, 0, 0)]
    while waiting:
        optional, _, node = heapq.heappop(waiting)
        children = list(tree.children(node))
        if len(children) > MOST_BRANCHES:
            children.sort(key=lambda c: (c not in needed and c not in kept, -tree.n_rows.item(c)))
            del children[MOST_BRANCHES:]
        if not optional or len(found) + len(children) <= most:
            found.update(children)
            for child in children:
                heapq.heappush(waiting, (child not in needed, -tree.n_rows.item(child), child))
    return [node for node in tree.nodes() if node in found]


def value_range(data: Dataset, tree: Tree) -> tuple[float, float]:
    """The numbers at the two ends of the colour ramp. Newton leaves can exceed every residual."""
    values = np.append(data.y, tree.value) if data.task == "regress" else tree.value
    return float(values.min()), float(values.max())


def node_colours(data: Dataset, tree: Tree) -> list[str]:
    """The colour of each node's answer."""
    if codes := words.class_codes(tree):
        return [style.colour(codes[place]) for place in most_likely(tree.value).tolist()]
    return ramp_colours(tree.value, *value_range(data, tree))


class TreePicture:
    """Laid out once, so that nodes stay put while the tree grows or is pruned.

    `sends` holds what a click on a node does, and `keep` the nodes that even a huge tree must
    show. `rows` holds the table's number for each of the tree's training rows, to link them.
    `numbers` names the nodes, if not from 1 in the order of growth.
    """

    def __init__(
        self,
        data: Dataset,
        tree: Tree,
        *,
        sends: Mapping[int, Send] | None = None,
        keep: Iterable[int] = (),
        rows: Ints | None = None,
        numbers: Mapping[int, int] | None = None,
    ) -> None:
        self.data, self.tree, self.sends = data, tree, sends or {}
        self.rows = rows if rows is not None and len(rows) <= MOST_LINKED_ROWS else None
        self.numbers = numbers or {node: place for place, node in enumerate(tree.nodes(), 1)}
        self.drawn = largest_nodes(tree, MOST_NODES, keep)
        children: dict[int, list[int]] = {node: [] for node in self.drawn}
        for node in self.drawn[1:]:
            children[tree.parent.item(node)].append(node)
        self._opened = {node for node, below in children.items() if below}
        self._labels = {0: ""}
        for node in self._opened:
            labels = words.branch_labels(tree, tree.splits.at(node))
            self._labels.update(zip(tree.children(node), labels, strict=True))
        self._contents = {node: words.contents(tree, tree.sums[node]) for node in self.drawn}
        self._colours = node_colours(data, tree)
        self._widths = {node: self._room_needed(node) + GAP for node in self.drawn}
        self._x = diagram.middles(children, self._widths)
        right = max(x + self._widths[node] / 2 for node, x in self._x.items())
        self._extent = right, LEVEL * (int(tree.depth[self.drawn].max()) + 1)
        self._legend = [style.key(code, data.classes[code]) for code in words.class_codes(tree)]
        self._parts: dict[tuple[int, int, int], Part] = {}

    def panel(
        self,
        tree: Tree | None = None,
        focus: int | None = None,
        marked: Iterable[int] = (),
        **more: Any,
    ) -> Diagram:
        """`tree` is this picture's tree with branches cut off. `more` holds a title or a size."""
        tree = tree or self.tree
        nodes = np.array(self.drawn)[tree.depth[self.drawn] >= 0]
        facts = (nodes, tree.splits.n_branches[nodes], tree.stop[nodes])
        parts = []
        for state in zip(*(column.tolist() for column in facts), strict=True):
            if state not in self._parts:
                self._parts[state] = self._part(tree, state[0])
            parts.append(self._parts[state])
        return Diagram(
            parts,
            LEVEL,
            self._extent,
            "" if focus is None else node_key(focus),
            [node_key(node) for node in marked],
            self._legend,
            **more,
        )

    def svg(self, tree: Tree | None = None) -> str:
        heading = f"Predicting {self.data.label}."
        if self._legend:
            heading += f" Counts are {words.class_order(self.data, self.tree)}."
        return diagram.as_svg(self.panel(tree), heading)

    def notes(self) -> list[str]:
        if len(self.drawn) == (whole := int((self.tree.depth >= 0).sum())):
            return []
        return [f"The diagram draws the top {len(self.drawn):,} of {whole:,} nodes."]

    def _room_needed(self, node: int) -> int:
        widths = [
            1.06 * text_width(self._heading(self.tree, node), 13),
            1.06 * text_width(words.answer(self.data, self.tree, self.tree.value[node]) + "?", 13),
            text_width(f"#{self.numbers[node]} {self._contents[node]}", 12),
            text_width(self._labels[node], 13) - 2 * PAD,
        ]
        return min(WIDEST, max(NARROWEST, int(max(widths)) + 2 * PAD + 1))

    def _heading(self, tree: Tree, node: int) -> str:
        if tree.children(node):
            return tree.task.data.names[tree.splits.feature[node]]
        return words.answer(self.data, tree, tree.value[node])

    def _part(self, tree: Tree, node: int) -> Part:
        children, parent = tree.children(node), tree.parent.item(node)
        undecided = not children and tree.reason(node) == Reason.NONE
        foot = "" if children else words.REASONS[tree.reason(node)]
        if children and node not in self._opened:
            foot = "+ " + count(len(self.tree.nodes(node)) - 1, "node")
        heading = self._heading(tree, node) + "?" * undecided
        number, label, contents = f"#{self.numbers[node]}", self._labels[node], self._contents[node]
        impurity = f"{words.measure(tree)} {words.amount(tree.impurity[node])}"
        tip = " · ".join(filter(None, [number, label, heading, contents, impurity, foot]))
        width = self._widths[node] - GAP
        room, base = width - 2 * PAD, LABEL + HEIGHT
        tint = "" if children or undecided else self._colours[node]
        pieces = [
            diagram.box(width, tip, tint, dashed=undecided),
            diagram.words(heading, 0, LABEL + 15, room, 13, "bold"),
            self._bar(tree.sums[node], node, room),
            diagram.words(number, -room / 2, base - 5, room, 11, "soft", "start"),
            diagram.words(
                contents, room / 2, base - 5, room - text_width(number, 12), anchor="end"
            ),
        ]
        if node:
            pieces.append(diagram.joint(self._x[parent] - self._x[node]))
            pieces.append(diagram.words(label, 0, LABEL - 4, width + GAP / 2, 13))
        if foot:
            pieces.append(diagram.words(foot, 0, base + 11, width + GAP, 11, "soft"))
        return Part(
            key=node_key(node),
            parent=node_key(parent) if node else "",
            x=self._x[node],
            y=LEVEL * tree.depth.item(node),
            width=self._widths[node],
            svg="".join(pieces),
            links=[] if self.rows is None else self.rows[self.tree.rows_at(node)[0]].tolist(),
            send=self.sends.get(node),
        )

    def _bar(self, sums: Floats, node: int, room: float) -> str:
        """Each class's share of the node, or one colour for its number."""
        pieces = [(1.0, self._colours[node])]
        if self._legend:
            shares = zip(sums.tolist(), self._legend, strict=True)
            pieces = [(weight / sums.sum(), key.colour) for weight, key in shares if weight]
        bar, left = "", -room / 2
        for share, colour in pieces:
            bar += (
                f'<rect x="{left:.1f}" y="{LABEL + 20}" width="{share * room:.1f}" height="6" '
                f'fill="{colour}"/>'
            )
            left += share * room
        return bar
