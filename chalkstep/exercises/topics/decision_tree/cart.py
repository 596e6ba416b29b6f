"""CART by hand: grouping categories, splitting for a number, and pruning."""

import numpy as np
import pandas as pd

from algorithms import DecisionTreeClassifier, DecisionTreeRegressor
from algorithms.trees.cost_pruning import node_costs, weakest_links
from algorithms.trees.groupings import groupings
from algorithms.trees.impurity import weighted_impurity
from chalkstep.exercises.kinds import Part, Question
from chalkstep.exercises.slips import SUMMED, UNWEIGHTED
from chalkstep.exercises.spacing import apart
from chalkstep.exercises.splitting import NOT_GAIN, SQUARED_SHARES, splits_worked
from chalkstep.figures.panels import Row, Table
from chalkstep.figures.text import num
from chalkstep.figures.trees import words
from chalkstep.figures.trees.splits import impurity_terms, weighted_terms
from chalkstep.figures.trees.words import amount
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, Pick

LINK = "decision-tree?data=own"
TRAVEL = np.array(["bus", "car", "train"])


def group_categories(rng: np.random.Generator) -> Question | None:
    codes, late = rng.integers(0, 3, 10), rng.integers(0, 2, 10)
    sizes = np.bincount(codes, minlength=3)
    if sizes.min() < 2 or late.sum() == 5 or np.ptp(np.bincount(codes, late) / sizes) < 0.5:
        return None
    X, y = TRAVEL[codes, None], np.take(["no", "yes"], late)
    tree = DecisionTreeClassifier(max_depth=1).fit(X, y).tree_
    ways = groupings(tree, 0, 0)
    assert ways
    best = np.flatnonzero(np.isclose(ways.gain, ways.gain.max()))
    before, after, gain = tree.impurity.item(0), ways.after[best[0]], ways.gain[best[0]]
    slips = {UNWEIGHTED: before - ways.impurities[best[0]].mean(), NOT_GAIN: after}
    if not apart(gain, *slips.values(), gap=0.012):
        return None
    splits = [ways.split(i) for i in range(3)]
    names = ["{{{}}} against {{{}}}".format(*words.branch_labels(tree, split)) for split in splits]
    parts = [
        Part(
            Ask(
                "What is the Gini impurity of the root?",
                Amount(before, {SQUARED_SHARES: 1 - before}),
            ),
            "Square the share of each class, add the squares, and take the sum from 1.",
            [f"Gini = {impurity_terms(tree, tree.sums[0], before)} = {amount(before)}."],
            f"{LINK}&method=cart&step=0",
        ),
        Part(
            Ask("Which grouping does CART choose?", Pick(names, [names[i] for i in best])),
            "Pool the rows of each side. The lowest Gini, weighted by the sides' sizes, wins.",
            [splits_worked(tree, zip(names, splits, ways.sums, ways.impurities, strict=True))],
            f"{LINK}&method=cart&step=1",
        ),
        Part(
            Ask("What is the gain of that split?", Amount(gain, slips)),
            "Take its weighted Gini from the root's.",
            [f"Gain = {amount(before)} − {amount(after)} = {amount(gain)}."],
            f"{LINK}&method=cart&step=1",
        ),
    ]
    given = "CART predicts Late by Gini impurity. It must part the categories into just two groups."
    return Question(
        [given], parts, table=pd.DataFrame({"Travel": X[:, 0], "Late": y}), label="Late"
    )


def _variance_worked(name: str, y: np.ndarray) -> str:
    squares = " + ".join(f"({value} − {num(y.mean())})²" for value in y)
    return f"{name} has mean {num(y.mean())}, and variance [{squares}] / {len(y)} = {num(y.var())}."


