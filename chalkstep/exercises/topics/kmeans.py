"""Exercises on k-means."""

from itertools import islice
from typing import Any

import numpy as np

from algorithms import KMeans
from algorithms.base import Floats
from algorithms.distances import euclidean, squared_euclidean
from algorithms.kmeans import Assign, Move
from algorithms.silhouette import silhouettes, within_and_between
from chalkstep.exercises import slips
from chalkstep.exercises.clustering import about_points, own_link, squares
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.points import PLANE, added, in_link, places, row_options, rows_in_words
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.text import count, listing, num, point
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, DataRow, PickAll
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.kmeans.rounds import build
from chalkstep.lessons.kmeans.working import NOT_DIVIDED

N = 6
CLEAR = 0.3  # Squared distances that differ by less could swap places when centres are rounded.


def _rounds(X: Floats) -> tuple[list[Any], str, str] | None:
    """The steps from the first two rows, their link and the rules, if no point is ever in doubt."""
    steps: list[Any] = list(KMeans(2, init=X[:2]).steps(X))
    if min(np.ptp(squared_euclidean(X, s.centres), axis=1).min() for s in steps[::2]) < CLEAR:
        return None
    rules = (
        f"k-means starts with centre 1 at {point(X[0])} and centre 2 at {point(X[1])}. A round "
        "assigns the points by straight-line distance, and then moves the centres."
    )
    return steps, own_link("kmeans", init="placed", centres=in_link(X[:2])), rules


def _assigning(X: Floats, step: Assign, link: str) -> Part:
    first = np.flatnonzero(step.labels == 0)
    by_streets = np.abs(X[:, None] - step.centres).sum(axis=2) @ [1, -1]
    slipped = {}
    if by_streets.all() and not np.array_equal(by_streets < 0, step.labels == 0):
        says = "That adds the gaps as they are. Square each gap before adding."
        slipped[says] = row_options(np.flatnonzero(by_streets < 0))
    rows = [
        Row([str(i + 1), *(squares(x, centre) for centre in step.centres), str(label + 1)])
        for i, (x, label) in enumerate(zip(X, step.labels, strict=True))
    ]
    heads = ["Row", *(f"d² to {point(centre)}" for centre in step.centres), "Joins"]
    then = " No point changes cluster, so k-means stops." * bool(step.stop)
    return Part(
        Ask(
            f"Round {step.n_iter}: the centres are at {listing(map(point, step.centres))}. "
            "Which rows join centre 1?",
            PickAll(row_options(range(len(X))), [row_options(first)], slipped),
        ),
        "Find each row's squared distance to both centres, and take the smaller. No roots are needed.",
        [Table(heads, rows), f"Centre 1 gets {rows_in_words(first)}.{then}"],
        f"{link}&step={2 * step.n_iter - 1}",
        on_paper=f"Round {step.n_iter}: which rows join centre 1?",
    )


def _moving(X: Floats, step: Move, link: str) -> Part:
    boxes, lines = [], []
    for c, centre in enumerate(step.centres):
        members = X[step.labels == c]
        for name, mean, total in zip(PLANE, centre, members.sum(axis=0), strict=True):
            summed = {NOT_DIVIDED: total} if len(members) > 1 else {}
            boxes.append(Amount(mean, summed, name=f"c{'₁₂'[c]} {name}"))
        means = ", ".join(rf"\frac{{{added(column)}}}{{{len(members)}}}" for column in members.T)
        lines.append(rf"c_{c + 1} = \left({means}\right) = {point(centre)}")
    return Part(
        Ask(
            f"Round {step.n_iter}: cluster 1 is {rows_in_words(np.flatnonzero(step.labels == 0))}, "
            "and cluster 2 is the rest. Where do the centres c₁ and c₂ move to?",
            Amounts(boxes),
        ),
        "Average each feature over the cluster's own rows. The old centre plays no part.",
        [formula(*lines)],
        f"{link}&step={2 * step.n_iter}",
        on_paper=f"Round {step.n_iter}: where do the centres c₁ and c₂ move to?",
    )


def _scoring(X: Floats, step: Move, link: str, before: float) -> Part:
    own = step.centres[step.labels]
    each = np.sum((X - own) ** 2, axis=1)
    slipped = {
        slips.UNSQUARED: np.sqrt(each).sum(),
        "That is the mean over the rows. The sum of squares is their total.": each.mean(),
        "That uses the old centres. Measure to the centres after they move.": before,
    }
    rows = [Row([str(i + 1), point(own[i]), squares(X[i], own[i])]) for i in range(len(X))]
    return Part(
        Ask(
            f"With the centres at {listing(map(point, step.centres))}, and "
            f"{rows_in_words(np.flatnonzero(step.labels == 0))} in cluster 1, "
            "what is the within-cluster sum of squares?",
            Amount(step.inertia, slipped, slack=0.02),
        ),
        "Add up every row's squared distance to the centre of its own cluster.",
        [Table(["Row", "Its centre", "d²"], rows), f"{added(each)} = {num(step.inertia)}"],
        f"{link}&step={2 * step.n_iter}",
        on_paper="What is the within-cluster sum of squares after that move?",
    )


