"""Exercises on DBSCAN."""

from typing import Any

import numpy as np

from algorithms import DBSCAN
from algorithms.base import Floats
from algorithms.dbscan import NOISE, k_distances, neighbours
from algorithms.distances import euclidean
from chalkstep.exercises import slips
from chalkstep.exercises.clustering import about_points, line_points, own_link, squares
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.points import places, row_options, rows_in_words
from chalkstep.exercises.slips import telling
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.text import count, num
from chalkstep.lessons.dbscan.model import build
from chalkstep.lessons.kit.asking import Amount, Ask, DataRow, Pick, PickAll
from chalkstep.lessons.kit.setup import Setup

ON_THE_EDGE = "That leaves out points exactly eps away, which are neighbours too."


class Scan:
    """A finished run on a few points, and the wording that its questions share."""

    def __init__(self, X: Floats, eps: float, least: int) -> None:
        steps: list[Any] = list(DBSCAN(eps, min_samples=least).steps(X))
        *self.visits, finish = steps
        self.X, self.least, self.labels = X, least, finish.labels
        self.core, self.near = self.visits[-1].core, euclidean(X, X) <= eps
        self.kinds = np.where(self.core, "core", np.where(self.labels == NOISE, "noise", "border"))
        self.options = row_options(range(len(X)))
        self.link = own_link("dbscan", eps=eps, minpts=least)
        self.rules = (
            f"DBSCAN has eps = {num(eps)} and minPts = {least}. A point's neighbours are the "
            "points at most eps away in a straight line, itself included."
        )

    def at_visit(self, row: int) -> str:
        return f"{self.link}&step={next(v.number for v in self.visits if v.point == row)}"

    def table(self) -> Table:
        rows = [
            Row(
                [
                    str(i + 1),
                    rows_in_words(np.flatnonzero(near)),
                    f"{near.sum()} {sign} {self.least}",
                ]
            )
            for i, (near, sign) in enumerate(
                zip(self.near, np.where(self.core, "≥", "<"), strict=True)
            )
        ]
        return Table(["Row", "Neighbours", "Count against minPts"], rows)

    def which_are_core(self) -> Part:
        core, without = np.flatnonzero(self.core), self.near.sum(axis=1) > self.least
        slipped = telling(
            row_options(core), {slips.NOT_ITSELF: row_options(np.flatnonzero(without))}
        )
        return Part(
            Ask("Which rows are core points?", PickAll(self.options, [row_options(core)], slipped)),
            "List each row's neighbours, and compare their number with minPts.",
            [self.table(), f"That makes {rows_in_words(core)} core."],
            f"{self.link}&step=last",
        )


def _distances_from(X: Floats, row: int) -> Table:
    d = euclidean(X[[row]], X)[0]
    rows = [Row([str(i + 1), squares(X[row], X[i]), num(d[i])]) for i in d.argsort(kind="stable")]
    return Table(["Row", f"d² from row {row + 1}", "d"], rows)


def one_point(rng: np.random.Generator) -> Question | None:
    X, eps = places(rng, 7, 1, 7), int(rng.integers(2, 4))
    wanted = rng.choice(["core", "border", "noise"])
    scan = Scan(X, eps, int(rng.integers(3, 5)))
    candidates = np.flatnonzero((scan.kinds == wanted) & (scan.near.sum(axis=1) > 1))
    if not len(candidates):
        return None
    row = int(rng.choice(candidates))
    near = neighbours(X, row, eps)
    n, cores = len(near), near[scan.core[near]]
    inside = int(np.sum(euclidean(X[[row]], X) < eps))
    because = {
        "core": f"{n} ≥ {scan.least}, so it is core.",
        "border": f"{n} < {scan.least}, so it is not core. It is a neighbour of a core point "
        f"({rows_in_words(cores)}), so it is a border point.",
        "noise": f"{n} < {scan.least}, so it is not core. Nor is any of its neighbours, so it is noise.",
    }
    mistaken = {
        "core": {slips.NOT_ITSELF: "border"} if n == scan.least else {},
        "border": {"It has too few neighbours, but that is not all: one of them is core.": "noise"},
        "noise": {"A border point needs a core neighbour, and none of these is core.": "border"},
    }
    parts = [
        Part(
            Ask(
                f"How many neighbours has row {row + 1}?",
                Amount(n, {slips.NOT_ITSELF: n - 1} | telling(n, {ON_THE_EDGE: inside}), slack=0),
            ),
            "Compare each squared distance with eps squared.",
            [_distances_from(X, row), f"d ≤ {eps} for {rows_in_words(near)}, which makes {n}."],
            scan.at_visit(row),
        ),
        Part(
            Ask(
                f"What is row {row + 1} when DBSCAN has finished?",
                Pick(list(because), [str(wanted)], mistaken[wanted]),
            ),
            "If it has too few neighbours to be core, find out whether any of them is core.",
            [scan.table(), because[wanted]],
            f"{scan.link}&step=last",
        ),
    ]
    return about_points(X, [scan.rules], parts)


