"""One XGBoost tree: the gain at each node as it grows, then the splits that gamma cuts off."""

import numpy as np

from algorithms.trees.rules import Reason
from algorithms.trees.tables import Working, thresholds
from algorithms.trees.tree import Tree
from algorithms.trees.xgboost_rules import before_pruning, prune_by_gamma, similarity
from chalkstep.data.dataset import Dataset
from chalkstep.figures.panels import Row, Table
from chalkstep.figures.text import count, num
from chalkstep.figures.trees.words import amount, node_key, question
from chalkstep.lessons.ensembles.arithmetic import Code
from chalkstep.lessons.ensembles.boosted import class_setting, column_of
from chalkstep.lessons.ensembles.member import BoostedMember, tree_setting
from chalkstep.lessons.ensembles.scripts import EACH_NODE, script
from chalkstep.lessons.kit.asking import Ask, Pick
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.xgboost.model import (
    NEEDS,
    ROUNDS,
    SETTINGS,
    Gradients,
    fitted,
    gain_formula,
    gain_question,
    penalties,
)

HALF = "As in the library, gain leaves out the paper's factor of ½."
MOST_OPTIONS = 8


class _Member(BoostedMember):
    def __init__(self, sums: Gradients, gamma: float) -> None:
        super().__init__(sums)
        self.gamma, self.pruned = gamma, self.step.new_trees[sums.column]
        self.splits = [node for node in self.tree.nodes() if self.tree.children(node)]
        self.cut = [node for node in self.splits[::-1] if self.pruned.reason(node) == Reason.PRUNED]

    def split_code(self) -> Code:
        return [similarity]

    def split_formula(self, work: Working) -> str:
        return gain_formula(self.tree, work.sums, work.gain)

    def split_question(self, number: int, work: Working) -> Ask | None:
        return gain_question(f"Node {number}'s split", self.tree, work.sums, work.gain)

    def remark(self, node: int) -> str:
        tree, least = self.tree, num(penalties(self.tree).min_child_weight)
        if tree.reason(node) == Reason.SMALL_BRANCH:
            light = (
                f"Every cut would leave a branch whose H is under {least}, the least child weight."
            )
            return f"{light} {super().remark(node)}"
        if not (split := tree.split(node)):
            return super().remark(node)
        allowed = thresholds(tree, node, split.feature, split.missing).allowed
        if allowed.all():
            return ""
        return (
            f"Of that feature's {len(allowed):,} cuts, the least child weight refuses "
            f"{int((~allowed).sum()):,}, for leaving a branch whose H is under {least}."
        )

    def cutting(self, done: int) -> Frame:
        """The tree once this many splits have been cut. One more than all of them is the end."""
        tree = self.tree.with_leaves(np.array(self.cut[:done], np.intp), Reason.PRUNED)
        gamma, node = num(self.gamma), self.cut[done - 1] if done <= len(self.cut) else None
        if node is None:
            spared = sum(self.tree.gain[n] < self.gamma for n in self.splits) - len(self.cut)
            caption = (
                f"γ = {gamma} cut {len(self.cut)} of {count(len(self.splits), 'split')}, so "
                f"{self.name.replace('Tree', 'tree', 1)} ends with "
                f"{count(len(tree.leaves()), 'leaf', 'leaves')}."
            )
            caption += f" It spared {count(spared, 'weak split')} with a better one below." * bool(
                spared
            )
            worked, move = (
                rf"\text{{a lowest split is cut if gain}} < \gamma = {gamma}",
                "Finish the tree",
            )
        else:
            number, gain = self.picture.numbers[node], amount(self.tree.gain[node])
            caption = (
                f"Pruning works up from the leaves. Node {number} gains {gain}, less than γ = {gamma}, "
                "and has no split left below it, so it becomes a leaf."
            )
            worked = rf"\text{{gain}} = {gain} < \gamma = {gamma}, \quad {self.leaf_formula(node)}"
            move = f"Cut node {number}"
        view = self.view(tree, node, worked, self._verdicts(tree, node))
        ask = self._next_cut(done - 1) if done > 1 else None  # Only then are the gains in view.
        return Frame(caption, view, move=move, code=[prune_by_gamma], label="pruning", ask=ask)

    def _next_cut(self, done: int) -> Ask | None:
        """Any weak split with only leaves below it is right, in whatever order the page cuts them."""
        left = [node for node in self.splits if node not in self.cut[:done]]
        ready = [node for node in self.cut[done:] if not set(self.tree.children(node)) & set(left)]
        names = {node: f"node {self.picture.numbers[node]}" for node in left}
        if not 0 < len(left) <= MOST_OPTIONS:
            return None
        pick = Pick([*names.values(), "none"], [names[node] for node in ready] or ["none"])
        return Ask(f"Which split can γ = {num(self.gamma)} cut next?", pick)

    def _verdicts(self, so_far: Tree, current: int | None) -> Table:
        """Pruning works up the table, so the splits above `current` have no verdict yet."""
        tree, lines = self.tree, []
        reached = 0 if current is None else self.splits.index(current)
        for place, node in enumerate(self.splits):
            weak, gone = tree.gain[node] < self.gamma, so_far.reason(node) == Reason.PRUNED
            fate = "kept, for a split below it" if weak and node not in self.cut else "kept"
            fate = "cut" if gone else "" if place < reached else fate
            figures = amount(tree.gain[node]), amount(tree.gain[node] - self.gamma)
            lines.append(
                Row(
                    [
                        str(self.picture.numbers[node]),
                        question(tree, tree.splits.at(node)),
                        *figures,
                        fate,
                    ],
                    mark="best" if node == current else "faint" * gone,
                    links=[node_key(node)],
                )
            )
        return Table(["Node", "Split", "Gain", "Gain − γ", ""], lines)


def play(data: Dataset, values: Values) -> Run[int]:
    sums = Gradients(fitted(data, values, values["tree"]), column_of(data, values))
    member = _Member(sums, values["gamma"])
    grown = len(member.nodes)
    pruning = len(member.cut) + 1 if member.gamma and member.splits else 0
    return Run(
        range(grown + pruning),
        lambda i: member.frame(member.nodes[i]) if i < grown else member.cutting(i - grown + 1),
        notes=[
            *member.notes(),
            "A node's similarity is G² / (H + λ), after α is taken off the size of G.",
            HALF,
        ],
        script=lambda: script(
            sums.boosted.model,
            f"pruned = model.fit(X, y).trees_[-1][{sums.column}]",
            "tree = before_pruning(pruned)",
            EACH_NODE,
            'print("Leaves after pruning:", len(pruned.leaves()))',
            uses=(before_pruning,),
        ),
    )


TIMELINE = Timeline(
    "tree",
    "Inside a tree",
    NEEDS,
    lambda data: [tree_setting(int(ROUNDS.high)), *SETTINGS, *class_setting(data)],
    play,
)
