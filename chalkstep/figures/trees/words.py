"""A tree's tests, counts and answers in words."""

import math
from collections.abc import Sequence
from typing import cast

from algorithms.base import Floats
from algorithms.trees.criteria import Classes
from algorithms.trees.impurity import entropy
from algorithms.trees.model import most_likely
from algorithms.trees.routing import Split
from algorithms.trees.rules import Reason
from algorithms.trees.tree import Tree
from algorithms.trees.xgboost_rules import SecondOrder
from chalkstep.data.dataset import Dataset
from chalkstep.figures.text import count, elide, exact, fixed, num

REASONS = {
    Reason.NONE: "",
    Reason.PURE: "pure",
    Reason.MAX_DEPTH: "depth limit",
    Reason.FEW_ROWS: "too few rows",
    Reason.NO_FEATURE: "no feature left",
    Reason.SMALL_BRANCH: "branch too small",
    Reason.NO_GAIN: "too little gain",
    Reason.EMPTY: "no rows",
    Reason.PRUNED: "pruned",
}
ROUNDING_NOTE = "Only the display is rounded, so a last digit may differ from yours."


def node_key(node: int) -> str:
    """The link key that a node has in every panel."""
    return f"node{node}"


def amount(value: float) -> str:
    """An impurity or a gain: three decimals, or more if it is small."""
    return num(value) if 1e-12 < abs(value) < 0.01 or abs(value) >= 1e12 else fixed(value)


def measure(tree: Tree) -> str:
    """What its splits are judged by: entropy, Gini, variance or similarity."""
    criterion = tree.task.criterion
    if isinstance(criterion, Classes):
        return "entropy" if criterion.measure is entropy else "Gini"
    return "similarity" if isinstance(criterion, SecondOrder) else "variance"


def class_codes(tree: Tree) -> Sequence[int]:
    """The places in `data.classes` of the classes that it met. Empty if it predicts a number."""
    criterion = tree.task.criterion
    return cast(Sequence[int], criterion.labels) if isinstance(criterion, Classes) else ()


def class_order(data: Dataset, tree: Tree, most: int | None = None) -> str:
    """The names are cut short at `most` characters in all."""
    names = ", ".join(elide([data.classes[code] for code in class_codes(tree)], 6))
    return f"[{shortened(names, most or len(names))}]"


def answer(data: Dataset, tree: Tree, value: Floats) -> str:
    """What a node with this value predicts."""
    codes = class_codes(tree)
    return data.classes[codes[int(most_likely(value))]] if codes else num(float(value))


def contents(tree: Tree, sums: Floats) -> str:
    """Class counts, such as "[5, 9]"; or the rows; or for gradients, G and H."""
    if class_codes(tree):
        return f"[{', '.join(num(weight, 2) for weight in sums.tolist())}]"
    if measure(tree) == "similarity":
        return f"G {num(sums[1], 2)}, H {num(sums[0], 2)}"
    return count(round(sums[0]), "row")


def branch_labels(tree: Tree, split: Split) -> list[str]:
    """What leads down each branch, such as "≤ 2.5" or "Rain, Sunny"."""
    features = tree.task.data
    if split.groups:
        names = features.categories[split.feature]
        labels = [", ".join(str(names[code]) for code in group) for group in split.groups]
    elif math.isinf(split.threshold):
        labels = ["known", ""] if split.threshold > 0 else ["", "known"]
    else:
        signs = "<≥" if tree.task.rules.strict else "≤>"
        labels = [f"{sign} {exact(split.threshold)}" for sign in signs]
    if features.has_gaps[split.feature] and split.missing >= 0:
        known = labels[split.missing]
        labels[split.missing] = f"{known} or missing" if known else "missing"
    return labels


def conditions(tree: Tree, split: Split) -> list[str]:
    """The same with the feature's name, such as "Outlook = Sunny"."""
    name, labels = tree.task.data.names[split.feature], branch_labels(tree, split)
    if split.groups:
        return [
            f"{name} in {{{label}}}" if len(group) > 1 else f"{name} = {label}"
            for group, label in zip(split.groups, labels, strict=True)
        ]
    return [f"{name} {'is ' * math.isinf(split.threshold)}{label}" for label in labels]


def question(tree: Tree, split: Split) -> str:
    """A split in a few words: its first condition, or the feature if each category has a branch."""
    if split.groups and tree.task.rules.multiway:
        return tree.task.data.names[split.feature]
    return shortened(conditions(tree, split)[0], 48)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def rules_text(data: Dataset, tree: Tree) -> str:
    """An if-then rule for each leaf."""
    lines, tests = [], {0: ""}
    for node in tree.nodes():
        so_far = tests.pop(node)
        if split := tree.split(node):
            for child, test in zip(tree.children(node), conditions(tree, split), strict=True):
                test = f"({test})" if test.endswith(" or missing") else test
                tests[child] = f"{so_far} AND {test}" if so_far else test
        else:
            result = f"{data.label} = {answer(data, tree, tree.value[node])}"
            rule = f"IF {so_far} THEN {result}" if so_far else f"ALWAYS {result}"
            lines.append(f"{rule}  # {contents(tree, tree.sums[node])}")
    heading = [f"# Counts are {class_order(data, tree)}."] if class_codes(tree) else []
    return "\n".join([*heading, *lines, ""])
