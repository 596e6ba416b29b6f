"""Pruning a grown tree: CART's weakest links, or C4.5's estimates of errors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from algorithms.trees import error_pruning
from algorithms.trees.cost_pruning import WeakestLink, effective_alpha, node_costs, weakest_links
from algorithms.trees.error_pruning import MARGIN, Collapse, Weigh
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures.charts import counting_axis
from chalkstep.figures.panels import Across, Formula, Row, Table, formula
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.scores import error_curves, error_formula, error_table, error_words
from chalkstep.figures.text import count, num
from chalkstep.figures.trees import words
from chalkstep.figures.trees.picture import largest_nodes
from chalkstep.figures.trees.words import node_key
from chalkstep.lessons.decision_tree import model, quiz
from chalkstep.lessons.decision_tree.scene import Scene, stage
from chalkstep.lessons.judging.reporting import error_lines
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Setting, Values

Cut = WeakestLink | Collapse | Weigh
EVERY_CUT_BELOW = 30  # Leaves. A larger tree is shown each time it has shrunk by a fifth.
MOST_WEIGHED = 81  # Nodes, from the top.


@dataclass(frozen=True)
class Moment:
    """`cut` is about to be made or, if `made`, just was. Without one, this is an end of the run."""

    tree: Tree
    cut: Cut | None = None
    made: bool = False
    number: int = 0


class Account(NamedTuple):
    finding: str
    table: Table
    working: Formula
    code: list[Callable[..., Any]]


def settings(data: Dataset) -> list[Setting]:
    return model.settings_for(data, [model.CONFIDENCE, *model.LIMITS], ["cart", "id3", "c45"])


def play(data: Dataset, values: Values) -> Run[Moment]:
    c45 = values.get("method") == "c45"
    moments = list((_by_errors if c45 else _by_cost)(data, values))
    whole, keep = moments[0].tree, {m.cut.node for m in moments if m.cut}
    sends = {m.cut.node: {"step": str(i)} for i, m in enumerate(moments) if m.cut and not m.made}
    first = Scene(data, values, whole, sends=sends, keep=keep)

    @cache
    def scene_of(tree: Tree) -> Scene:
        return first.suited_to(tree, [m.cut.node for m in moments if m.cut and m.tree is tree])

    trees = list(dict.fromkeys(moment.tree for moment in moments))
    answers = {tree: first.answers(tree) for tree in watched(trees, len(trees))}
    numbers = {moment.number for moment in moments}
    sizes = [len(tree.leaves()) for tree in trees]
    leaves_axis = counting_axis("leaves", 1, sizes[0])
    curves = error_curves(data, sizes, np.array(list(answers.values())), leaves_axis)

    def frame(moment: Moment) -> Frame:
        tree, cut, scene = moment.tree, moment.cut, scene_of(moment.tree)
        n_leaves, predicted = len(tree.leaves()), answers[tree]
        size = count(n_leaves, "leaf", "leaves")
        state = f"has {size}, and {error_words(data, predicted)}."
        table, working = error_table(data, predicted), error_formula(data, predicted)
        if cut:
            caption, weighed, sums, code = _account(first, cut, values)
            move = "Weigh the next split" if c45 else "Find the weakest link"
            if moment.made:
                raised = isinstance(cut, Weigh) and cut.outcome == "raise"
                became = "gives way to its largest branch" if raised else "becomes a leaf"
                caption = f"{first.name(cut.node).capitalize()} {became}. The tree now {state}"
                move = "Raise the branch" if raised else "Cut it"
            else:
                table, working = weighed, sums
        else:
            caption = (
                f"Pruning is over. The tree {state}"
                if moment.made
                else f"Unpruned, the tree {state}"
            )
            move, code = "Finish", [error_pruning.collapse if c45 else node_costs]
        focus = cut.node if cut else None
        curve = [replace(curves, cursor=n_leaves, size=1)] * (len(trees) > 1)
        below = tree.nodes(cut.node)[1:] if cut and not moment.made else []
        return Frame(
            caption,
            stage(
                scene.rows_panel(tree, focus),
                working,
                scene.picture.panel(tree, focus, below[:200]),
                Across([replace(table, size=1), *curve]),
            ),
            move=move,
            code=code,
            label=size,
            downloads=scene.downloads_if_small(tree),
            ask=ask(moment),
        )

    def ask(moment: Moment) -> Ask | None:
        if not (cut := moment.cut):
            return None
        if moment.made:
            return quiz.new_leaf(first, moment.tree, cut.node)
        if isinstance(cut, Weigh):
            return quiz.which_outcome(first, cut)
        follows = moment.number - 1 in numbers  # Or else the tree on screen is an earlier one.
        return quiz.which_link(first, cut) if isinstance(cut, WeakestLink) and follows else None

    def script() -> Script:
        if c45:
            lines = """for step in model.steps(X, y):
    if isinstance(step, Weigh):
        print(f"Subtree {step.as_subtree:.3f}, leaf {step.as_leaf:.3f}: {step.outcome}")
