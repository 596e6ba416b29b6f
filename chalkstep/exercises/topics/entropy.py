"""Exercises on entropy and the other impurities."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms import DecisionTreeClassifier
from algorithms.base import Ints
from algorithms.trees import tables
from algorithms.trees.impurity import entropy, error_rate, gini
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.slips import NATURAL_LOG, UNWEIGHTED
from chalkstep.exercises.spacing import apart
from chalkstep.exercises.splitting import NOT_GAIN, SQUARED_SHARES, splits_worked
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.text import listing, num
from chalkstep.figures.trees.formulas import gain_latex, impurity_latex, ratio_latex, weighted_latex
from chalkstep.figures.trees.words import amount
from chalkstep.lessons.entropy.split import BRANCHES, worked
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.setup import Setup

IN_BITS = "Work in bits, and count 0 × log₂ 0 as 0."
ENTROPY_HINT = "Add −p log₂ p over the shares p. On a calculator, log₂ p is ln p / ln 2."


def _bits(value: float) -> Amount:
    ten = "That uses log₁₀. Entropy in bits needs log₂."
    return Amount(value, {NATURAL_LOG: value * math.log(2), ten: value * math.log10(2)})


def measure_a_node(rng: np.random.Generator) -> Question | None:
    counts = [*rng.integers(1, 13, 2).tolist(), max(0, int(rng.integers(-2, 11)))]
    bits, mixed, wrong = (float(measure(counts)) for measure in (entropy, gini, error_rate))
    if not (apart(mixed, 1 - mixed, wrong) and apart(wrong, 1 - wrong)):
        return None
    a, b, c = counts
    link = f"entropy?pair={a + b}&c={c}&step={a}"
    share = "That is the share of the commonest class, which is the share that is right."
    parts = [
        Part(
            Ask("What is its entropy, in bits?", _bits(bits)),
            ENTROPY_HINT,
            [formula(impurity_latex("entropy", counts, bits))],
            link,
        ),
        Part(
            Ask(
                "What is its Gini impurity?",
                Amount(mixed, {SQUARED_SHARES: 1 - mixed, "That is the error rate.": wrong}),
            ),
            "Square each class's share, add the squares, and take the sum from 1.",
            [formula(impurity_latex("Gini", counts, mixed))],
            link,
        ),
        Part(
            Ask(
                "What is its error rate, if it predicts its commonest class?",
                Amount(wrong, {share: 1 - wrong, "That is the Gini impurity.": mixed}),
            ),
            "Find the share of the rows that are outside the largest class.",
            [formula(impurity_latex("error rate", counts, wrong))],
            link,
        ),
    ]
    held = listing([f"{n} of class {name}" for n, name in zip(counts, "ABC", strict=True) if n])
    return Question([f"A node has {sum(counts)} rows: {held}."], parts)


def _branches(rng: np.random.Generator, n: int) -> Ints | None:
    counts = rng.integers(0, 8, (n, 2))
    return counts if counts.sum(axis=1).all() and counts.sum(axis=0).all() else None


def _counts_table(counts: Ints) -> Table:
    rows = [Row([str(i), *map(str, row)]) for i, row in enumerate(counts, 1)]
    return Table(["Branch", "Rows of A", "Rows of B"], rows)


def _split_link(counts: Ints, step: int) -> str:
    return f"entropy?timeline=split&branches={BRANCHES.write(counts.tolist())}&step={step}"


def information_gain(rng: np.random.Generator) -> Question | None:
    if (counts := _branches(rng, n := int(rng.integers(2, 4)))) is None:
        return None
    before, sizes, each, after, gain, *_ = worked(counts, entropy)
    plain, nats = each.mean(), math.log(2)
    gains = {UNWEIGHTED: before - plain, NOT_GAIN: after, NATURAL_LOG: gain * nats}
    if not (apart(after, plain, after * nats) and apart(0, gain, *gains.values())):
        return None
    branches = [
        impurity_latex("entropy", row, value, f"branch {i}")
        for i, (row, value) in enumerate(zip(counts.tolist(), each, strict=True), 1)
    ]
    parts = [
        Part(
            Ask("What is the entropy of the node before it is split?", _bits(before)),
            f"Add up each class over the branches. {ENTROPY_HINT}",
            [formula(impurity_latex("entropy", counts.sum(axis=0).tolist(), before))],
            _split_link(counts, 0),
        ),
        Part(
            Ask(
                "What is the weighted entropy of the branches?",
                Amount(after, {UNWEIGHTED: plain, NATURAL_LOG: after * nats}),
            ),
            "Find each branch's entropy, multiply it by the branch's share of the rows, and add.",
            [formula(*branches, weighted_latex(sizes.tolist(), each.tolist(), after))],
            _split_link(counts, n + 1),
        ),
        Part(
            Ask("What is the information gain?", Amount(gain, gains)),
            "Take the weighted entropy after the split from the entropy before it.",
            [formula(gain_latex(before, after, gain))],
            _split_link(counts, n + 2),
        ),
    ]
    given = f"A node is split into these branches. {IN_BITS}"
    return Question([given, _counts_table(counts)], parts)


def gain_ratio(rng: np.random.Generator) -> Question | None:
    if (counts := _branches(rng, n := int(rng.integers(2, 5)))) is None:
        return None
    before, sizes, _, _, gain, spread, ratio = worked(counts, entropy)
    spreads = {
        NATURAL_LOG: spread * math.log(2),
        "That is the entropy of the classes. Split information uses the branch sizes.": before,
    }
    if gain < 0.1 or not apart(spread, *spreads.values()):
        return None
    ratios = {
        "That is upside down. The gain goes on top.": 1 / ratio,
        "That divides by the node's entropy, in place of the split information.": gain / before,
    }
    if not apart(ratio, *ratios.values()):
        return None
    parts = [
        Part(
            Ask("What is its split information?", Amount(spread, spreads)),
            "It is the entropy of the branch sizes. The classes play no part.",
            [formula(impurity_latex("entropy", sizes.tolist(), spread, "split info"))],
            _split_link(counts, n + 3),
        ),
        Part(
            Ask("What is its gain ratio?", Amount(ratio, ratios, slack=0.003)),
            "Divide the gain by the split information.",
            [formula(ratio_latex(gain, spread, ratio))],
            _split_link(counts, n + 4),
        ),
    ]
    given = f"This split has an information gain of {amount(gain)}. Work in bits."
    return Question([given, _counts_table(counts)], parts)


def best_threshold(rng: np.random.Generator) -> Question | None:
    x = np.sort(rng.choice(rng.choice(np.arange(1, 13), 5, replace=False), 8))
    y = rng.choice(["A", "B"], 8)
    if len(set(x)) < 4 or not 3 <= (y == "A").sum() <= 5:
        return None
    tree = DecisionTreeClassifier(max_depth=1).fit(x[:, None], y).tree_
    cuts = tables.thresholds(tree, 0, 0)
    best = np.flatnonzero(np.isclose(cuts.after, cuts.after.min()))
    after, plain = cuts.after.item(best[0]), cuts.impurities[best[0]].mean()
    if len(best) > 2 or not apart(after, plain, cuts.gain[best[0]]):
        return None
    names = [f"x ≤ {num(at)}" for at in cuts.threshold]
    splits = [replace(tree.splits.at(0), threshold=at) for at in cuts.threshold]
    link = f"entropy?timeline=threshold&data=own&measure=gini&step={best[0]}"
    slips = {UNWEIGHTED: plain, "That is the gain: how far Gini falls.": cuts.gain[best[0]]}
    sizes, each = cuts.sizes[best[0]].tolist(), cuts.impurities[best[0]].tolist()
    parts = [
        Part(
            Ask("Which threshold is best?", Pick(names, [names[i] for i in best])),
            "At each one, count both classes on each side, and weight each side's Gini by its size.",
            [splits_worked(tree, zip(names, splits, cuts.sums, cuts.impurities, strict=True))],
            link,
            tells_next=True,
        ),
        Part(
            Ask("What weighted Gini does it reach?", Amount(after, slips)),
            "Multiply each side's Gini by its share of the eight rows, and add.",
            [formula(weighted_latex(sizes, each, after))],
            link,
        ),
    ]
    given = (
        "Thresholds lie midway between neighbouring values of x. "
        "The best leaves the lowest weighted Gini impurity."
    )
    return Question([given], parts, table=pd.DataFrame({"x": x, "class": y}), label="class")


def _worse_yet_better(setup: Setup) -> Score:
    split = worked(np.array(setup.link.values["branches"]), entropy)
    return Score(
        bool(split.each.max() > split.before + 1e-9 and split.gain >= 0.4),
        f"The gain is {amount(split.gain)}. The parent's entropy is {amount(split.before)}, and "
        f"the most mixed branch's is {amount(split.each.max())}.",
    )


KINDS = [
    Kind("node", "Three impurities of a node", measure_a_node),
    Kind("gain", "Information gain", information_gain),
    Kind("ratio", "Split information and gain ratio", gain_ratio),
    Kind("threshold", "The best threshold", best_threshold),
]
CLAIMS = [
    Claim(
        "at-most-one", "Whatever the number of classes, a node's entropy is never above 1 bit.", False,
        "Only with two classes. These three equal classes give log₂ 3 = 1.585 bits.",
        "entropy?pair=10&c=5&step=5",
    ),
    Claim(
        "average", "The entropy after a split is the plain mean of its branches' entropies.", False,
        "Each branch counts by its size. Here one pure row would pull the mean down to 0.499, and "
        "the weighted entropy is 0.948.",
        "entropy?timeline=split&branches=1,0;9,10&step=3",
    ),
    Claim(
        "gini-error", "Gini impurity is the share of a node's rows that its commonest class gets wrong.",
        False, "That is the error rate. At seven to three it is 0.300, and Gini is 0.420.",
        "entropy?pair=10&step=7",
    ),
    Claim(
        "mixed-branch", "A split with a positive gain may have a branch that is more mixed than its parent.",
        True, "Two of these branches have entropy 0.971, above the parent's 0.940. The pure one "
        "outweighs them, and the gain is 0.247.",
        "entropy?timeline=split&branches=2,3;4,0;3,2&step=5",
    ),
    Claim(
        "even", "With two classes, entropy, Gini and error rate are all greatest at the same mix.", True,
        "All three curves peak at half and half: 1 bit, 0.5 and 0.5.",
        "entropy?pair=10&step=5",
    ),
    Claim(
        "sizes-only", "Branches of given sizes always have the same split information, whatever their classes.",
        True,
        "It is the entropy of the branch sizes: 5, 4 and 5 give 1.577. Type other counts with "
        "those sizes, such as 5,0;2,2;0,5, and it stays.",
        "entropy?timeline=split&branches=2,3;4,0;3,2&step=6",
    ),
]  # fmt: skip
CHALLENGES = [
    Challenge(
        "worse-branch", "A good split with a bad branch",
        "Type counts for a split that gains at least 0.4 bits, although one of its branches has "
        "more entropy than the parent.",
        "entropy?timeline=split&branches=2,3;4,0;3,2&step=5",
        ["branches"], _worse_yet_better,
        "A small branch has little weight, however mixed it is. Make the others large and pure.",
    )
]  # fmt: skip
TOPIC = Topic("entropy", KINDS, CLAIMS, CHALLENGES)
