"""The kinds of question on random forests."""

from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.random import Generator

from algorithms import RandomForestClassifier
from algorithms.base import Ints
from algorithms.trees.forest import Plant
from algorithms.trees.model import most_likely
from chalkstep.exercises.kinds import Part, Question
from chalkstep.exercises.points import row_options
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.text import listing, num
from chalkstep.figures.trees.formulas import fraction, impurity_latex
from chalkstep.figures.trees.words import question
from chalkstep.lessons.kit.asking import Amount, Ask, Pick, PickAll
from chalkstep.lessons.random_forest.quiz import miss_chance

PAGE, LABEL = "random-forest", "class"
CLASSES = np.array(["A", "B"])


def _table(rng: Generator, n: int) -> pd.DataFrame:
    """Two features without ties, and at least two rows of each class."""
    y = CLASSES[(rng.permutation(n) < rng.integers(2, n - 1)).astype(int)]
    return pd.DataFrame({"x1": rng.permutation(n) + 1, "x2": rng.permutation(n) + 1, LABEL: y})


def _grow(
    rng: Generator, table: pd.DataFrame, trees: int, **more: Any
) -> tuple[RandomForestClassifier, list[Plant], str]:
    """The forest, its steps, and the start of a link that grows it again."""
    seed = int(rng.integers(10_000))
    forest = RandomForestClassifier(trees, random_state=seed, **more)
    plants = cast(list[Plant], list(forest.steps(table.iloc[:, :-1], table[LABEL].to_numpy())))
    link = f"{PAGE}?data=own&draws={seed}&depth={forest.max_depth or 'none'}"
    return forest, plants, f"{link}&sample={forest.max_samples or 1}"


def _drawn(counts: Ints) -> Ints:
    return np.repeat(np.arange(len(counts)) + 1, counts)


def bootstrap(rng: Generator) -> Question | None:
    n, share = [(6, 1.0), (7, 1.0), (8, 1.0), (8, 0.75), (10, 0.6), (10, 0.8)][rng.integers(6)]
    table = _table(rng, n)
    _, [plant], link = _grow(rng, table, 1, max_depth=1, max_samples=share)
    counts, tree, size = plant.counts, plant.tree, int(plant.counts.sum())
    if counts.max() == 1 or not tree.children(0):
        return None
    rows = np.array(row_options(range(n)))
    missed, chance = rows[counts == 0].tolist(), miss_chance(n, size)
    kept = {
        "Those rows are in the sample. Out of bag means never drawn.": rows[counts > 0].tolist()
    }
    once = (table[LABEL][counts > 0] == "A").mean()
    slips = {
        "That counts each row once. A row counts as often as it was drawn.": 2 * once * (1 - once),
        "That is the sum of the squared shares. Take it from 1.": 1 - tree.impurity[0],
    }
    parts = [
        Part(
            Ask("Which rows are out of bag?", PickAll(rows.tolist(), [missed], kept)),
            "Tick off each row that was drawn.",
            [f"The draws never give {listing(missed)}."],
            f"{link}&step=0",
        ),
        Part(
            Ask("Before the draws, what was the chance that row 1 would be out of bag?", chance),
            "Every draw must miss it, and the draws are independent.",
            [formula(rf"\left(1 - \frac{{1}}{{{n}}}\right)^{{{size}}} = {chance.text}")],
            f"{link}&step=0",
        ),
        Part(
            Ask("What is the Gini impurity of this tree's root?", Amount(tree.impurity[0], slips)),
            "Count the draws of each class, and take their squared shares from 1.",
            [
                "Of the draws, {:.0f} are of class A and {:.0f} of class B.".format(*tree.sums[0]),
                formula(impurity_latex("Gini", tree.sums[0].tolist(), tree.impurity[0])),
            ],
            f"{link}&timeline=tree&step=0",
        ),
    ]
    draws = ", ".join(map(str, rng.permutation(_drawn(counts))))
    given = (
        f"A tree draws {size} of these {n} rows at random, with replacement, and gets rows {draws}."
    )
    return Question([given], parts, table=table, label=LABEL)


