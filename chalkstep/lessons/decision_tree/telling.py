"""The captions, formulas and checks for each step of a tree's growth."""

from collections.abc import Callable
from typing import Any

from algorithms.trees import impurity
from algorithms.trees.c45_rules import C45Rules, average_gain, cut_penalty, eligible_gain_ratio
from algorithms.trees.rules import Reason
from algorithms.trees.search import choose_splits
from algorithms.trees.steps import AFTER_A_SEARCH, AtNode, Divide, Look, Score
from algorithms.trees.tables import Working
from algorithms.trees.tree import Tree
from chalkstep.figures.panels import Formula, Row, Table, formula
from chalkstep.figures.text import count, elide, listing, num
from chalkstep.figures.trees import formulas, words
from chalkstep.figures.trees.splits import SplitSheet
from chalkstep.figures.trees.words import amount, shortened
from chalkstep.lessons.decision_tree.scene import Scene

_MEASURES: dict[str, Callable[..., Any]] = {
    "entropy": impurity.entropy,
    "Gini": impurity.gini,
    "variance": impurity.variance,
}
_WHY = {
    Reason.PURE: "is pure",
    Reason.MAX_DEPTH: "is at the greatest depth allowed",
    Reason.FEW_ROWS: "has too few rows to split",
    Reason.NO_FEATURE: "has no feature left on which its rows differ",
    Reason.SMALL_BRANCH: "has no split that leaves enough rows in its branches",
    Reason.NO_GAIN: "has no split that gains enough",
    Reason.EMPTY: "has no rows",
}


def was_searched(tree: Tree, node: int) -> bool:
    return tree.reason(node) in AFTER_A_SEARCH


def code(step: AtNode) -> list[Callable[..., Any]]:
    rules = step.tree.task.rules
    if isinstance(step, Look):
        return [_MEASURES[words.measure(step.tree)]]
    if isinstance(step, Score) and isinstance(rules, C45Rules):
        return [cut_penalty, average_gain, eligible_gain_ratio]
    if isinstance(step, Score):
        if rules.uses_ratio:
            return [impurity.gain, impurity.split_information, impurity.gain_ratio]
        return [impurity.weighted_impurity, impurity.gain]
    if isinstance(step, Divide):
        return [choose_splits]
    return [
        type(rules).worthwhile if was_searched(step.tree, step.node) else type(rules).stop_early
    ]


def holding(scene: Scene, tree: Tree, node: int) -> str:
    """Such as "5 No and 9 Yes", or "14 rows with mean 3.2"."""
    if not tree.n_rows[node]:
        return "no rows"
    if not (codes := words.class_codes(tree)):
        return f"{count(tree.n_rows.item(node), 'row')} with mean {num(tree.value[node])}"
    each = [
        f"{num(weight, 2)} {_of(scene.data.classes[code])}"
        for code, weight in zip(codes, tree.sums[node].tolist(), strict=True)
        if weight
    ]
    return listing(each) if len(each) <= 4 else f"{tree.n_rows[node]:,} rows of {len(each)} classes"


def _of(name: str) -> str:
    """A class's name, fit to follow a count."""
    return shortened(name, 30) if name[:1].isalpha() else f"of class {shortened(name, 30)}"


def look(scene: Scene, node: int) -> str:
    tree, name = scene.tree, scene.name(node).capitalize()
    place = ", the root,"
    if node:
        above = tree.parent.item(node)
        tests = words.conditions(tree, tree.splits.at(above))
        place = f", where {shortened(tests[tree.children(above).index(node)], 60)},"
    return (
        f"{name}{place} holds {holding(scene, tree, node)}. "
        f"Its {words.measure(tree)} is {amount(tree.impurity[node])}: should it be split?"
    )


def _least_gain(tree: Tree) -> float:
    return tree.task.rules.min_saving / tree.weight.item(0)


def _too_little(sheet: SplitSheet) -> Working | None:
    """The split with most gain, if the least gain is what keeps the node from being split."""
    if sheet.table.best or not _least_gain(sheet.tree):
        return None
    refused = [c.working for c in sheet.table.candidates if c.working and c.verdict == "no_gain"]
    return max(refused, key=lambda work: work.gain, default=None)


def score(sheet: SplitSheet) -> str:
    tree, table = sheet.tree, sheet.table
    best = table.best
    if work := _too_little(sheet):
        return (
            f"No split gains more than {amount(work.gain)}. Times this node's share of the rows, "
            f"that falls short of the least gain, {num(_least_gain(tree))}."
        )
    if not (best and best.working):
        return "Each feature was tried, and none offers a split that the rules allow and that gains enough."
    test, merit = words.question(tree, best.working.split), f"gain, {amount(best.working.gain)}"
    if tree.task.rules.uses_ratio:
        merit = f"gain ratio, {amount(best.gain_ratio)}"
    if table.average_gain is not None:
        merit += f", among those with at least the average gain, {amount(table.average_gain)}"
        merit += " (after penalties)" * any(c.penalty for c in table.candidates)
    tied = [
        shortened(tree.task.data.names[c.feature], 24)
        for c in table.candidates
        if c.verdict == "tied"
    ]
    tie = f" It ties with {listing(elide(tied, 3))}, and the earlier column wins." if tied else ""
    return f"Each feature offers its best test, and {test} has the highest {merit}.{tie}"


