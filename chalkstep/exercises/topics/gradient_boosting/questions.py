"""The kinds of question on gradient boosting."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from algorithms import GradientBoostingClassifier, GradientBoostingRegressor
from algorithms.trees.boosting import Round
from algorithms.trees.tables import Thresholds, thresholds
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
from chalkstep.exercises.points import added
from chalkstep.exercises.slips import SUMMED, UNWEIGHTED
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.tex import term
from chalkstep.figures.text import num
from chalkstep.lessons.ensembles.quiz import MEAN_LEAF, NO_FACTOR, NO_RATE
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, Pick

PAGE = "gradient-boosting"
STUMPS = f"{PAGE}?data=own&depth=1"
NEWTON = (
    "A leaf takes a Newton step: Σr / Σp(1 − p) over its rows, where the residual is r = y − p."
)


def two_rounds(rng: Generator) -> Question | None:
    y = targets(rng, 4)
    table = along_x(y)
    model = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5, max_depth=1)
    rounds = rounds_of(model, table)
    cuts = [thresholds(step.new_trees[0], 0, 0) for step in rounds]
    if (rounds[0].leaf_values.round(9) % 0.5).any() or not all(has_one_best(c.gain) for c in cuts):
        return None
    parts = [part for pair in zip(rounds, cuts, strict=True) for part in _round(y, *pair)]
    del parts[-2]  # The last prompt gives the second tree's leaves, so that the run fits one sheet.
    given = (
        "Boost two stumps (trees of one split) with squared error and a learning rate of 0.5. "
        "Every row starts at the mean of y. A residual is r = y − F, and a threshold lies midway "
        "between two values of x."
    )
    return Question([given], parts, table=table, label=LABEL)


def _round(y: np.ndarray, step: Round, cuts: Thresholds) -> list[Part]:
    n, tree = step.n_estimators, step.new_trees[0]
    before, r, leaf, after = (
        column[:, 0] for column in (step.before, step.residuals, step.leaf_values, step.scores)
    )
    rows, link = "₁₂₃₄", f"{STUMPS}&rate=0.5"
    stale = "That is its residual in round 1. Use the new F."
    residuals = [
        Amount(r[i], {stale: y[i] - y.mean()} if n > 1 else {}, name=f"r{row}")
        for i, row in enumerate(rows)
    ]
    tests = [f"x ≤ {num(cut)}" for cut in cuts.threshold]
    best, plain = sides(tree)[0], tests[cuts.impurities.sum(axis=1).argmin()]
    errors = (cuts.sizes * cuts.impurities).tolist()
    means = cuts.sums[..., 1] / cuts.sizes
    tried = [
        Row(
            [test, listed(mean), f"{added(error)} = {num(sum(error))}"],
            mark="best" * (test == best),
        )
        for test, mean, error in zip(tests, means, errors, strict=True)
    ]
    members = [r[step.leaves[:, 0] == node] for node in tree.children(0)]
    leaves = [
        Amount(value, {SUMMED: among.sum()} if len(among) > 1 else {}, name=name)
        for name, value, among in zip(["left", "right"], tree.value[1:], members, strict=True)
    ]
    news = [
        Amount(after[i], {NO_RATE: before[i] + leaf[i]}, name=f"F{row}")
        for i, row in enumerate(rows)
    ]
    return [
        Part(
            Ask(f"Round {n}. F is {listed(before)}. What are the residuals?", Amounts(residuals)),
            "Take each row's prediction so far from its y.",
            [f"Row {i + 1}: {y[i]} − {num(before[i])} = {num(r[i])}" for i in range(len(y))],
            f"{link}&step={3 * n - 2}",
            on_paper=f"Round {n}. What are the residuals?",
        ),
        Part(
            Ask(
                f"The residuals are {listed(r)}. Which split does tree {n} make?",
                Pick(tests, [best], {UNWEIGHTED: plain} if plain != best else {}),
            ),
            "For each split, add up the squared distances of the residuals from the mean of their "
            "own side. The least total wins.",
            [Table(["Split", "Mean r on each side", "Σ(r − mean)², left + right"], tried)],
            f"{link}&timeline=tree&tree={n}&step=0",
            on_paper=f"Which split does tree {n} make?",
            tells_next=True,
        ),
        Part(
            Ask(
                f"Tree {n} splits at {best}. What are its leaf values, before the learning rate?",
                Amounts(leaves),
            ),
            "A leaf answers with the mean residual of its rows.",
            [
                f"{side}: ({added(among)}) / {len(among)} = {box.text}"
                for side, among, box in zip(sides(tree), members, leaves, strict=True)
            ],
            f"{link}&step={3 * n - 1}",
            on_paper=f"What are tree {n}'s leaf values, before the learning rate?",
        ),
        Part(
            Ask(
                f"The leaf for {best} is {leaves[0].text}, and the other is {leaves[1].text}. "
                f"What is F after round {n}?",
                Amounts(news),
            ),
            "Add the learning rate times its leaf to each row's F.",
            [
                f"Row {i + 1}: {num(before[i])} + 0.5 × {term(num(leaf[i]))} = {num(after[i])}"
                for i in range(len(y))
            ],
            f"{link}&step={3 * n}",
            on_paper=f"What is F after round {n}?",
        ),
    ]


def add_up_the_trees(rng: Generator) -> Question | None:
    y, rate, i = targets(rng, 6), float(rng.choice([0.1, 0.2, 0.3, 0.5])), rng.integers(6)
    table = pd.DataFrame({"x1": rng.permutation(6) + 1, "x2": rng.permutation(6) + 1, LABEL: y})
    model = GradientBoostingRegressor(n_estimators=3, learning_rate=rate, max_depth=1)
    rounds = rounds_of(model, table)
    trees, leaves = [s.new_trees[0] for s in rounds], [s.leaf_values[i, 0] for s in rounds]
    start, total, F = y.mean(), sum(leaves), rounds[-1].scores[i, 0]
    if abs(total) < 1:
        return None
    lines = [
        Row([str(n), sides(tree)[0], *map(num, tree.value[1:])]) for n, tree in enumerate(trees, 1)
    ]
    slips = {
        NO_RATE: start + total,
        "That averages the trees, as a forest would. Boosting adds them.": start + rate * total / 3,
        "That leaves out the starting prediction.": rate * total,
    }
    link = f"{STUMPS}&rate={rate}"
    predict = Part(
        Ask(f"What does the model predict for row {i + 1}?", Amount(F, slips)),
        "Find the row's leaf in each tree. Add the learning rate times each leaf to the start.",
        [
            f"Row {i + 1} reaches the leaves {listed(leaves)}.",
            formula(rf"F = {num(start)} + {rate} \times ({added(leaves)}) = {num(F)}"),
        ],
        f"{link}&step=9",
    )
    wrong = {
        "That is y itself. A tree is fitted to what the model still gets wrong.": y[i],
        "That is the residual before any tree. Use the prediction so far.": y[i] - start,
    }
    go_on = Part(
        Ask(
            f"What number would a fourth tree be fitted to, for row {i + 1}?",
            Amount(y[i] - F, wrong),
        ),
        "It is the negative gradient of ½(y − F)² with respect to F.",
        [f"The residual: y − F = {y[i]} − {num(F)} = {num(y[i] - F)}."],
        f"{link}&step=10",
    )
    given = (
        f"A model boosted with squared error starts from {num(start)}, and has a learning rate of "
        f"{rate}. These are its three trees, with leaves before the learning rate, and then its rows."
    )
    stumps = Table(["Tree", "Test", "If true", "If false"], lines)
    return Question([given, stumps], [predict, go_on], table=table, label=LABEL)


def newton_leaf(rng: Generator) -> Question | None:
    n, rate = int(rng.choice([8, 10])), float(rng.choice([0.1, 0.3, 0.5]))
    ones = int(rng.choice([2, 6] if n == 8 else [2, 3, 4, 6, 7, 8]))
    table, i = along_x(y := zeros_and_ones(rng, n, ones)), int(rng.integers(n))
    model = GradientBoostingClassifier(n_estimators=2, learning_rate=rate, max_depth=1)
    first, second = rounds_of(model, table)
    start, leaf, F = first.before[i, 0], first.leaf_values[i, 0], first.scores[i, 0]
    chance, link = second.predictions[i, 0], f"{STUMPS}&rate={rate}"
    if not (newton := _newton_part(first, y, i, link)):
        return None
    odds = ones / (n - ones)
    slips = {
        "That is the share of ones. A score is a log-odds.": ones / n,
        "Those are the odds. Take their natural logarithm.": odds,
        "That uses the base-10 logarithm. Log-odds use the natural one, ln.": np.log10(odds),
    }
    begin = Part(
        Ask("What score F does every row start from?", Amount(start, slips)),
        "It is the score whose chance p is the share of rows with y = 1.",
        [formula(rf"F = \ln \frac{{{ones}}}{{{n - ones}}} = {num(start)}")],
        f"{link}&step=0",
    )
    wrong = {
        NO_RATE: 1 / (1 + np.exp(-start - leaf)),
        "That is the score F. Turn it into a chance.": F,
        "That is the chance that y = 0. Check the sign of the exponent.": 1 - chance,
    }
    end = Part(
        Ask(f"What is row {i + 1}'s chance p after this round?", Amount(chance, wrong)),
        "Add the learning rate times the leaf to the score, and only then turn it into a chance.",
        [
            formula(
                rf"F = {num(start)} + {rate} \times {term(num(leaf))} = {num(F)}",
                rf"p = \frac{{1}}{{1 + e^{{{num(-F)}}}}} = {num(chance)}",
            )
        ],
        f"{link}&step=4",
    )
    given = (
        f"Boost a classifier with log loss and a learning rate of {rate}. A row with score F has "
        f"the chance p = 1 / (1 + exp(−F)) that y = 1. {NEWTON} The first tree has one split, "
        f"{sides(first.new_trees[0])[0]}."
    )
    return Question([given], [begin, newton, end], table=table, label=LABEL)


def _newton_part(step: Round, y: np.ndarray, i: int, link: str, column: int = 0) -> Part | None:
    """The first round's leaf for a row. None if the row is alone in it."""
    among, many = step.leaves[:, column] == step.leaves[i, column], step.scores.shape[1] > 1
    p, leaf = step.predictions[i, column], step.leaf_values[i, column]
    size, ones, total = among.sum(), y[among].sum(), step.residuals[among, column].sum()
    if size == 1:
        return None
    slips = {MEAN_LEAF: total / size} | ({NO_FACTOR: 1.5 * leaf} if many else {})
    factor = r"\frac{2}{3} \times " * many
    return Part(
        Ask(
            f"What is the value of row {i + 1}'s leaf, before the learning rate?",
            Amount(leaf, slips),
        ),
        "Before the first tree, every row has the same p. Add up r and p(1 − p) over the leaf's rows.",
        [
            f"Every p is {y.sum()}/{len(y)} = {num(p)}. Of the leaf's {size} rows, {ones} have y = 1.",
            formula(
                rf"\text{{leaf}} = {factor}\frac{{{ones} - {size} \times {num(p)}}}"
                rf"{{{size} \times {num(p)} \times {num(1 - p)}}} = {num(leaf)}"
            ),
        ],
        f"{link}&step=2",
    )