def vote(rng: Generator) -> Question | None:
    table, query = _table(rng, 8), rng.integers(1, 9, 2)
    forest, plants, link = _grow(rng, table, 3, max_depth=1)
    trees = [plant.tree for plant in plants]
    if not all(t.children(0) and t.splits.threshold[0] not in query for t in trees):
        return None
    reached = np.array([tree.sums[tree.path(query)[-1].node] for tree in trees])
    share = forest.predict_proba(query[None])[0, 1]
    if abs(share - 0.5) < 0.01 or (reached[:, 0] == reached[:, 1]).any():
        return None
    lines = [
        Row(
            [
                str(number),
                question(tree, tree.splits.at(0)),
                *(f"{a:.0f} A, {b:.0f} B" for a, b in tree.sums[1:]),
            ]
        )
        for number, tree in enumerate(trees, 1)
    ]
    whole = "That gives each tree one whole vote. A mixed leaf divides its vote by its shares."
    majority = (reached[:, 1] > reached[:, 0]).mean()
    slips = {
        whole: majority,
        "That pools the leaves' draws. Each tree has an equal say, however full its leaf.": (
            reached[:, 1].sum() / reached.sum()
        ),
    }
    link += f"&timeline=votes&trees=3&query={query[0]},{query[1]}&step=last"
    each = " + ".join(fraction(b, a + b) for a, b in reached)
    winner, by_heads = (str(CLASSES[int(value > 0.5)]) for value in (share, majority))
    parts = [
        Part(
            Ask(
                f"What probability of B does the forest give to x1 = {query[0]}, x2 = {query[1]}?",
                Amount(share, slips),
            ),
            "Find the point's leaf in each tree and B's share of that leaf. Then average the shares.",
            [formula(rf"P(B) = \frac{{1}}{{3}} \left({each}\right) = {num(share)}")],
            link,
        ),
        Part(
            Ask(
                "Which class does it predict there?",
                Pick(CLASSES.tolist(), [winner], {whole: by_heads} if by_heads != winner else {}),
            ),
            "The class with the higher mean share wins.",
            [f"A has {num(1 - share)} and B has {num(share)}, so it predicts {winner}."],
            link,
        ),
    ]
    given = (
        "Three stumps were grown on bootstrap samples of the rows below; each leaf lists the draws "
        "that reached it. As in scikit-learn, the forest averages its trees' class shares."
    )
    stumps = Table(["Tree", "Test", "If true", "If false"], lines)
    return Question([given, stumps], parts, table=table, label=LABEL)


def out_of_bag(rng: Generator) -> Question | None:
    table, m = _table(rng, 6), 4
    forest, plants, link = _grow(rng, table, m, oob_score=True)
    unseen, y = np.array([plant.counts == 0 for plant in plants]), table[LABEL].to_numpy()
    judged, answers = unseen.any(axis=0), forest.tree_answers(table.iloc[:, :-1])
    row, error = int(unseen.sum(axis=0).argmax()), 1 - forest.oob_score_
    if (forest.oob_decision_function_ == 0.5).any() or not 0 < error < 1:
        return None
    said, trees = CLASSES[most_likely(answers)], np.array([f"tree {t + 1}" for t in range(m)])
    verdicts = CLASSES[most_likely(np.nan_to_num(forest.oob_decision_function_))]
    wrong, saw = int((verdicts != y)[judged].sum()), trees[~unseen[:, row]].tolist()
    lines = [
        Row([str(t + 1), " ".join(map(str, _drawn(plant.counts))), *said[t].tolist()])
        for t, plant in enumerate(plants)
    ]
    tally = [
        Row([str(i + 1), ", ".join(said[unseen[:, i], i]), verdicts[i], y[i]])
        for i in np.flatnonzero(judged)
    ]
    slips = {
        "That lets every tree vote, even those that learned from the row.": float(
            (CLASSES[most_likely(answers.mean(axis=0))] != y).mean()
        )
    }
    if not judged.all():
        slips["That divides by all the rows. Leave out those that every tree drew."] = wrong / len(
            y
        )
    judges, backwards = (
        trees[unseen[:, row]].tolist(),
        "Those trees learned from it, so they may not judge it.",
    )
    parts = [
        Part(
            Ask(
                f"Which trees give row {row + 1} its out-of-bag answer?",
                PickAll(trees.tolist(), [judges], {backwards: saw} if saw else {}),
            ),
            "A tree is a fair judge only of rows that it never saw.",
            [f"Row {row + 1} is not among the draws of {listing(judges)}."],
            f"{link}&trees={m}&step=last",
        ),
        Part(
            Ask("What is the out-of-bag error, as a share from 0 to 1?", Amount(error, slips)),
            "For each row, take the vote of the trees that never drew it, and check it against its class.",
            [
                Table(["Row", "Out-of-bag votes", "Answer", "Class"], tally),
                f"Wrong / judged = {wrong} / {judged.sum()} = {num(error)}.",
            ],
            f"{link}&trees={m}&step=last",
        ),
    ]
    given = (
        "Here are the rows that each of four trees drew, and the class that it gives to each row; "
        "then the rows themselves. A row with no out-of-bag answer is left out of the error."
    )
    forest_table = Table(["Tree", "Rows drawn", *(f"Row {i + 1}" for i in range(len(y)))], lines)
    return Question([given, forest_table], parts, table=table, label=LABEL)


