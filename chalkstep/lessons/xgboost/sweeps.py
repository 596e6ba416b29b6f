"""A slider for each penalty: λ and α shrink the leaves, and γ cuts branches off."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.trees.rules import Reason
from algorithms.trees.tree import Tree
from algorithms.trees.xgboost_rules import leaf_weight, prune_by_gamma, soft_threshold
from chalkstep.data.dataset import Dataset
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, num
from chalkstep.figures.trees.words import amount, question
from chalkstep.lessons.ensembles.arithmetic import Code, cell
from chalkstep.lessons.ensembles.boosted import BoostedPicture, class_setting, column_of
from chalkstep.lessons.ensembles.scripts import sweep_script
from chalkstep.lessons.kit.asking import Ask, PickAll
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Ladder, Values
from chalkstep.lessons.xgboost.inside import HALF, MOST_OPTIONS
from chalkstep.lessons.xgboost.model import (
    ALPHA,
    ARGUMENTS,
    GAMMA,
    LAMBDA,
    NEEDS,
    ROUNDS,
    SETTINGS,
    Gradients,
    fitted,
    model_for,
    penalties,
)

RUNGS = 10  # Above zero.


def play(swept: Ladder, data: Dataset, values: Values) -> Run[float]:
    plane, sign, column = Plane(data), swept.label[-1], column_of(data, values)
    unpenalised = fitted(data, {**values, swept.name: 0}, 1).rounds[0].new_trees[column]
    rungs, argument = _rungs(swept, unpenalised), ARGUMENTS[SETTINGS.index(swept)]

    def frame(value: float) -> Frame:
        boosted = fitted(data, {**values, swept.name: value}, values["rounds"])
        sums, last = Gradients(boosted, column), len(boosted.rounds)
        trees = [tree for step in boosted.rounds for tree in step.new_trees]
        weights = np.concatenate([tree.value[tree.leaves()] for tree in trees])
        first, before = trees[column], rungs[max(rungs.index(value) - 1, 0)]
        title = boosted.tree_name(1, column)
        code: Code = [prune_by_gamma] if swept is GAMMA else [leaf_weight, soft_threshold]
        if swept is GAMMA:
            cut = sum(int((tree.stop == Reason.PRUNED).sum()) for tree in trees)
            effect = f"{count(cut, 'split is', 'splits are')} cut off"
            worked, table = (
                rf"\text{{a lowest split is cut if gain}} < \gamma = {num(value)}",
                _splits(unpenalised, first),
            )
            ask = _cuts_question(unpenalised, before, value)
        else:
            effect = f"the mean size of a weight is {num(np.abs(weights).mean())}"
            effect += f", with {int((weights == 0).sum()):,} exactly 0" * (swept is ALPHA)
            table, leaf = _leaves(first), _left_to_right(first)[0]
            worked = sums.leaf_formula(first, leaf)
            title += ", leaf 1"
            ask = sums.leaf_question("Leaf 1 of the first tree", first, leaf)
            earlier: dict[str, Any] = {argument: before}
            old = replace(penalties(first), **earlier).value(first.sums[leaf])
            if np.isclose(first.value[leaf], old, rtol=0.02, atol=0.004):
                ask = None  # The frame before shows much the same weight.
        working = [boosted.loss_curves(), formula(worked, title=title, size=0), table]
        return Frame(
            f"With {sign} = {num(value)}, the {count(len(trees), 'tree has', 'trees have')} "
            f"{count(len(weights), 'leaf', 'leaves')}, and {effect}. Then {boosted.loss_words(last)}.",
            Across([BoostedPicture(boosted, plane).after(last, size=1.15), Down(working)]),
            move=f"Try {sign} = {num(value)}",
            code=code,
            label=f"{sign} = {num(value)}",
            ask=ask,
        )

    def repeat() -> Script:
        model = model_for(data, {**values, swept.name: swept.default}, values["rounds"])
        return sweep_script(data, model, argument, rungs)

    notes = [*plane.notes(painted=True), *[HALF] * (swept is GAMMA)]
    return Run(rungs, frame, notes=notes, pace=0.7, script=repeat)


def _cuts_question(grown: Tree, before: float, gamma: float) -> Ask | None:
    """Only when the answer is not the one in view, for the γ before."""
    names = {node: f"node {n}" for n, node in enumerate(grown.nodes(), 1) if grown.children(node)}
    then, now = (
        [name for node, name in names.items() if not tree.children(node)]
        for tree in (prune_by_gamma(grown, before), prune_by_gamma(grown, gamma))
    )
    if then == now or len(names) > MOST_OPTIONS:
        return None
    prompt = (
        f"Which splits in the table are cut at γ = {num(gamma)}? Include any that are cut already."
    )
    return Ask(prompt, PickAll(list(names.values()), [now]))


def _rungs(swept: Ladder, first: Tree) -> list[float]:
    """Zero, then round numbers up to one that all but wipes the first tree out."""
    H, G = np.abs(first.sums).max(axis=0)
    top = {LAMBDA: 5 * H, ALPHA: G, GAMMA: first.gain.max(initial=0)}[swept]
    power = int(np.log10(top or 1))
    ladder = [float(f"{digit}e{power + shift}") for shift in range(-5, 2) for digit in (1, 2, 5)]
    end = next(place for place, rung in enumerate(ladder) if rung > (top or 1)) + 1
    return [0, *ladder[end - RUNGS : end]]


def _left_to_right(tree: Tree) -> list[int]:
    return [node for node in tree.nodes() if not tree.children(node)]


def _leaves(tree: Tree) -> Table:
    lines = [
        Row(
            [
                str(place),
                str(tree.n_rows[leaf]),
                *map(cell, [*tree.sums[leaf][::-1], tree.value[leaf]]),
            ]
        )
        for place, leaf in enumerate(_left_to_right(tree), 1)
    ]
    return Table(["Leaf", "Rows", "G", "H", "Weight"], lines)


def _splits(grown: Tree, pruned: Tree) -> Table:
    lines = []
    for number, node in enumerate(grown.nodes(), 1):
        if not grown.children(node):
            continue
        cut = pruned.reason(node) == Reason.PRUNED
        cells = [
            str(number),
            question(grown, grown.splits.at(node)),
            amount(grown.gain[node]),
        ]
        lines.append(Row([*cells, "cut" if cut else "kept"], mark="faint" * cut))
    return Table(["Node", "Split", "Gain", ""], lines)


def _timeline(swept: Ladder) -> Timeline:
    others = [ROUNDS, *(setting for setting in SETTINGS if setting is not swept)]
    title = f"Slide {swept.label[-1]}"
    return Timeline(
        swept.name, title, NEEDS, lambda data: [*others, *class_setting(data)], partial(play, swept)
    )


TIMELINES = [_timeline(setting) for setting in (LAMBDA, ALPHA, GAMMA)]
