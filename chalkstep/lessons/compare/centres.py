"""k-means beside a Gaussian mixture from the same start, or one of them from two seeds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms import KMeans
from algorithms.agreement import match_clusters
from algorithms.base import Estimator, Ints
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.clusters import ClusterPlane
from chalkstep.figures.text import count, listing
from chalkstep.lessons.compare.clusterers import differing
from chalkstep.lessons.compare.lockstep import Side, Verdict, lockstep, values_for
from chalkstep.lessons.gmm import rounds as mixture
from chalkstep.lessons.gmm.model import COVARIANCE, build
from chalkstep.lessons.kit.asking import Ask, Pick
from chalkstep.lessons.kit.clustering import START, K, any_table, run_steps
from chalkstep.lessons.kit.lesson import Needs, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Values
from chalkstep.lessons.kmeans import rounds as means

ALGORITHMS = {"kmeans": "k-means", "gmm": "Gaussian mixture"}
NEEDS = replace(any_table("stretched", Needs.most_rows), axes=(2, 2))
LIKELIEST = "A mixture's point counts as being in its likeliest component."


class Followed(NamedTuple):
    side: Side
    labels: list[Ints]  # The points' clusters at each step after the start.
    model: Estimator


def play_mixture(data: Dataset, values: Values) -> Run[int]:
    runs = [_follow(data, values, key, values["start"], title) for key, title in ALGORITHMS.items()]
    opening = f"Both start from the same {count(values['k'], 'point')}, drawn at random."
    return _together(data, runs, opening, [LIKELIEST], match=False)


def play_seeds(data: Dataset, values: Values) -> Run[int]:
    seeds = values["start"], values["other"]
    runs = [_follow(data, values, values["algorithm"], seed, f"Seed {seed}") for seed in seeds]
    opening = (
        f"Each seed draws {count(values['k'], 'point')} to start from. No point has a cluster yet."
    )
    notes = [
        "Clusters are matched by overlap, so the same groups in other colours count as the same."
    ]
    return _together(
        data, runs, opening, notes + [LIKELIEST] * (values["algorithm"] == "gmm"), match=True
    )


def _follow(data: Dataset, values: Values, algorithm: str, seed: int, title: str) -> Followed:
    """The steps of both lessons are places among their algorithm's steps."""
    timeline = (mixture if algorithm == "gmm" else means).TIMELINE
    own = values_for(timeline, data, values, init="random", start=seed)
    if algorithm == "gmm":
        model: Estimator = build(data, own)
        labels = [step.responsibilities.argmax(axis=1) for step in run_steps(model, data)[1:]]
    else:
        model = KMeans(values["k"], init="random", random_state=seed)
        labels = [step.labels for step in run_steps(model, data)[1:]]
    return Followed(Side(title, timeline.play(data, own), range(len(labels) + 1)), labels, model)


def _together(
    data: Dataset, runs: Sequence[Followed], opening: str, notes: list[str], *, match: bool
) -> Run[int]:
    plane, last = ClusterPlane(data), max(len(run.labels) for run in runs)

    def parted(i: int) -> Ints:
        one, other = (run.labels[min(i, len(run.labels)) - 1] for run in runs)
        return differing(one, other) if match else np.flatnonzero(one != other)

    def ask(before: int, i: int) -> Ask | None:
        if not before or before != i - 1:
            return None
        move = "points choose their clusters again" if i % 2 else "the clusters are refitted"
        change, options = len(parted(i)) - len(parted(before)), ["fewer", "as many", "more"]
        return Ask(
            f"Next, {move}. Will the two runs then differ on fewer points, as many, or more?",
            Pick(options, [options[np.sign(change) + 1]]),
        )

    def judge(i: int) -> Verdict:
        if not i:
            return Verdict(False, opening)
        apart, when = parted(i), "At the end" if i == last else f"In round {(i + 1) // 2}"
        words = f"{when}, they group every point alike."
        if len(apart):
            rows = listing(map(str, data.rows[apart[:5]]))
            which = f"row{'s' * (len(apart) > 1)} {rows}" if len(apart) <= 5 else "ringed"
            share = f"{len(apart):,} of the {len(data.y):,} points"
            words = f"{when}, they put {share} in different clusters ({which})."
        words += "".join(
            f" {side.title} has stopped." for side, labels, _ in runs if len(labels) < i < last
        )
        return Verdict(len(apart) > 0, words, [plane.rings(apart, style.MUTED)])

    return lockstep(
        [run.side for run in runs],
        judge,
        [*plane.notes(), *notes],
        agreeing="After the next step, will the two runs group every point alike?",
        ask=ask,
        script=lambda: _script(runs, match),
        keep=lambda steps: thinned(steps, 40),
    )


def _script(runs: Sequence[Followed], match: bool) -> Script:
    lines = [
        f"left = {written(runs[0].model)}",
        f"right = {written(runs[1].model)}",
        "one, other = left.fit(X).labels_, right.fit(X).labels_",
        *["other = match_clusters(other, one)[other]"] * match,
        'print("Cluster sizes:", np.bincount(one), "and", np.bincount(other))',
        'print("Points that end in different clusters:", (one != other).sum())',
    ]
    return Script("\n".join(lines), uses=[match_clusters] * match)


MIXTURE = Timeline("mixture", "k-means, GMM", NEEDS, [K, START, COVARIANCE], play_mixture)
SEEDS = Timeline(
    "seeds",
    "Two seeds",
    replace(NEEDS, default="blobs"),
    [
        Choice("algorithm", "Algorithm", "kmeans", ALGORITHMS),
        K,
        replace(START, label="Seed on the left"),
        replace(START, name="other", label="Seed on the right", default=1),
        replace(COVARIANCE, when=("algorithm", "gmm")),
    ],
    play_seeds,
)
