"""A tree's growth, told a node at a time in the textbook's order. Tables are made only if read."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.base import Floats, Ints, Step
from algorithms.trees.rules import Reason
from algorithms.trees.tables import SplitTable, split_table
from algorithms.trees.tree import Tree

AFTER_A_SEARCH = {Reason.NONE, Reason.NO_FEATURE, Reason.SMALL_BRANCH, Reason.NO_GAIN}


@dataclass(frozen=True, eq=False)
class AtNode(Step):
    """`tree` is the whole tree, before pruning; `so_far()` is the part that exists by now."""

    tree: Tree
    node: int

    @property
    def rows(self) -> Ints:
        return self.tree.rows_at(self.node)[0]

    @property
    def weights(self) -> Floats:
        return self.tree.rows_at(self.node)[1]

    def table(self) -> SplitTable:
        return split_table(self.tree, self.node)

    def so_far(self) -> Tree:
        """Nodes that are still to be decided are leaves whose reason is NONE."""
        order = self.tree.nodes()
        decided = order.index(self.node) + isinstance(self, Divide | Stop)
        return self.tree.with_leaves(np.array(order[decided:], np.intp), Reason.NONE)


class Look(AtNode):
    """It is this node's turn."""


class Score(AtNode):
    """Each feature's best split was found."""


class Divide(AtNode):
    """The node took the winning split, `tree.split(node)`."""


class Stop(AtNode):
    """The node became a leaf."""

    @property
    def reason(self) -> Reason:
        return self.tree.reason(self.node)


@dataclass(frozen=True, eq=False)
class Done(Step):
    """The fitted tree, after any pruning."""

    tree: Tree


def growth(tree: Tree) -> Iterator[AtNode]:
    """Look, score, and divide or stop, for each node. A member of an ensemble can be told too."""
    for node in tree.nodes():
        yield Look(tree, node)
        if tree.stop.item(node) in AFTER_A_SEARCH:
            yield Score(tree, node)
        yield Divide(tree, node) if tree.children(node) else Stop(tree, node)
