"""Exercises on XGBoost."""

from chalkstep.exercises.kinds import Challenge, Claim, Kind, Score, Topic
from chalkstep.exercises.topics.xgboost.questions import (
    PAGE,
    best_gain,
    leaf_weight,
    missing_values,
    prune,
)
from chalkstep.figures.text import count, percent
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.xgboost.model import (
    fitted,
)


def _few_splits(setup: Setup) -> Score:
    data = setup.data
    assert data
    boosted = fitted(data, setup.link.values, setup.link.values["rounds"])
    splits = sum(len(step.new_trees[0].leaves()) - 1 for step in boosted.rounds)
    right = float((boosted.answers(len(boosted.rounds)) == data.y)[data.test].mean())
    says = f"{percent(right)} of test rows, with {count(splits, 'split')}."
    return Score(right >= 0.97 and splits <= 20, says)


CLAIMS = [
    Claim(
        "weight-is-rows",
        "min_child_weight is the fewest rows that a branch may have.",
        False,
        "It is a sum of Hessians. These seven rows weigh 1.714 together, so with min_child_weight = 1 "
        "they cannot be split at all.",
        f"{PAGE}?timeline=tree&data=maximal-margin&weight=1&step=0",
    ),
    Claim(
        "gamma-cuts-all",
        "Each split in a finished XGBoost tree gains at least γ.",
        False,
        "Pruning works up from the leaves, and stops at a split that is worth keeping. Here the "
        "root gains less than γ = 10 and stays, for the splits below it.",
        f"{PAGE}?timeline=tree&data=xor&noise=0.3&gamma=10&step=last",
    ),
    Claim(
        "fills-gaps",
        "XGBoost handles a missing value by putting the feature's mean in its place.",
        False,
        "Nothing is filled in. Each split tries the missing rows on both sides, and keeps the side "
        "that gains more: here the left, and the right if you blank high values.",
        f"{PAGE}?timeline=missing&data=penguins&class=Gentoo&step=2",
    ),
    Claim(
        "l1-zeros",
        "A large enough L1 penalty makes every leaf exactly 0.",
        True,
        "α comes off the size of G, down to zero. Here it exceeds every G, and the model is left "
        "predicting the mean. λ only shrinks the leaves.",
        f"{PAGE}?timeline=alpha&data=wave&step=last",
    ),
    Claim(
        "same-as-boosting",
        "With squared error and no penalties, XGBoost can grow the very trees of gradient boosting.",
        True,
        "Every h is 1, so −G / H is the mean residual, and the gain is the fall in squared error. "
        "Side by side with λ = 0, the two never part.",
        "compare?timeline=boosting&data=wave&lambda=0&step=last",
    ),
    Claim(
        "sure-rows",
        "With two classes, a row counts for less in H when the model is surer of it, rightly or wrongly.",
        True,
        "h = p(1 − p) does not involve y. It is 0.25 at p = 0.5, and near 0 at either end: compare "
        "p and h down the table.",
        f"{PAGE}?data=hours-studied&weight=0&step=last",
    ),
]

TOPIC = Topic(
    PAGE,
    [
        Kind("leaf", "From gradients to a leaf", leaf_weight),
        Kind("gain", "The gain of a split", best_gain),
        Kind("missing", "Missing values", missing_values),
        Kind("prune", "Prune by γ", prune),
    ],
    CLAIMS,
    [
        Challenge(
            "few-splits",
            "Make every split count",
            "Get 97% of the moons' test rows right, with 20 splits at most over all 20 rounds.",
            f"{PAGE}?data=moons&rounds=20&step=last",
            ["rate", "depth", "lambda", "alpha", "gamma", "weight"],
            _few_splits,
            "γ cuts the splits that gain little. With a higher rate, the first few trees do the work.",
        )
    ],
)