def divide(scene: Scene, sheet: SplitSheet) -> str:
    tree, node = sheet.tree, sheet.node
    sizes = [num(weight, 2) for weight in tree.weight[tree.children(node)].tolist()]
    gain = amount(tree.gain[node])
    if tree.gain[node] < 1e-12 * tree.impurity[node]:
        gain = "0, since later splits may still gain"
    return (
        f"Split {scene.name(node)} on {words.question(tree, tree.splits.at(node))}, for a gain of "
        f"{gain}. Its {len(sizes):,} branches get {listing(elide(sizes, 6))} rows, and each is now "
        "grown in the same way."
    )


def stop(scene: Scene, node: int) -> str:
    tree = scene.tree
    answer, sums = shortened(words.answer(scene.data, tree, tree.value[node]), 40), tree.sums[node]
    if not words.class_codes(tree):
        basis = f"the mean of its {count(tree.n_rows.item(node), 'row')}"
    elif not tree.n_rows[node]:
        basis = "as its parent would"
    else:
        tie = (sums >= sums.max() - 1e-9).sum() > 1
        basis = f"with {num(sums.max(), 2)} of {num(sums.sum(), 2)}"
        basis += ": a tie, which goes to the first class" * int(tie)
    name = scene.name(node).capitalize()
    return f"{name} {_WHY[tree.reason(node)]}, so it becomes a leaf. It predicts {answer}, {basis}."


def size_and_fewest(tree: Tree, node: int) -> tuple[float, float]:
    """The node's rows, and how many a split needs. C4.5 counts them by weight."""
    if isinstance(rules := tree.task.rules, C45Rules):
        return tree.weight.item(node), 2 * rules.min_weight
    return tree.n_rows.item(node), rules.min_samples_split


def checks(tree: Tree, node: int) -> list[tuple[str, str, bool]]:
    """The reasons to stop that need no search, each with the facts and whether it holds."""
    rules, (size, fewest) = tree.task.rules, size_and_fewest(tree, node)
    reason, depth = tree.reason(node), tree.depth[node]
    mixed = f"{words.contents(tree, tree.sums[node])}: {words.measure(tree)} {amount(tree.impurity[node])}"
    return [
        ("It is pure", mixed, reason == Reason.PURE),
        (
            "It has too few rows",
            f"{num(size, 2)}, and a split needs {num(fewest)}",
            size < fewest - 1e-6,
        ),
        (
            "It is too deep",
            f"depth {depth}, and the limit is {rules.max_depth}",
            depth == rules.max_depth,
        ),
    ]


def checklist(scene: Scene, node: int) -> Table:
    rows = [
        Row([check, facts, "yes" if stops else "no"], mark="best" if stops else "")
        for check, facts, stops in checks(scene.tree, node)
    ]
    return Table(["Stop if", "Here", "Stop?"], rows, title=f"Checks at {scene.name(node)}")


def node_formula(tree: Tree, node: int) -> Formula:
    value, name = tree.impurity[node], words.measure(tree)
    if not tree.n_rows[node]:
        return formula(r"\text{no rows, so it adds nothing to any sum}")
    if name == "variance":
        squares = formulas.fraction(value * tree.weight[node], tree.weight[node])
        return formula(
            rf"\text{{variance}} = \frac{{\sum (y - \bar{{y}})^2}}{{n}} = {squares} = {amount(value)}"
        )
    return formula(formulas.impurity_latex(name, tree.sums[node].tolist(), value))


def gain_formula(sheet: SplitSheet) -> Formula:
    """The winner's working."""
    tree, best = sheet.tree, sheet.table.best
    if work := _too_little(sheet):
        weight, whole = tree.weight[sheet.node], tree.weight[0]
        scaled = rf"{formulas.fraction(weight, whole)} \cdot {amount(work.gain)}"
        return formula(
            formulas.gain_latex(work.before, work.after, work.gain),
            rf"\text{{share}} \cdot \text{{gain}} = {scaled} = {amount(work.gain * weight / whole)}"
            rf" < {num(_least_gain(tree))}",
        )
    if not (best and (work := best.working)):
        return node_formula(tree, sheet.node)
    gain = formulas.gain_latex(work.before, work.after, work.gain, work.known)
    if tree.task.rules.uses_ratio:
        ratio = work.gain, work.split_information, best.gain_ratio, best.penalty
        return formula(gain, formulas.ratio_latex(*ratio))
    sizes, impurities = work.sizes.tolist(), work.impurities.tolist()
    return formula(formulas.weighted_latex(sizes, impurities, work.after), gain)
