"""The kinds of question on XGBoost."""

import numpy as np
from numpy.random import Generator

from algorithms import XGBClassifier, XGBRegressor
from algorithms.base import Floats
from algorithms.trees.routing import LEFT, RIGHT
from algorithms.trees.tables import thresholds
from algorithms.trees.tree import Tree
from algorithms.trees.xgboost_rules import prune_by_gamma
from chalkstep.exercises.boosting import (
    LABEL,
    along_x,
    has_one_best,
    listed,
    rounds_of,
    sides,
    targets,
    zeros_and_ones,
)
from chalkstep.exercises.kinds import Part, Question
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.text import count, listing, num
from chalkstep.figures.trees.words import question
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, Pick, PickAll
from chalkstep.lessons.xgboost.model import (
    gain_formula,
    gain_slips,
    weight_formula,
    weight_slips,
)

PAGE = "xgboost"
STUMP = f"{PAGE}?data=own&depth=1"
GAIN = (
    "A node's similarity is G² / (H + λ), where G and H add up its rows' g and h. A split's gain is "
    "left + right − parent, as in the library, without the paper's ½."
)


def _squared_error(y: np.ndarray, penalty: int) -> str:
    return (
        f"XGBoost grows its first tree with λ = {penalty}. Every row starts at the mean, "
        f"F = {num(y.mean())}, and has g = F − y and h = 1. {GAIN}"
    )


def leaf_weight(rng: Generator) -> Question | None:
    n, ones = [(8, 4), (10, 2), (10, 4), (10, 5), (10, 6), (10, 8)][rng.integers(6)]
    penalty, alpha = int(rng.choice([1, 2])), float(rng.choice([0, 0, 0.2, 0.5]))
    least, i = float(rng.choice([0.5, 1] if 2 < ones < 8 else [0.2, 0.5])), rng.integers(n)
    table = along_x(y := zeros_and_ones(rng, n, ones))
    model = XGBClassifier(
        n_estimators=1, max_depth=1, reg_lambda=penalty, reg_alpha=alpha, min_child_weight=least
    )
    [step] = rounds_of(model, table)
    tree, leaf = step.new_trees[0], step.leaves[i, 0]
    if not leaf or abs(tree.value[leaf]) < 0.1:
        return None
    p, g, h = step.predictions[i, 0], step.gradients[i, 0], step.hessians[i, 0]
    (H, G), size, link = tree.sums[leaf], tree.n_rows[leaf], f"{STUMP}&lambda={penalty}"
    link += f"&alpha={alpha:g}&weight={least:g}"
    boxes = [
        Amount(g, {"That is the residual, y − p. The gradient is p − y.": -g}, name="g"),
        Amount(
            h, {"That is the Hessian of squared error. For log loss it is p(1 − p).": 1}, name="h"
        ),
    ]
    slopes = Part(
        Ask(f"What are the gradient and the Hessian of row {i + 1}?", Amounts(boxes)),
        "For log loss, the gradient is the chance less the label, and the Hessian is p(1 − p).",
        [f"g = p − y = {num(p)} − {y[i]} = {num(g)}, and h = {num(p)} × {num(1 - p)} = {num(h)}."],
        f"{link}&step=1",
    )
    refused = int((~thresholds(tree, 0, 0).allowed).sum())
    fewest, by_rows = (
        refused // 2 + 1,
        "That counts rows. A branch's weight is H, the sum of its h.",
    )
    cuts = Part(
        Ask(
            f"Of the {n - 1} cuts between neighbouring rows, how many does min_child_weight refuse?",
            Amount(
                refused,
                {
                    by_rows: 0,
                    "That counts one end only. Both branches must weigh enough.": refused / 2,
                },
                slack=0,
            ),
        ),
        "How many rows does a branch need before their Hessians add up to min_child_weight?",
        [
            f"{count(fewest - 1, 'row weighs', 'rows weigh')} H = {num((fewest - 1) * h)}, under "
            f"{num(least)}, and {fewest} weigh {num(fewest * h)}. So it refuses {fewest - 1} at "
            f"each end: {refused} in all."
        ],
        f"{link}&timeline=tree&step=0",
    )
    slips = weight_slips(tree, leaf) | {
        by_rows: tree.value[leaf] * (H + penalty) / (size + penalty)
    }
    weight = Part(
        Ask(
            f"The tree's one split is {sides(tree)[0]}. What is the weight of row {i + 1}'s leaf, "
            "before the learning rate?",
            Amount(tree.value[leaf], slips),
        ),
        "Add up g and h over the leaf's rows. The weight is −G / (H + λ), once α is off the size of G.",
        [
            f"Of the leaf's {size} rows, {(passed := y[step.leaves[:, 0] == leaf].sum())} have y = 1. "
            f"G = {size} × {num(p)} − {passed} = {num(G)}, and H = {size} × {num(h)} = {num(H)}.",
            formula(weight_formula(tree, leaf)),
        ],
        f"{link}&step=2",
    )
    given = (
        f"XGBoost grows a classifier's first tree with log loss, λ = {penalty}, α = {num(alpha)} and "
        f"min_child_weight = {num(least)}; a branch that weighs exactly that is allowed. Every row "
        f"starts with the chance p = {num(p)} that y = 1."
    )
    return Question([given], [slopes, cuts, weight], table=table, label=LABEL)