def one_round(rng: np.random.Generator) -> Question | None:
    X = places(rng, N)
    if not (run := _rounds(X)):
        return None
    (_, assign, move, *_), link, rules = run
    if np.bincount(move.labels).min() < 2:
        return None
    parts = [
        _assigning(X, assign, link),
        _moving(X, move, link),
        _scoring(X, move, link, assign.inertia),
    ]
    return about_points(X, [rules], parts)


def to_the_end(rng: np.random.Generator) -> Question | None:
    X = places(rng, N)
    if not (run := _rounds(X)) or run[0][-1].n_iter != 3:
        return None
    (_, *steps), link, rules = run
    parts = [
        _assigning(X, step, link) if isinstance(step, Assign) else _moving(X, step, link)
        for step in steps
    ]
    given = f"{rules} It stops when no point changes cluster."
    return about_points(X, [given], parts)


def next_centre(rng: np.random.Generator) -> Question | None:
    X, seed = places(rng, N), int(rng.integers(100))
    draws: list[Any] = list(islice(KMeans(3, random_state=seed).steps(X), 3))
    (*chosen, row), chances = [draw.row for draw in draws], draws[2].chances
    both = squared_euclidean(X, X[chosen])
    nearest, likeliest = both.min(axis=1), np.flatnonzero(chances == chances.max())
    slipped = {
        slips.UNSQUARED: np.sqrt(nearest[row]) / np.sqrt(nearest).sum(),
        "That measures to the newest centre only. Use each row's nearest centre.": (
            both[row, 1] / both[:, 1].sum()
        ),
        "That gives each remaining row the same chance, as a plain random start does.": 1 / (N - 2),
    }
    rows = [
        Row([str(i + 1), *(squares(x, X[c]) for c in chosen), num(nearest[i])])
        for i, x in enumerate(X)
    ]
    table = Table(["Row", *(f"d² to row {c + 1}" for c in chosen), "D², the smaller"], rows)
    link = own_link("kmeans", init="plus", k=3, start=seed, step=2)
    share = rf"\frac{{{num(nearest[row])}}}{{{added(nearest)}}} = {num(chances[row])}"
    parts = [
        Part(
            Ask("Which row is likeliest to become centre 3?", DataRow((likeliest + 1).tolist())),
            "For each row, find D², its squared distance to the nearer of the two centres.",
            [table, f"D² is largest at {rows_in_words(likeliest)}."],
            link,
        ),
        Part(
            Ask(f"What is the chance that row {row + 1} is drawn?", Amount(chances[row], slipped)),
            "A row's chance is its share of the total of D² over all the rows.",
            [formula(rf"P = \frac{{D^2}}{{\sum D^2}} = {share}")],
            link,
        ),
    ]
    given = (
        f"k-means++ has drawn row {chosen[0] + 1} as centre 1, and then row {chosen[1] + 1} as "
        "centre 2. It now makes one draw for centre 3."
    )
    return about_points(X, [given], parts)