def three_classes(rng: Generator) -> Question | None:
    sizes = rng.permutation([[2, 3, 5], [2, 4, 4], [3, 3, 4]][rng.integers(3)])
    y, i, c = (
        rng.permutation(np.repeat(["A", "B", "C"], sizes)),
        int(rng.integers(10)),
        int(rng.integers(3)),
    )
    table, name = along_x(y, "class"), "ABC"[c]
    model = GradientBoostingClassifier(n_estimators=2, learning_rate=0.5, max_depth=1)
    first, second = rounds_of(model, table)
    link, own = f"{STUMPS}&rate=0.5&class={name}", (y == name).astype(int)
    if not (newton := _newton_part(first, own, i, link, c)):
        return None
    F, p, r = first.scores[i], second.predictions[i, c], second.residuals[i, c]
    alone = "That puts one score through a sigmoid. A softmax weighs all three against each other."
    slips = {
        alone: own[i] - 1 / (1 + np.exp(-F[c])),
        "That takes away the score. A residual takes away the chance.": own[i] - F[c],
    }
    powers = " + ".join(f"e^{{{num(score)}}}" for score in F)
    residual = Part(
        Ask(
            f"After round 1, row {i + 1}'s scores for A, B and C are {listed(F)}. What is its "
            f"residual for the next tree of class {name}?",
            Amount(r, slips),
        ),
        "The softmax divides exp(F) for this class by the sum of exp(F) over all three.",
        [
            formula(
                rf"p = \frac{{e^{{{num(F[c])}}}}}{{{powers}}} = {num(p)}",
                f"r = y - p = {own[i]} - {num(p)} = {num(r)}",
            )
        ],
        f"{link}&step=4",
    )
    given = (
        f"With K = 3 classes, each round grows a tree for each. For the trees of class {name}, count "
        f"y as 1 if the row is {name} and 0 if not; p is the softmax chance of {name}, and starts at "
        f"its share of the rows. {NEWTON} That is then multiplied by (K − 1)/K. The first tree for "
        f"{name} has one split, {sides(first.new_trees[c])[0]}."
    )
    return Question([given], [newton, residual], table=table, label="class")