def best_gain(rng: Generator) -> Question | None:
    y, penalty = targets(rng, 5), int(rng.choice([1, 2, 5]))
    table = along_x(y)
    [step] = rounds_of(XGBRegressor(n_estimators=1, max_depth=2, reg_lambda=penalty), table)
    tree, link = step.new_trees[0], f"{PAGE}?data=own&timeline=tree&depth=2&lambda={penalty}"
    node = next((child for child in tree.children(0) if tree.children(child)), None)
    if node is None or not has_one_best((cuts := thresholds(tree, 0, 0)).gain):
        return None
    tests, best = [f"x < {num(cut)}" for cut in cuts.threshold], sides(tree)[0]
    tried = [
        Row(
            [test, " + ".join(f"({num(G)})²/({num(H)} + {penalty})" for H, G in sums), num(gain)],
            mark="best" * (test == best),
        )
        for test, sums, gain in zip(tests, cuts.sums, cuts.gain, strict=True)
    ]
    root = Part(
        Ask("Which split does the root take?", Pick(tests, [best])),
        "Find each row's g. Then add up G and H on both sides of each cut, and take the highest gain.",
        [
            f"g is {listed(step.gradients[:, 0])}. These add up to 0, so the root's similarity is 0.",
            Table(["Split", "Left + right", "Gain"], tried),
        ],
        f"{link}&step=0",
    )
    side, test = sides(tree)[node - 1], question(tree, tree.splits.at(node))
    below = Part(
        Ask(
            f"The rows with {side} are split again, at {test}. What does that split gain?",
            _gain(tree, tree.sums[tree.children(node)], tree.gain[node]),
        ),
        "The rows keep their g and h. This parent's G is not 0, so its similarity counts.",
        [
            _parted(*(step.gradients[step.leaves == child] for child in tree.children(node))),
            formula(gain_formula(tree, tree.sums[tree.children(node)], tree.gain[node])),
        ],
        f"{link}&step={tree.nodes().index(node)}",
        on_paper=f"One of its branches is split again, at {test}. What does that split gain?",
    )
    return Question([_squared_error(y, penalty)], [root, below], table=table, label=LABEL)


def _gain(tree: Tree, sums: Floats, gain: float) -> Amount:
    return Amount(gain, gain_slips(tree, sums, gain))


def _parted(left: Floats, right: Floats) -> str:
    return f"g is {listed(left)} on the left, and {listed(right)} on the right."