print("Leaves:", model.get_n_leaves())"""
            return model.script_for(data, values, f"{lines}\n{error_lines(data)}", Weigh)
        lines = f"""for link in weakest_links(model.fit(X, y).tree_):
    model.tree_ = link.tree
    print(f"alpha {{link.alpha:.4f}}: {{model.get_n_leaves()}} leaves")
{error_lines(data, indent=True)}"""
        return model.script_for(data, values, lines, weakest_links)

    notes = first.notes()
    shown, total = sum(bool(m.cut) and not m.made for m in moments), moments[-1].number
    if shown < total:
        notes.insert(0, f"The steps show {shown} of the {total:,} decisions.")
    if not c45:
        notes.insert(
            0,
            "R is impurity × share of the rows. Of equal links, the one nearest the root goes first.",
        )
    return Run(moments, frame, notes=notes, script=script)


def _by_cost(data: Dataset, values: Values) -> Iterator[Moment]:
    tree = model.grown(data, values)
    yield Moment(tree)
    leaves = shown = len(tree.leaves())
    for number, link in enumerate(watched(weakest_links(tree), leaves // 2), 1):
        leaves -= link.n_leaves - 1
        if number == 1 or leaves < max(EVERY_CUT_BELOW, 0.8 * shown):
            shown = leaves
            yield Moment(link.before, link, False, number)
            yield Moment(link.tree, link, True, number)


def _by_errors(data: Dataset, values: Values) -> Iterator[Moment]:
    steps: Iterator[Any] = model.steps_of(data, values)
    tree, number = next(steps).tree, 0
    yield Moment(tree)
    told = set(largest_nodes(tree, MOST_WEIGHED))
    for step in watched(steps, 3 * len(tree.n_rows)):
        tree = step.tree
        if isinstance(step, Collapse | Weigh):
            number += 1
            if step.node in told:
                yield Moment(step.before, step, False, number)
                if tree is not step.before:
                    yield Moment(tree, step, True, number)
    yield Moment(tree, None, True, number)


def _account(scene: Scene, cut: Cut, values: Values) -> Account:
    if isinstance(cut, WeakestLink):
        return _weakest_link(scene, cut)
    if isinstance(cut, Weigh):
        return _weighing(scene, cut, values["confidence"])
    as_leaf, as_subtree = num(cut.errors_as_leaf, 2), num(cut.errors_of_subtree, 2)
    sign = "=" if as_leaf == as_subtree else r"\approx"
    return Account(
        f"The splits from {scene.name(cut.node)} down correct no training error, so they go at once.",
        Table(
            ["Option", "Training errors"],
            [Row(["Keep the subtree", as_subtree]), Row(["One leaf", as_leaf], mark="best")],
        ),
        formula(rf"\text{{errors saved}} = {as_leaf} - {as_subtree} {sign} 0"),
        [error_pruning.training_errors, error_pruning.collapse],
    )


def _weakest_link(scene: Scene, link: WeakestLink) -> Account:
    tree, costs = link.before, node_costs(link.before)
    others = [n for n in np.argsort(link.alphas, kind="stable")[:6].tolist() if n != link.node]
    rows: list[Row] = []
    for node in [link.node, *(n for n in others if np.isfinite(link.alphas[n]))]:
        leaves = [below for below in tree.nodes(node) if not tree.children(below)]
        figures = [num(costs[node], 4), num(costs[leaves].sum(), 4), str(len(leaves))]
        rows.append(
            Row(
                [f"#{scene.picture.numbers[node]}", *figures, num(link.alphas[node], 4)],
                mark="" if rows else "best",
                links=[node_key(node)],
            )
        )
    as_leaf, as_subtree, alpha = (
        num(v, 4) for v in (link.cost_as_leaf, link.cost_of_subtree, link.alpha)
    )
    return Account(
        f"The weakest link is {scene.name(link.node)}: its {link.n_leaves:,} leaves lower the cost R "
        f"by only {alpha} for each extra leaf. Once a leaf's price α reaches that, it is cut.",
        Table(["Node", "R leaf", "R subtree", "Leaves", "α"], rows),
        formula(
            r"\alpha = \frac{R_\text{leaf} - R_\text{subtree}}{\text{leaves} - 1}"
            rf" = \frac{{{as_leaf} - {as_subtree}}}{{{link.n_leaves} - 1}}"
            f" {sign_after(link.cost_as_leaf, link.cost_of_subtree)} {alpha}"
        ),
        [effective_alpha, node_costs],
    )


def _weighing(scene: Scene, step: Weigh, confidence: float) -> Account:
    tree = step.before
    options = {
        "keep": ("Keep the subtree", step.as_subtree),
        "leaf": ("One leaf", step.as_leaf),
        "raise": (f"Raise #{scene.picture.numbers[step.largest]}", step.as_branch),
    }
    rows = [
        Row([name, num(errors)], mark="best" if outcome == step.outcome else "")
        for outcome, (name, errors) in options.items()
    ]
    leaves = [node for node in tree.nodes(step.node) if not tree.children(node)][:20]
    rows += [
        Row(
            [
                f"Leaf #{scene.picture.numbers[leaf]} {words.contents(tree, tree.sums[leaf])}",
                num(float(error_pruning.estimated_errors(tree.sums[leaf], confidence))),
            ],
            mark="faint",
            links=[node_key(leaf)],
        )
        for leaf in leaves
    ]
    outcome = {
        "keep": "The subtree is better by more than",
        "leaf": "The leaf wins, as nothing beats it by more than",
        "raise": "The branch wins, as the subtree does not beat it by more than",
    }[step.outcome]
    sums = tree.sums[step.node]
    wrong, n = num(float(error_pruning.training_errors(sums)), 2), num(sums.sum(), 2)
    limit = num(step.as_leaf / sums.sum(), 4)
    return Account(
        f"At {scene.name(step.node)}, expect {num(step.as_subtree)} errors from the subtree, "
        f"{num(step.as_leaf)} from one leaf and {num(step.as_branch)} from its largest branch alone. "
        f"{outcome} {MARGIN}.",
        Table(["Option", "Expected errors"], rows),
        formula(
            rf"\text{{one leaf: }} e = {wrong} \text{{ wrong of }} n = {n}",
            rf"n \cdot U_{{{confidence}}}(e, n) = {n} \cdot {limit} = {num(step.as_leaf)}",
        ),
        [
            error_pruning.upper_limit,
            error_pruning.estimated_errors,
            error_pruning.simplest_good_enough,
        ],
    )


TIMELINE = Timeline("prune", "Prune", model.NEEDS, settings, play)