def every_point(rng: np.random.Generator) -> Question | None:
    X = line_points(rng, 8, 24)
    scan = Scan(X, int(rng.integers(2, 4)), 3)
    if len(set(scan.kinds)) < 3:
        return None
    core, border, noise = (
        np.flatnonzero(scan.kinds == kind) for kind in ("core", "border", "noise")
    )
    k, end = int(scan.labels.max()) + 1, f"{scan.link}&step=last"
    clusters = "; ".join(rows_in_words(np.flatnonzero(scan.labels == c)) for c in range(k))
    too_many = "That includes border points: those with a core point among their neighbours."
    parts = [
        scan.which_are_core(),
        Part(
            Ask(
                f"With {rows_in_words(core)} core, which rows are noise?",
                PickAll(
                    scan.options,
                    [row_options(noise)],
                    {too_many: row_options(np.flatnonzero(~scan.core))},
                ),
            ),
            "Of the rows that are not core, set aside those within eps of a core point.",
            [
                f"Not core, but within eps of a core point: {rows_in_words(border)}. "
                f"That leaves {rows_in_words(noise)} as noise."
            ],
            end,
            on_paper="Which rows are noise?",
        ),
        Part(
            Ask(
                "How many clusters are there?",
                Amount(k, {"Noise is not a cluster.": k + 1}, slack=0),
            ),
            "Core points that are neighbours share a cluster. Follow those links as far as they go.",
            [
                f"Linked core points, with their border points, make {count(k, 'cluster')}: {clusters}."
            ],
            end,
        ),
    ]
    return about_points(X, [scan.rules], parts)


def disputed_border(rng: np.random.Generator) -> Question | None:
    eps = 5
    gaps = rng.choice(np.arange(2, eps + 1), 2, replace=False)
    if gaps.sum() <= eps:
        return None
    left, right = ([gap, *(eps + 1 + rng.choice(gap + 1, 3, replace=False))] for gap in gaps)
    offsets = rng.permutation([0, *np.negative(left), *right])
    row, X = int(np.abs(offsets).argmin()), offsets[:, None] + float(rng.integers(12, 20))
    scan = Scan(X, eps, 4)
    if scan.labels.max() != 1 or scan.kinds[row] != "border":
        return None
    cores = np.flatnonzero(scan.near[row] & scan.core)
    if len(cores) < 2:
        return None
    (first, second), starter = cores[scan.labels[cores].argsort()], int(scan.core.argmax())
    reached = {c: f"row {c + 1}, {abs(offsets[c])} away" for c in cores}
    own, other = (f"row {c + 1}’s cluster" for c in (first, second))
    slipped = {"It has too few neighbours to be core, but a core point reaches it.": "neither"}
    if abs(offsets[second]) < abs(offsets[first]):
        slipped[
            "That holds its nearest core point, but it joins the first cluster to reach it."
        ] = other
    parts = [
        scan.which_are_core(),
        Part(
            Ask(
                "Which row starts the first cluster?",
                DataRow(
                    [starter + 1], telling(starter + 1, {"Only a core point can start one.": 1})
                ),
            ),
            "Go down the table. A row with too few neighbours is noise for now, and starts nothing.",
            [f"Row {starter + 1} is the first core point in the table."],
            scan.at_visit(starter),
        ),
        Part(
            Ask(
                f"Which cluster does row {row + 1} end in?",
                Pick([*sorted([own, other]), "neither"], [own], slipped),
            ),
            "A cluster is grown in full before the next one starts, and it keeps what it reaches.",
            [
                f"Row {row + 1} is within eps of two core points: {reached[first]}, and "
                f"{reached[second]}. The cluster that row {starter + 1} starts grows first. It "
                f"holds row {first + 1}, so it takes row {row + 1}."
            ],
            scan.at_visit(first),
        ),
    ]
    order = "Rows are tried in table order, and each cluster is grown in full before the next."
    return about_points(X, [f"{scan.rules} {order}"], parts)