def missing_values(rng: Generator) -> Question | None:
    y, penalty = targets(rng, 6), int(rng.choice([1, 2]))
    table = along_x(y).assign(x=[1, 2, 3, 4, np.nan, np.nan])
    [step] = rounds_of(XGBRegressor(n_estimators=1, max_depth=1, reg_lambda=penalty), table)
    tree, g = step.new_trees[0], step.gradients[:, 0]
    cuts = {side: thresholds(tree, 0, 0, side) for side in (RIGHT, LEFT)}
    best = {side: int(each.gain.argmax()) for side, each in cuts.items()}
    gains = {side: cuts[side].gain[at] for side, at in best.items()}
    places = {side: cuts[side].threshold[at] for side, at in best.items()}
    clear = [*(each.gain for each in cuts.values()), np.array(list(gains.values()))]
    if not all(1 < place < 4 for place in places.values()) or not all(map(has_one_best, clear)):
        return None
    link, names = (
        f"{STUMP}&timeline=missing&blank=0&lambda={penalty}",
        {RIGHT: "right", LEFT: "left"},
    )
    parts = []
    for frame, (side, name) in enumerate(names.items()):
        sums = cuts[side].sums[best[side]]
        left = (table.x < places[side]) | (table.x.isna() & (side == LEFT))
        parts.append(
            Part(
                Ask(
                    f"With the missing rows on the {name}, the best cut is x < {num(places[side])}. "
                    "What does it gain?",
                    _gain(tree, sums, gains[side]),
                ),
                f"Add the missing rows' g and h to the sums on the {name}.",
                [
                    _parted(g[left], g[~left]),
                    formula(gain_formula(tree, sums, gains[side])),
                ],
                f"{link}&step={frame}",
            )
        )
    way = tree.splits.at(0).missing
    verdict = Part(
        Ask("A new row lacks x. Which way does it go?", Pick(["left", "right"], [names[way]])),
        "The tree keeps whichever way gained more in training.",
        [f"It goes {names[way]}, because {num(gains[way])} is more than {num(gains[1 - way])}."],
        f"{link}&step=2",
    )
    given = f"{_squared_error(y, penalty)} Rows 5 and 6 lack x. Rows under a cut go left."
    return Question([given], [*parts, verdict], table=table, label=LABEL)


def prune(rng: Generator) -> Question | None:
    table = along_x(targets(rng, 8))
    [step] = rounds_of(XGBRegressor(n_estimators=1, max_depth=3), table)
    grown, gamma = step.new_trees[0], _telling_gamma(rng, step.new_trees[0])
    number = {node: str(place) for place, node in enumerate(grown.nodes(), 1)}
    splits, tree = [node for node in number if grown.children(node)], prune_by_gamma(grown, gamma)
    weak = [node for node in splits if grown.gain[node] < gamma]
    cut = [node for node in weak if not tree.children(node)]
    if len(splits) < 3 or not 0 < len(cut) < len(splits) or (abs(grown.gain - gamma) < 0.01).any():
        return None

    def named(nodes: list[int]) -> list[str]:
        return [f"node {number[node]}" for node in nodes]

    lines, working = [], []
    for node in splits:
        below = [
            f"node {number[c]}" if grown.children(c) else "a leaf" for c in grown.children(node)
        ]
        test = question(grown, grown.splits.at(node))
        lines.append(Row([number[node], test, num(grown.gain[node]), *below]))
        fate = "is weak, but a split below it stays, so it is kept" if node in weak else "is kept"
        fate = "has no split left below it, so it is cut" if node in cut else fate
        sign = "<" if node in weak else "≥"
        working.append(f"Node {number[node]}: {num(grown.gain[node])} {sign} {gamma}. It {fate}.")
    hasty = "That cuts every split that gains less than γ. One stays while a split below it stays."
    link, kept = (
        f"{PAGE}?data=own&timeline=tree&depth=3&gamma={gamma}&step=last",
        len(splits) - len(cut),
    )
    which = Part(
        Ask(
            f"Which splits does γ = {gamma} cut?",
            PickAll(named(splits), [named(cut)], {hasty: named(weak)} if weak != cut else {}),
        ),
        "Work from the leaves up. A split can go only once both its branches are leaves.",
        working[::-1],
        link,
    )
    leaves = Part(
        Ask(
            "How many leaves does the tree end with?",
            Amount(
                kept + 1, {"That counts the splits that are left, not the leaves.": kept}, slack=0
            ),
        ),
        "A tree starts as one leaf, and each split adds one more.",
        [
            f"With {listing(named(cut))} cut, it has {count(kept, 'split')}, and so {kept + 1} leaves."
        ],
        link,
    )
    given = (
        "XGBoost grew this tree, with λ = 1, on the rows below it. It now prunes the tree as the "
        "library does, holding γ against the gains as they are listed."
    )
    outline = Table(["Node", "Split", "Gain", "Left", "Right"], lines)
    return Question([given, outline], [which, leaves], table=table, label=LABEL)


def _telling_gamma(rng: Generator, tree: Tree) -> int:
    """If it can be, one that falls between a split's gain and the higher gain of a split below it."""
    above, below = tree.gain[tree.parent[1:]], tree.gain[1:]
    gammas = rng.permutation([5, 10, 20, 50]).tolist()
    return int(max(gammas, key=lambda gamma: ((above < gamma) & (gamma < below)).any()))
