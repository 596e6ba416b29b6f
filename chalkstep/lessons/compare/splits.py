"""Whether two trees made the same decision, and what each decided, in words."""

from algorithms.trees.tree import Tree
from chalkstep.figures.text import elide, listing, num
from chalkstep.figures.trees.words import REASONS, question, shortened

RULE = "Two splits are the same if they use one feature and send the same rows down each branch."


def decision(tree: Tree, node: int) -> tuple[int, list[list[int]]] | None:
    """The feature that a node asks about and the rows down each branch, or None for a leaf."""
    if not (split := tree.split(node)):
        return None
    return split.feature, [tree.rows_at(child)[0].tolist() for child in tree.children(node)]


def first_difference(one: Tree, other: Tree) -> tuple[int, int] | None:
    """The first nodes, in the order of growth, at which two trees decide differently."""
    pairs = zip(one.nodes(), other.nodes(), strict=False)
    return next(((a, b) for a, b in pairs if decision(one, a) != decision(other, b)), None)


def decided(tree: Tree, node: int) -> str:
    """Such as "splits on Outlook (4, 5 and 5 rows)"."""
    if not (split := tree.split(node)):
        return f"makes a leaf ({REASONS[tree.reason(node)]})"
    sizes = elide([num(tree.n_rows[child]) for child in tree.children(node)], 5)
    return f"splits on {shortened(question(tree, split), 48)} ({listing(sizes)} rows)"