def least_eps(rng: np.random.Generator) -> Question | None:
    X, least = places(rng, 7), int(rng.integers(3, 6))
    needed, one_more = (k_distances(X, k)[0] for k in (least, least + 1))
    slipped = {slips.SQUARED: needed**2, slips.NOT_ITSELF: one_more}
    part = Part(
        Ask("What is the least eps that makes row 1 a core point?", Amount(needed, slipped)),
        "Sort the distances from row 1, its own 0 among them, and count along to minPts.",
        [
            _distances_from(X, 0),
            f"eps must reach number {least} in this list. That is row 1's k-distance.",
            formula(rf"\text{{eps}} = \sqrt{{{needed**2:.0f}}} = {num(needed)}"),
        ],
        own_link("dbscan", eps=np.ceil(1000 * needed) / 1000, minpts=least, step=0),
    )
    given = (
        f"With minPts = {least}, a core point needs {least} points, itself included, at most eps "
        "away in a straight line."
    )
    return about_points(X, [given], [part])


def two_moons(setup: Setup) -> Score:
    assert setup.data
    labels = build(setup.link.values).fit_predict(setup.data.Z)
    sizes, noise = np.bincount(labels[labels != NOISE]), int(np.sum(labels == NOISE))
    smallest = f", the smallest of {count(sizes.min(), 'point')}" if len(sizes) > 1 else ""
    return Score(
        bool(len(sizes) == 2 and sizes.min() >= 135 and noise <= 5),
        f"{count(len(sizes), 'cluster')}{smallest}, and {count(noise, 'noise point')}.",
    )


_FOUR = "dbscan?data=three-and-one&eps=1&minpts=3"
_DISPUTED = "dbscan?data=disputed-border&scale=none&eps=1&minpts=4&step=last"
CLAIMS = [
    Claim(
        "nearest-core",
        "In standard DBSCAN, a border point goes to the cluster of the core point that is closest to it.",
        False,
        "It stays with the first cluster to reach it. Row 5 is closest to row 6, in cluster 2, "
        "and yet it is in cluster 1.",
        _DISPUTED,
    ),
    Claim(
        "noise-is-final",
        "A point that a visit has marked as noise never joins a cluster.",
        False,
        "Row 1 was noise after its own visit. Row 2 is core, and takes it in as a border point.",
        f"{_FOUR}&step=1",
    ),
    Claim(
        "eps-and-clusters",
        "Raising eps can only lower the number of clusters, or leave it as it is.",
        False,
        "A tiny eps gives no clusters at all. Step on: their number climbs as points become core, "
        "and only then falls.",
        "dbscan?timeline=eps&data=moons&noise=0.1&step=0",
    ),
    Claim(
        "itself",
        "With minPts = 3, a point needs only two others within eps to be core.",
        True,
        "A point is one of its own neighbours. Row 2 has just rows 1 and 3 in reach, and is core.",
        f"{_FOUR}&step=1",
    ),
    Claim(
        "far-apart",
        "Two points of one cluster can be more than ten times eps apart.",
        True,
        "A cluster spreads from one core point to the next, so it runs the length of an arm.",
        "dbscan?data=spirals&n=600&noise=0.08&eps=0.25&step=last",
    ),
    Claim(
        "core-stays",
        "Raising eps never turns a core point into a border point or noise.",
        True,
        "A wider circle loses no neighbours. Step on: the line only rises past more points.",
        "dbscan?timeline=eps&data=stretched",
    ),
]

TOPIC = Topic(
    "dbscan",
    [
        Kind("neighbours", "One point's neighbours", one_point),
        Kind("sorting", "Core, border and noise", every_point),
        Kind("disputed", "A disputed border point", disputed_border),
        Kind("k-distance", "The least eps", least_eps),
    ],
    CLAIMS,
    [
        Challenge(
            "moons",
            "Two clean moons",
            "Find exactly two clusters, of at least 135 points each, with at most 5 points as noise.",
            "dbscan?data=moons&noise=0.14&eps=0.1&minpts=5&step=last",
            ["eps", "minpts"],
            two_moons,
            "If a thin trail joins the moons, a higher minPts stops its points from being core.",
        )
    ],
)