def one_silhouette(rng: np.random.Generator) -> Question | None:
    X = places(rng, N + 1)
    labels, distances = KMeans(3, random_state=0).fit_predict(X), euclidean(X, X)
    own, d = labels == labels[0], distances[0]
    if own.sum() != 3:
        return None
    a, b = (pair[:1] for pair in within_and_between(distances, labels))
    s, (a,), (b,) = silhouettes(a, b)[0], a, b
    clusters = [np.flatnonzero(labels == c) for c in range(3)]
    others = [rows[rows > 0] for rows in clusters]
    means = [
        Row(
            [
                f"{c + 1}{' (its own)' * bool(c == labels[0])}",
                ", ".join(f"√{d[i] ** 2:.0f}" for i in rows),
                f"({added(d[rows])}) / {len(rows)} = {num(d[rows].mean())}",
            ]
        )
        for c, rows in enumerate(others)
    ]
    itself = {"That counts row 1 itself. Average over the other rows of its cluster.": a * 2 / 3}
    pooled = {"That pools both other clusters. Take only the nearer one.": d[~own].mean()}
    link = own_link("kmeans", timeline="sweep", starts=1, start=0, step=2)
    ratio = rf"\frac{{{num(b)} - {num(a)}}}{{{num(max(a, b))}}} = {num(s)}"
    parts = [
        Part(
            Ask(
                "What are a and b for row 1?",
                Amounts([Amount(a, itself, name="a"), Amount(b, pooled, name="b")]),
            ),
            "Find row 1's mean distance to the other rows of each cluster. a is the mean for its "
            "own cluster, and b is the smaller of the other two.",
            [
                Table(["Cluster", "Distances from row 1", "Mean"], means),
                f"So a = {num(a)} and b = {num(b)}.",
            ],
            link,
        ),
        Part(
            Ask(
                f"With a = {num(a)} and b = {num(b)}, what is row 1's silhouette?",
                Amount(s, {"That divides by the smaller of a and b.": (b - a) / min(a, b)}),
            ),
            "It is the gap from a up to b, as a share of the larger of the two.",
            [formula(rf"s = \frac{{b - a}}{{\max(a, b)}} = {ratio}")],
            link,
            on_paper="What is row 1's silhouette?",
        ),
    ]
    found = "; ".join(f"cluster {c + 1} is {rows_in_words(r)}" for c, r in enumerate(clusters))
    given = (
        f"k-means has finished: {found}. A row's silhouette compares a, its mean distance within "
        "its cluster, with b, that to the next nearest cluster. Keep three decimals."
    )
    return about_points(X, [given], parts)


TRAPPED = 100


def trapped(setup: Setup) -> Score:
    values, data = setup.link.values, setup.data
    if data is None or len(values["centres"]) != 3:
        return Score(False, f"That is {count(len(values['centres']), 'centre')}. Place three.")
    model = build(data, values).fit(data.Z)
    reached = model.inertia_
    return Score(reached > TRAPPED, f"It stops with a sum of squares of {num(reached, 1)}.")


_POOR = "kmeans?data=blobs&noise=0.1&init=placed&centres=-1.6,-0.5;-1.4,-1.1;0.8,0.2&step=last"
CLAIMS = [
    Claim(
        "cycles",
        "From a bad start, k-means can go round the same few groupings and never finish.",
        False,
        "Each change lowers the sum of squares, so no grouping comes back. Even this bad start "
        "stops, though at a poor answer.",
        _POOR,
    ),
    Claim(
        "plus-is-random",
        "k-means++ gives every point the same chance of being the next starting centre.",
        False,
        "That holds for the first centre alone. Later chances grow with the squared distance from "
        "the centres so far: compare the sizes of the points.",
        "kmeans?data=blobs&init=plus&step=1",
    ),
    Claim(
        "best",
        "When no point changes cluster, the sum of squares is the lowest possible for that k.",
        False,
        "This run has stopped with two centres in one blob. One centre in each blob gives a far "
        "lower sum.",
        _POOR,
    ),
    Claim(
        "never-rises",
        "Neither assigning the points nor moving the centres can ever raise the sum of squares.",
        True,
        "The nearest centre is the best for each point, and the mean is the best place for each "
        "centre. The curve only falls.",
        "kmeans?data=stretched&step=last",
    ),
    Claim(
        "rings",
        "No start lets k-means with two centres part a ring from the ring inside it.",
        True,
        "The border between two centres is a straight line, so it cuts across the rings.",
        "kmeans?data=circles&k=2&step=last",
    ),
    Claim(
        "lowest-sum",
        "Picking the k with the lowest sum of squares tends to pick the largest k that was tried.",
        True,
        "The sum goes on falling past the three blobs. The elbow and the silhouette point to 3.",
        "kmeans?timeline=sweep&data=blobs&step=2",
    ),
    Claim(
        "empty",
        "Assigning the points can leave a centre with none.",
        True,
        "No row is nearest to centre 3, so it has no mean to move to. Step on: it restarts at the "
        "worst-served point.",
        "kmeans?data=six-to-cluster&init=placed&centres=1,3;5,1;7,5&step=1",
    ),
]

TOPIC = Topic(
    "kmeans",
    [
        Kind("move", "One round", one_round),
        Kind("seeding", "A k-means++ draw", next_centre),
        Kind("silhouette", "A silhouette", one_silhouette),
        Kind("run", "k-means to the end", to_the_end, whole_run=True),
    ],
    CLAIMS,
    [
        Challenge(
            "trap",
            "Trap k-means",
            f"Drag the three starting centres so that k-means stops with a sum of squares over {TRAPPED}.",
            "kmeans?data=blobs&noise=0.1&init=placed&centres=-1,-1;0,0.5;1,-1&step=0",
            ["centres"],
            trapped,
            "A centre that holds two blobs stays between them, if the other two are busy elsewhere.",
        )
    ],
)
