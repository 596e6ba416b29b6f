"""A whole ID3 tree, grown by hand."""

from itertools import product

import numpy as np
import pandas as pd

from algorithms import ID3Classifier
from algorithms.trees.steps import Score, growth
from algorithms.trees.tables import SplitTable
from algorithms.trees.tree import Tree
from chalkstep.exercises.kinds import Block, Part, Question
from chalkstep.exercises.slips import NATURAL_LOG, UNWEIGHTED
from chalkstep.exercises.spacing import apart
from chalkstep.exercises.splitting import NOT_GAIN, splits_worked
from chalkstep.figures.text import fixed, listing
from chalkstep.figures.trees import words
from chalkstep.figures.trees.splits import impurity_terms
from chalkstep.figures.trees.words import amount
from chalkstep.lessons.kit.asking import Amount, Ask, Pick

FEATURES = {
    "Sky": ["cloud", "rain", "sun"],
    "Wind": ["calm", "gusty"],
    "Air": ["cold", "mild", "warm"],
}
NAMES, ANSWERS = list(FEATURES), ["no", "yes"]
DAYS = np.array(list(product(*FEATURES.values())))
CODES = np.array(list(product(*(range(len(values)) for values in FEATURES.values()))))
ROWS = 10
LINK = "decision-tree?data=own&method=id3"
GIVEN = (
    "Grow an ID3 tree that predicts Walk. Split on the most information gain, in bits, with a "
    "branch for each category in the node, until every leaf is pure. Take branches in "
    "alphabetical order, and finish each before the next. After a tie, go on with the earlier column."
)


def grow_id3(rng: np.random.Generator) -> Question | None:
    *rows, new = rng.choice(len(DAYS), ROWS + 1, replace=False)
    walks = _rule(rng)[rows]
    if not 3 <= walks.sum() <= ROWS - 3 or _splits_needed(CODES[rows], walks) not in (2, 3):
        return None
    X, y = pd.DataFrame(DAYS[rows], columns=NAMES), np.take(ANSWERS, walks)
    tree = ID3Classifier().fit(X, y).tree_
    steps = [(i, step) for i, step in enumerate(growth(tree)) if isinstance(step, Score)]
    end = tree.path(DAYS[new])[-1].node
    if len(steps) > 3 or tree.children(end):
        return None
    sheets = [step.table() for _, step in steps]
    if not all(map(_clear, sheets)) or not (gain := _gain(tree, sheets[0])):
        return None
    parts = [_entropy(tree)]
    for number, ((place, step), sheet) in enumerate(zip(steps, sheets, strict=True)):
        parts.append(_choice(tree, step.node, sheet, sheets[number - 1], number, place))
    parts.insert(2, gain)
    parts.append(_prediction(tree, DAYS[new].tolist(), end, sheets[-1]))
    return Question([GIVEN], parts, table=X.assign(Walk=y), label="Walk")


def _rule(rng: np.random.Generator) -> np.ndarray:
    """An answer for every day: one feature decides, or hands the decision to another."""
    first, *others = rng.permutation(len(NAMES))
    second, answers = rng.choice(others, 3), rng.integers(0, 2, (3, 3))
    branch = CODES[:, first]
    return answers[branch, CODES[np.arange(len(CODES)), second[branch]]]


def _splits_needed(codes: np.ndarray, walks: np.ndarray) -> int:
    """At least: the root, and one for each mixed branch of the feature with fewest of those."""
    mixed = [len(set(column[walks == 0]) & set(column[walks == 1])) for column in codes.T]
    return 1 + min(mixed)


def _clear(sheet: SplitTable) -> bool:
    """Whether every feature ties with the best or is well behind it."""
    gains = np.array([c.working.gain for c in sheet.candidates if c.working])
    behind = gains.max() - gains
    return bool(gains.max() > 0.1 and np.all((behind < 1e-9) | (behind > 0.01)))


def _winners(sheet: SplitTable) -> list[str]:
    return [NAMES[c.feature] for c in sheet.candidates if c.verdict in ("best", "tied")]


def _after_a_tie(sheet: SplitTable) -> str:
    tied = _winners(sheet)
    return f"{listing(tied)} tied, and the run follows {tied[0]}. " * (len(tied) > 1)


