"""What the quiz asks before a visit, and before a fit in a sweep."""

from bisect import bisect

import numpy as np

from algorithms.dbscan import Visit
from algorithms.distances import euclidean
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, exact
from chalkstep.lessons.kit.asking import Amount, Ask, DataRow, Pick
from chalkstep.lessons.kit.quizzing import by_eye

NUMBERED = 20  # Up to this many points have their rows' numbers on the plot.
NOT_ITSELF = "Count the point too: it is one of its own neighbours."
_KINDS = {"core": "core", "border": "border", "noise": "noise, for now"}
_BANDS = {0: "none", 1: "1", 2: "2", 3: "3", 4: "4 to 9", 10: "10 or more"}


def visit(plane: Plane, step: Visit, eps: float, least: int, follows_on: bool) -> Ask:
    """`follows_on` says that the frame on screen is the visit just before."""
    data, row, n = plane.data, plane.data.rows[step.point], step.n_neighbours
    from_queue = step.kind != "noise" and not step.starts_cluster
    if follows_on and len(data.Z) <= NUMBERED:
        if not from_queue and step.number < len(data.Z) - 1:
            return Ask("Click the point that is visited next.", DataRow([int(row)]))
        nearest_miss = np.abs(euclidean(data.Z[[step.point]], data.Z) - eps).min()
        if not data.scaled and by_eye(plane, np.array([0, nearest_miss])):
            prompt = f"Row {row} is next. How many neighbours has it, with eps = {exact(eps)}?"
            return Ask(prompt, Amount(n, {NOT_ITSELF: n - 1}, slack=0))
    rescued = len(step.rescued)
    queued = len(step.joined) - rescued - step.starts_cluster
    if queued and n > least and (rescued or step.number % 2):
        noise = f", and {count(rescued, 'is', 'are')} noise" * bool(rescued)
        return Ask(
            f"Row {row} is core, with {n:,} neighbours counting itself. Of the others, "
            f"{count(n - 1 - queued - rescued, 'is', 'are')} in a cluster{noise}. How many join the queue?",
            Amount(queued, slack=0),
        )
    whence = "comes from the queue" if from_queue else "is in no cluster yet"
    slips = {NOT_ITSELF: _KINDS["border" if from_queue else "noise"]} if n == least else {}
    return Ask(
        f"Row {row} {whence}, and has {count(n - 1, 'other point')} within eps. "
        f"With minPts = {least}, what does its visit make it?",
        Pick(list(_KINDS.values()), [_KINDS[step.kind]], slips),
    )


def clusters(setting: str, k: int) -> Ask:
    names = list(_BANDS.values())
    prompt = f"Predict how many clusters there will be with {setting}."
    return Ask(prompt, Pick(names, [names[bisect(list(_BANDS), k) - 1]]))
