"""A node's arithmetic, worked out on request by the same search that grew the tree."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from algorithms.base import Bools, Floats, Ints
from algorithms.trees import impurity
from algorithms.trees.c45_rules import C45Rules, average_gain, cut_penalty, in_average, net_gain
from algorithms.trees.routing import (
    LEFT,
    RIGHT,
    SHARED,
    Level,
    Split,
    Splits,
    branches_taken,
    send_down,
)
from algorithms.trees.rules import Bids
from algorithms.trees.search import (
    Search,
    choose_splits,
    collect_bids,
    information_of_cuts,
    try_every_cut,
)
from algorithms.trees.tree import Tree

Verdict = Literal[
    "best", "tied", "beaten", "below_average", "no_gain", "small_branch", "constant", "not_offered"
]


@dataclass(frozen=True, eq=False)
class Working:
    """One split, term by term. The arrays have an entry for each branch.

    Rows that C4.5 is going to share are left out of the branches, and `before` is the impurity
    without them: gain = known × (before - after). XGBoost has similarity scores in place of
    impurities, and adds them up: gain = after - before.
    """

    split: Split
    n_rows: Ints
    sums: Floats
    sizes: Floats
    values: Floats
    impurities: Floats
    known: float
    before: float
    after: float
    gain: float
    split_information: float


@dataclass(frozen=True, eq=False)
class Candidate:
    """A feature's best split, if it has one. `gain_ratio` is taken after C4.5's `penalty`."""

    feature: int
    verdict: Verdict
    working: Working | None = None
    n_cuts: int = 0
    penalty: float = 0.0
    gain_ratio: float = 0.0


@dataclass(frozen=True, eq=False)
class SplitTable:
    candidates: tuple[Candidate, ...]  # One for each feature.
    best: Candidate | None  # None if no split is worth making.
    average_gain: float | None  # C4.5's bar, which a candidate must reach.
    averaged: tuple[float, ...] = ()  # The gains, after penalties, that it is the mean of.


class Thresholds(NamedTuple):
    """Every cut of one feature, lowest first. Sums, sizes and impurities are cuts × 2 sides."""

    threshold: Floats
    sums: Floats
    sizes: Floats
    impurities: Floats
    after: Floats
    gain: Floats
    split_information: Floats
    allowed: Bools


def split_table(tree: Tree, node: int) -> SplitTable:
    """What each feature could do at a node, and how it fared."""
    data, _, rules = tree.task
    search, features = _search(tree, node), tree.offered[node].astype(np.intp)[:, None]
    if not len(features) or features[0] < 0:
        features = np.arange(len(data.names))[:, None]
    candidates = [Candidate(feature, "not_offered") for feature in range(len(data.names))]
    if not tree.n_rows[node]:
        return SplitTable(tuple(replace(c, verdict="constant") for c in candidates), None, None)

    bids = collect_bids(search, features)
    lenient = tree.task._replace(rules=replace(rules, min_samples_leaf=1, min_weight=0))
    refused = collect_bids(search._replace(task=lenient), features)
    verdicts = _verdicts(search, features, bids, refused)
    c45 = isinstance(rules, C45Rules)
    penalties = cut_penalty(bids.n_cuts, search.weight) * c45
    for place, feature in enumerate(features[:, 0].tolist()):
        candidates[feature] = Candidate(feature, verdicts[place])
        if verdicts[place] != "constant":
            bid = refused if verdicts[place] == "small_branch" else bids
            threshold, missing = bid.threshold.item(place), bid.missing.item(place)
            work = working(tree, node, Split(feature, threshold, bid.groups[place, 0], missing))
            penalty, n_cuts = penalties.item(place), int(bids.n_cuts.item(place))
            ratio = impurity.gain_ratio(*np.array([work.gain - penalty, work.split_information]))
            candidates[feature] = Candidate(
                feature, verdicts[place], work, n_cuts, penalty, float(ratio)
            )
    best = next((c for c in candidates if c.verdict == "best"), None)
    if not c45 or (average := average_gain(bids, data, search.weight).item()) == np.inf:
        return SplitTable(tuple(candidates), best, None)
    net = net_gain(bids, search.weight)
    return SplitTable(tuple(candidates), best, average, tuple(net[in_average(net, data)].tolist()))


def working(tree: Tree, node: int, split: Split) -> Working:
    """The arithmetic of any split of a node, whether or not the tree made it."""
    data, criterion, rules = tree.task
    level, splits = Level.single(*tree.rows_at(node)), Splits.only(split)
    branch = branches_taken(data.values, level, splits, rules.strict)
    known = branch != SHARED
    whole = Level.single(level.rows[known], level.weights[known])
    below = send_down(whole, splits, branch[known])
    sums, impurities, _ = criterion.summarise(below)
    sums_before, before, parts = criterion.summarise(whole)
    sizes, weight = criterion.weight(sums), tree.weight[node]
    saving = criterion.cost(parts.sum(axis=1))
    saving -= criterion.cost(np.array([below.total(part) for part in parts])).sum()
    return Working(
        split,
        n_rows=below.sizes(),
        sums=sums.T,
        sizes=sizes,
        values=criterion.value(sums).T,
        impurities=impurities,
        known=1.0 if known.all() else criterion.weight(sums_before).item() / weight,
        before=before.item(),
        after=float(criterion.after(sizes, impurities)),
        gain=tidy_gain(criterion.gain(saving, weight), rules.slack(whole, before, parts)).item(),
        split_information=float(impurity.split_information([*sizes, level.weights[~known].sum()])),
    )


def thresholds(tree: Tree, node: int, feature: int, missing: int = RIGHT) -> Thresholds:
    """Every threshold of a numeric feature at a node, with missing values sent LEFT or RIGHT."""
    data, criterion, rules = tree.task
    if data.is_category[feature]:
        raise ValueError(f"{data.names[feature]} holds categories, so it has no thresholds.")
    search, features = _search(tree, node), np.array([[feature]])
    if not tree.n_rows[node]:
        raise ValueError(f"No training row reaches node {node}, so it has no thresholds.")
    search = search._replace(parts=criterion.full_parts(search.level))
    cuts = try_every_cut(search, features, LEFT if missing == LEFT else RIGHT)
    at = np.flatnonzero(cuts.possible)
    sums = np.stack([cuts.left[:, 0, at], cuts.right[:, 0, at]], axis=1)
    sizes, impurities = criterion.weight(sums), criterion.impurity(sums)
    below, above = cuts.values[:, at], cuts.values[:, at + 1]
    return Thresholds(
        rules.threshold(below, above, data, features)[0],
        criterion.plain_sums(sums, tree.sums[node]).T,
        sizes.T,
        impurities.T,
        criterion.after(sizes, impurities),
        tidy_gain(cuts.gain[0, at], search.slack),
        information_of_cuts(search, cuts)[0, at],
        cuts.allowed[0, at],
    )


def _search(tree: Tree, node: int) -> Search:
    level = Level.single(*tree.rows_at(node))
    return Search.of(tree.task, level, *tree.task.criterion.summarise(level))


def tidy_gain(gain: Floats, slack: Floats) -> Floats:
    """A gain that is only rounding is shown as zero."""
    return np.where(np.abs(gain) <= 1e-4 * slack, 0.0, gain)


def _verdicts(search: Search, features: Ints, bids: Bids, refused: Bids) -> list[Verdict]:
    data, _, rules = search.task
    scores = rules.scores(bids, data, search.weight)
    chosen, _ = choose_splits(search, features, bids)
    useless = ~rules.worthwhile(bids.gain, search.weight, search.slack)
    if isinstance(rules, C45Rules):
        useless |= bids.gain - cut_penalty(bids.n_cuts, search.weight) <= search.slack
    tests = {
        "constant": refused.gain == -np.inf,
        "small_branch": bids.gain == -np.inf,
        "best": (features == chosen.feature) & (chosen.n_branches > 0),
        "no_gain": useless,
        "below_average": scores == -np.inf,
        "tied": scores >= scores.max() - search.slack,
    }
    return np.select(list(tests.values()), list(tests), "beaten")[:, 0].tolist()