def importance(rng: Generator) -> Question | None:
    table = _table(rng, 8)
    forest, plants, link = _grow(rng, table, 2, max_depth=2)
    trees = [plant.tree for plant in plants]
    removed = np.array([tree.savings() for tree in trees])
    own = np.array([tree.importances() for tree in trees])
    if not removed[0].all() or not removed[1].any():
        return None
    lines, terms = [], []
    for number, tree in enumerate(trees, 1):
        splits = [node for node in tree.nodes() if tree.children(node)]
        facts = [(tree.splits.feature[n] + 1, tree.weight[n], tree.gain[n]) for n in splits]
        lines += [Row([str(number), f"x{f}", num(draws), num(gain, 4)]) for f, draws, gain in facts]
        products = [(f, rf"{num(draws)} \times {num(gain, 4)}") for f, draws, gain in facts]
        top = " + ".join(product for f, product in products if f == 1) or "0"
        bottom = " + ".join(product for _, product in products)
        share = num(own[number - 1, 0])
        terms.append(rf"\text{{tree {number}: }} \frac{{{top}}}{{{bottom}}} = {share}")
    gains, mean = trees[0].total_by_feature(trees[0].gain), forest.feature_importances_[0]
    unweighted = "That adds up the gains alone. Weight each by the draws that reach its node."
    pooled = "That pools the two trees. Find each tree's own shares first, and then average them."
    link += "&timeline=importance&trees=2"
    parts = [
        Part(
            Ask(
                "What is the importance of x1 in tree 1?",
                Amount(own[0, 0], {unweighted: gains[0] / gains.sum()}),
            ),
            "A split removes its draws times its gain. Divide what x1 removes by the tree's total.",
            [formula(terms[0])],
            f"{link}&step=0",
        ),
        Part(
            Ask(
                "What is its importance in the forest?",
                Amount(mean, {pooled: removed[:, 0].sum() / removed.sum()}),
            ),
            "Do the same for tree 2, and give the trees an equal say.",
            [
                formula(
                    terms[1], rf"\frac{{{num(own[0, 0])} + {num(own[1, 0])}}}{{2}} = {num(mean)}"
                )
            ],
            f"{link}&step=1",
        ),
    ]
    given = (
        "These are all the splits of a forest of two trees, grown on the rows below. A feature's "
        "importance in a tree is its share, from 0 to 1, of all the impurity that the tree removes "
        "from its draws. In a forest, it is the mean over the trees."
    )
    splits_table = Table(["Tree", "Splits on", "Draws at the node", "Gini gain"], lines)
    return Question([given, splits_table], parts, table=table, label=LABEL)