def _way_to(tree: Tree, node: int) -> list[str]:
    if not node:
        return []
    above = tree.parent.item(node)
    tests = words.conditions(tree, tree.splits.at(above))
    return [*_way_to(tree, above), tests[tree.children(above).index(node)]]


def _entropy(tree: Tree) -> Part:
    value = tree.impurity.item(0)
    return Part(
        Ask("What is the entropy of the root?", Amount(value, {NATURAL_LOG: value * np.log(2)})),
        "Count the no and yes rows, and add −p log₂ p over their two shares.",
        [f"Entropy = {impurity_terms(tree, tree.sums[0], value)} = {amount(value)}."],
        f"{LINK}&step=0",
    )


def _gain(tree: Tree, sheet: SplitTable) -> Part | None:
    assert sheet.best and sheet.best.working
    work, name = sheet.best.working, NAMES[sheet.best.feature]
    slips = {
        UNWEIGHTED: work.before - work.impurities.mean(),
        NOT_GAIN: work.after,
        NATURAL_LOG: work.gain * np.log(2),
    }
    if not apart(work.gain, *slips.values(), gap=0.012):
        return None
    return Part(
        Ask(
            f"{_after_a_tie(sheet)}What is the gain of {name} at the root?",
            Amount(work.gain, slips),
        ),
        "Take the weighted entropy of its branches from the root's entropy.",
        [f"Gain = {amount(work.before)} − {amount(work.after)} = {amount(work.gain)}."],
        f"{LINK}&step=1",
        on_paper="What is the gain of that split?",
    )


def _choice(
    tree: Tree, node: int, sheet: SplitTable, earlier: SplitTable, number: int, step: int
) -> Part:
    works = {NAMES[c.feature]: c.working for c in sheet.candidates if c.working}
    gains = [
        f"{name} gains {fixed(w.before)} − {fixed(w.after)} = {fixed(w.gain)}."
        for name, w in works.items()
    ]
    working: list[Block] = [
        splits_worked(tree, [(name, w.split, w.sums, w.impurities) for name, w in works.items()]),
        " ".join([*gains, words.ROUNDING_NOTE]),
    ]
    prompt, on_paper, slips = "Which feature splits the root?", "", {}
    if node:
        rows = listing([str(row + 1) for row in tree.rows_at(node)[0]])
        place = f"where {listing(_way_to(tree, node))}"
        prompt = (
            f"{_after_a_tie(earlier) * (number > 1)}The next mixed node is {place}, with rows "
            f"{rows}. Which feature splits it?"
        )
        on_paper = "Which feature splits the next mixed node?"
        used = "Every row in this node has the same value of that feature, so it gains nothing."
        slips = {used: NAMES[tree.splits.feature[0]]}
        terms = impurity_terms(tree, tree.sums[node], tree.impurity[node])
        working.insert(0, f"The node {place} has entropy {terms} = {amount(tree.impurity[node])}.")
    return Part(
        Ask(prompt, Pick(NAMES, _winners(sheet), slips)),
        "Use this node's rows alone. For each feature, weight its branches' entropies by their "
        "sizes: the lowest sum is the highest gain.",
        working,
        f"{LINK}&step={step}",
        on_paper=on_paper,
        tells_next=not node,
    )


def _prediction(tree: Tree, day: list[str], leaf: int, last: SplitTable) -> Part:
    rules = {
        node: (listing(_way_to(tree, node)), ANSWERS[tree.value[node].argmax()])
        for node in tree.nodes()
        if not tree.children(node)
    }
    facts = listing([f"{name} = {value}" for name, value in zip(NAMES, day, strict=True)])
    question = f"What does the finished tree predict for {facts}?"
    leaves = " ".join(f"If {tests}: {answer}." for tests, answer in rules.values())
    return Part(
        Ask(
            f"{_after_a_tie(last)}Every leaf is now pure. {question}",
            Pick(ANSWERS, [rules[leaf][1]]),
        ),
        "Start at the root, and at each node take the branch that matches the day.",
        [f"The leaves are these. {leaves}", f"The day reaches the leaf where {rules[leaf][0]}."],
        f"{LINK}&timeline=trace&row={','.join(day)}&step=last",
        on_paper=question,
    )
