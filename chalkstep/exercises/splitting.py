"""What questions on impurity and on trees share: branches worked out as plain text."""

from collections.abc import Iterable

from algorithms.base import Floats
from algorithms.trees.impurity import weighted_impurity
from algorithms.trees.routing import Split
from algorithms.trees.tree import Tree
from chalkstep.figures.panels import Row, Table
from chalkstep.figures.trees import words
from chalkstep.figures.trees.splits import impurity_terms, weighted_terms
from chalkstep.figures.trees.words import amount

NOT_GAIN = "That is the weighted impurity after the split. The gain is how far it has fallen."
SQUARED_SHARES = "That is the sum of the squared shares. Take it from 1."


def splits_worked(tree: Tree, splits: Iterable[tuple[str, Split, Floats, Floats]]) -> Table:
    """Each comes with a name, and with its branches' class counts and impurities."""
    rows = []
    for name, split, counts, each in splits:
        for label, one, value in zip(words.branch_labels(tree, split), counts, each, strict=True):
            branch = f"{label} {words.contents(tree, one)}"
            rows.append(Row([name, branch, impurity_terms(tree, one, value), amount(value)]))
        sizes = counts.sum(axis=1)
        terms, after = weighted_terms(sizes.tolist(), each.tolist()), weighted_impurity(sizes, each)
        rows.append(Row([name, "weighted", terms, amount(float(after))], mark="total"))
    classes, measure = ", ".join(map(str, words.class_codes(tree))), words.measure(tree)
    return Table(["Split", f"Branch [{classes}]", "Working", measure.capitalize()], rows)