def regression_split(rng: np.random.Generator) -> Question | None:
    x = np.sort(rng.choice(np.arange(1, 15), 6, replace=False))
    y, left = rng.choice(np.arange(1, 20), 6, replace=False), int(rng.choice([2, 4]))
    y = np.concatenate([rng.permutation(side) for side in np.split(np.sort(y), [left])])
    if y.sum() % 6 or y[:left].sum() % 2 or not apart(y[:left].var(), y[left:].var(), gap=1):
        return None
    model = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y)
    tree, query = model.tree_, int(rng.choice(np.setdiff1d(np.arange(1, 15), x)))
    if tree.n_rows[1] != left:
        return None
    at, before, each = num(tree.splits.at(0).threshold), tree.impurity.item(0), tree.impurity[1:]
    after, answer = float(weighted_impurity(tree.n_rows[1:], each)), model.predict([[query]]).item()
    side = tree.path([query])[-1].node - 1
    names, sides = [f"The side size {sign} {at}" for sign in "≤>"], np.split(y, [left])
    sample = (
        "That divides by one less than the number of rows. A tree divides by the number itself."
    )
    link = f"{LINK}&depth=1"
    parts = [
        Part(
            Ask(
                "What is the variance of price at the root?",
                Amount(before, {SUMMED: 6 * before, sample: 6 * before / 5}),
            ),
            "Find the mean, then the mean of the squared gaps from it.",
            [_variance_worked("The root", y)],
            f"{link}&step=0",
        ),
        Part(
            Ask(
                f"The best split is size ≤ {at}. What is the weighted variance of its two sides?",
                Amount(after, {UNWEIGHTED: each.mean(), SUMMED: 6 * after}),
            ),
            "Measure each side about its own mean, and weight it by its share of the rows.",
            [
                *map(_variance_worked, names, sides, strict=True),
                f"Weighted: {weighted_terms([left, 6 - left], each.tolist())} = {amount(after)}.",
            ],
            f"{link}&step=1",
            tells_next=True,
        ),
        Part(
            Ask(
                f"The tree stops there. What price does it predict for size {query}?",
                Amount(answer, {"That is the other leaf's mean.": sides[1 - side].mean()}),
            ),
            "Find the leaf that this size falls in. A leaf predicts the mean of its rows.",
            [
                f"{names[side]} takes it, and predicts ({' + '.join(map(str, sides[side]))}) / "
                f"{len(sides[side])} = {num(answer)}."
            ],
            f"{link}&timeline=trace&row={query}&step=last",
        ),
    ]
    given = (
        "A regression tree predicts price. A node's variance is its mean squared gap from its mean."
    )
    return Question([given], parts, table=pd.DataFrame({"size": x, "price": y}), label="price")


def weakest_link(rng: np.random.Generator) -> Question | None:
    runs = rng.multinomial(8, rng.dirichlet(np.ones(4))) + 1
    x, y = np.sort(rng.choice(np.arange(1, 21), 12, replace=False)), np.repeat(list("ABAB"), runs)
    tree = DecisionTreeClassifier().fit(x[:, None], y).tree_
    link, costs = next(weakest_links(tree)), node_costs(tree)
    names = {node: f"#{number}" for number, node in enumerate(tree.nodes(), 1)}
    inner = [node for node in names if tree.children(node)]
    behind = link.alphas[inner] - link.alpha
    if np.any((behind > 1e-9) & (behind < 0.004)):
        return None
    boxes, lines, rows = [], [], []
    for node in inner:
        leaves, alpha = (len(tree.nodes(node)) + 1) // 2, link.alphas.item(node)
        slips = {
            "That divides by the leaves. One would remain: divide by leaves − 1.": costs[node]
            / leaves
        }
        if node:
            share = "That leaves out the node's share of the rows: R is Gini × share."
            slips[share] = tree.impurity[node] / (leaves - 1)
        if not apart(alpha, *slips.values(), gap=0.012):
            return None
        boxes.append(Amount(alpha, slips, name=f"α of {names[node]}"))
        mixed = impurity_terms(tree, tree.sums[node], tree.impurity[node])
        lines.append(
            f"{names[node]}: R = {tree.n_rows[node]}/12 × [{mixed}] = {num(costs[node], 4)}, so "
            f"α = ({num(costs[node], 4)} − 0) / ({leaves} − 1) = {num(alpha, 4)}."
        )
        sides = [
            f"{names[child]} {words.contents(tree, tree.sums[child])}"
            + ", a leaf" * (child not in inner)
            for child in tree.children(node)
        ]
        test = f"x ≤ {num(tree.splits.at(node).threshold)}"
        rows.append(Row([f"{names[node]} {words.contents(tree, tree.sums[node])}", test, *sides]))
    options, alphas = [names[node] for node in inner], link.alphas[inner]
    weakest = [name for name, gap in zip(options, behind, strict=True) if gap < 1e-9]
    last = "That has the highest α, so it does most for its leaves. The lowest goes first."
    strongest = {last: options[alphas.argmax()]} if len(weakest) < len(options) else {}
    address = f"{LINK}&timeline=prune&method=cart&step=1"
    parts = [
        Part(
            Ask(
                "For each node with a test, at what α is one leaf as good as its whole subtree?",
                Amounts(boxes),
            ),
            "α is (R of the node as one leaf − R of the leaves below it) / (those leaves − 1).",
            ["Every leaf is pure, so the R of any subtree is 0.", *lines],
            address,
        ),
        Part(
            Ask("Which node is the first to become a leaf?", Pick(options, weakest, strongest)),
            "Raise α from 0, and see which split it reaches first.",
            [f"The lowest α is {num(link.alpha, 4)}, at {' and '.join(weakest)}."],
            address,
        ),
    ]
    given = (
        "CART grew this tree on the rows below, and will prune it by cost-complexity, R + α × leaves. "
        "A leaf's R is its Gini impurity times its share of all 12 rows."
    )
    grown = Table(["Node [A, B]", "Test", "If so", "If not"], rows)
    return Question([given, grown], parts, table=pd.DataFrame({"x": x, "class": y}), label="class")
