"""What the quiz asks as a tree is grown, followed and pruned."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.trees import tables
from algorithms.trees.c45_rules import C45Rules
from algorithms.trees.cost_pruning import WeakestLink
from algorithms.trees.error_pruning import MARGIN, Weigh, simplest_good_enough
from algorithms.trees.tree import Tree
from chalkstep.figures.text import count, num
from chalkstep.figures.trees import words
from chalkstep.figures.trees.picture import MOST_NODES
from chalkstep.figures.trees.splits import SplitSheet
from chalkstep.figures.trees.words import shortened
from chalkstep.lessons.decision_tree import telling
from chalkstep.lessons.decision_tree.scene import Scene
from chalkstep.lessons.kit.asking import Amount, Ask, Pick

MOST_OPTIONS, MOST_LEAVES, RIVALS = 8, 16, 3
SEARCH = "Nothing: look for a split"
OUTCOMES = {
    "keep": "The subtree stays",
    "leaf": "It becomes a leaf",
    "raise": "The branch is raised",
}


def _pick(prompt: str, options: Sequence[str], right: Sequence[str]) -> Ask | None:
    """Nothing, if there is no wrong option, or if two read alike."""
    fair = 0 < len(right) < len(options) == len(set(options)) <= MOST_OPTIONS
    return Ask(prompt, Pick(options, right)) if fair else None


def what_stops(scene: Scene, node: int) -> Ask | None:
    tree, checks = scene.tree, telling.checks(scene.tree, node)
    stops = [check for check, _, met in checks if met]
    if bool(stops) == telling.was_searched(tree, node):
        return None
    size, fewest = telling.size_and_fewest(tree, node)
    return _pick(
        f"Next is {scene.name(node)}, of size {num(size, 2)} and at depth {tree.depth[node]}. A split "
        f"needs {num(fewest)} rows, and a depth below {tree.task.rules.max_depth}. What stops it here?",
        [*(check for check, _, _ in checks), SEARCH],
        stops or [SEARCH],
    )


def which_split(scene: Scene, sheet: SplitSheet) -> Ask | None:
    """Among the features in view."""
    tree, best, seen = sheet.tree, sheet.table.best, scene.features_in_view()
    if not (best and best.working and best.feature in seen):
        return None
    offers = [
        (c, c.working.split) for c in sheet.table.candidates if c.working and c.feature in seen
    ]
    splits = [split for _, split in offers]
    winners = [best.working.split, *(split for c, split in offers if c.verdict == "tied")]
    rules = tree.task.rules
    if len(splits) == 1 and not splits[0].groups and not rules.uses_ratio:
        cuts = tables.thresholds(tree, sheet.node, best.feature, splits[0].missing)
        worse = cuts.threshold[cuts.gain < 0.8 * best.working.gain]
        rivals = [replace(splits[0], threshold=at) for at in _spread(worse.tolist())]
        splits = sorted([*splits, *rivals], key=lambda split: split.threshold)
    merit = "has the highest gain ratio" if rules.uses_ratio else "gains most"
    if isinstance(rules, C45Rules):
        merit = "will C4.5 choose"
    elif rules.min_samples_leaf > 1:
        merit += ", of those that leave enough rows in each branch,"
    return _pick(
        f"Which test {merit} at {scene.name(sheet.node)}?",
        [words.question(tree, split) for split in splits],
        [words.question(tree, split) for split in winners],
    )


def training_errors(scene: Scene, wrong: int) -> Ask | None:
    """Only if the counts in the diagram's leaves add up to it."""
    tree, leaves = scene.tree, scene.tree.leaves()
    plain = (
        words.class_codes(tree) and (tree.row_weights == 1).all() and not tree.task.data.any_gaps
    )
    if not plain or len(leaves) > MOST_LEAVES:
        return None
    prompt = "Every node is decided. From the leaves' counts, how many training rows does the tree get wrong?"
    return Ask(prompt, Amount(wrong, slack=0))


def which_branch(scene: Scene, node: int, feature: str, cell: str, goes: str) -> Ask | None:
    if not (split := scene.tree.split(node)) or cell == "missing":
        return None
    options = words.branch_labels(scene.tree, split)
    return _pick(
        f"The row's {shortened(feature, 40)} is {shortened(cell, 40)}. Which branch will it take "
        f"at {scene.name(node)}?",
        [shortened(option, 40) for option in options],
        [shortened(goes, 40)] * (goes in options),
    )


def how_sure(scene: Scene, node: int) -> Ask | None:
    """For a row that ends at this node alone."""
    tree = scene.tree
    sums = tree.sums[node]
    if not (words.class_codes(tree) and sums.any()) or (sums % 1).any():
        return None
    name = shortened(words.answer(scene.data, tree, tree.value[node]), 40)
    return Ask(
        f"What probability does the tree give to {name}?", Amount(tree.value[node].max().item())
    )


def leaves_next(tree: Tree, deeper: Tree) -> Ask | None:
    if tree.task.rules.multiway or len(tree.leaves()) > MOST_LEAVES:
        return None
    prompt = "One level more: each leaf that the depth limit stopped is split. How many leaves will there be?"
    return Ask(prompt, Amount(len(deeper.leaves()), slack=0))


def which_link(scene: Scene, link: WeakestLink) -> Ask | None:
    """The rivals are clearly stronger, so that the diagram's counts are enough to tell."""
    if len(nodes := link.before.nodes()) > MOST_NODES:
        return None
    stronger = [node for node in nodes if 1.5 * link.alpha + 1e-12 < link.alphas[node] < np.inf]
    offered = {link.node, *_spread(stronger)}
    if not words.class_codes(link.before):  # The diagram has no variances.
        return None

    def option(node: int) -> str:
        """With its counts, as a deep node may be scrolled out of view."""
        tree = link.before
        leaves = count(
            sum(not tree.children(under) for under in tree.nodes(node)), "leaf", "leaves"
        )
        return f"{scene.name(node)}: {words.contents(tree, tree.sums[node])} in {leaves}"

    return _pick(
        "Which of these lowers impurity least for each leaf that it adds, and so is cut first?",
        [option(node) for node in nodes if node in offered],
        [option(link.node)],
    )


def which_outcome(scene: Scene, step: Weigh) -> Ask | None:
    errors = step.as_subtree, step.as_leaf, step.as_branch
    if simplest_good_enough(*(round(each, 3) for each in errors)) != step.outcome:
        return None
    subtree, leaf, branch = map(num, errors)
    return _pick(
        f"Expected errors at {scene.name(step.node)}: subtree {subtree}, its largest branch {branch}, "
        f"one leaf {leaf}. The simplest within {MARGIN} of the rest wins. Which?",
        list(OUTCOMES.values()),
        [OUTCOMES[step.outcome]],
    )


def new_leaf(scene: Scene, tree: Tree, node: int) -> Ask | None:
    sums, names = tree.sums[node], [scene.data.classes[code] for code in words.class_codes(tree)]
    if not names or tree.children(node):
        return None
    right = [name for name, n in zip(names, sums, strict=True) if n > sums.max() - 0.01]
    first = words.answer(scene.data, tree, tree.value[node])
    right.sort(key=lambda name: name != first)
    return _pick(f"What will {scene.name(node)} predict, once it is a leaf?", names, right)


def _spread[T](items: Sequence[T]) -> list[T]:
    """A few of them, from all along the list."""
    places = ((np.arange(RIVALS) + 0.5) * len(items) / RIVALS).astype(int)
    return [items[i] for i in np.unique(places)] if items else []
