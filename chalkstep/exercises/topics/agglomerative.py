"""Exercises on agglomerative clustering."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from algorithms import AgglomerativeClustering
from algorithms.agglomerative import clusters_after, clusters_at, cut_tree
from algorithms.base import Floats
from algorithms.distances import euclidean
from chalkstep.exercises import slips
from chalkstep.exercises.clustering import about_points, line_points, own_link, squares
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.points import added, places, row_options, rows_in_words
from chalkstep.exercises.slips import telling
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.text import count, listing, num
from chalkstep.lessons.agglomerative.cuts import cut_heights
from chalkstep.lessons.agglomerative.matrix import MEANINGS
from chalkstep.lessons.kit.asking import Amount, Ask, PickAll
from chalkstep.lessons.kit.clustering import with_extra
from chalkstep.lessons.kit.setup import Setup

Cluster = list[int]  # Its rows, counted from 0.
SUMMARIES: dict[str, Callable[[Floats], Any]] = {
    "single": np.min,
    "complete": np.max,
    "average": np.mean,
}
HINTS = {
    "single": "Take every pair with one row from each cluster, and keep the least distance.",
    "complete": "Take every pair with one row from each cluster, and keep the greatest distance.",
    "average": "Take every pair with one row from each cluster, and average their distances.",
}
CLEAR = 0.02  # Merges nearer in height than this could change places when distances are rounded.


class Merges:
    """A fitted tree: each merge's two clusters, and its height."""

    def __init__(self, X: Floats, linkage: str) -> None:
        model = AgglomerativeClustering(1, linkage=linkage).fit(X)
        self.children, self.heights = model.children_, model.distances_
        self.members = [[row] for row in range(len(X))]
        for left, right in self.children:
            self.members.append(sorted(self.members[left] + self.members[right]))
        self.pairs = [sorted(self.members[part] for part in pair) for pair in self.children]
        self.link = own_link("agglomerative", linkage=linkage)

    def standing(self, done: int) -> list[Cluster]:
        return sorted(self.members[c] for c in set(clusters_after(self.children, done)))


def _name(cluster: Cluster) -> str:
    return f"{{{', '.join(str(row + 1) for row in cluster)}}}"


def _worked(cross: Floats, linkage: str) -> str:
    """The distance between two clusters, from the distances between their rows."""
    result, each = num(SUMMARIES[linkage](cross)), ", ".join(map(num, cross.flat))
    if cross.size == 1:
        return result
    mean = f"({added(cross.flat)}) / {cross.size}"
    return (
        f"{ {'single': f'min({each})', 'complete': f'max({each})'}.get(linkage, mean) } = {result}"
    )


def _other_linkages(cross: Floats, linkage: str) -> dict[str, float]:
    results = {
        f"That is {name} linkage: {MEANINGS[name]}.": float(summary(cross))
        for name, summary in SUMMARIES.items()
    }
    return telling(float(SUMMARIES[linkage](cross)), results)


def three_linkages(rng: np.random.Generator) -> Question | None:
    X = places(rng, 4)
    trees = {linkage: Merges(X, linkage) for linkage in SUMMARIES}
    A, B = trees["single"].pairs[-1]
    if len(A) != 2 or any(tree.pairs[-1] != [A, B] for tree in trees.values()):
        return None
    cross, by_means = euclidean(X[A], X[B]), np.linalg.norm(X[A].mean(axis=0) - X[B].mean(axis=0))
    if cross.mean() - by_means < CLEAR:
        return None
    rows = [
        Row([f"{a + 1} and {b + 1}", squares(X[a], X[b]), num(cross[i, j])])
        for i, a in enumerate(A)
        for j, b in enumerate(B)
    ]
    extra = {
        "single": {slips.SQUARED: cross.min() ** 2},
        "complete": {slips.SQUARED: cross.max() ** 2},
        "average": {"That is the distance between their means. Average the distances.": by_means},
    }
    parts = [
        Part(
            Ask(
                f"How far apart are they in {linkage} linkage?",
                Amount(tree.heights[-1], _other_linkages(cross, linkage) | extra[linkage]),
            ),
            HINTS[linkage],
            [*[Table(["Rows", "d²", "d"], rows)] * (linkage == "single"), _worked(cross, linkage)],
            f"{tree.link}&step=last",
            tells_next=linkage == "single",
        )
        for linkage, tree in trees.items()
    ]
    given = (
        f"Two clusters are left: one is {rows_in_words(A)}, the other {rows_in_words(B)}. "
        "Use straight-line distances, to three decimals."
    )
    return about_points(X, [given], parts)


def wards_height(rng: np.random.Generator) -> Question | None:
    X = line_points(rng, 5, 20)
    tree, x = Merges(X, "ward"), X[:, 0]
    A, B = tree.pairs[-1]
    groups = {"A": x[A], "B": x[B], r"A \cup B": x}
    if min(len(A), len(B)) < 2 or x[max(A, B, key=len)].sum() % 3:
        return None
    a, b, both = (len(group) * group.var() for group in groups.values())
    rise, height = both - a - b, tree.heights[-1]
    lines = [
        rf"\mu_{{{name}}} = {num(group.mean())} \quad S_{{{name}}} = "
        f"{' + '.join(f'{num(abs(v - group.mean()))}^2' for v in group)} = {num(total)}"
        for (name, group), total in zip(groups.items(), (a, b, both), strict=True)
    ]
    lines.append(rf"h = \sqrt{{2 \times ({num(both)} - {num(a)} - {num(b)})}} = {num(height)}")
    slipped = {
        "That is the rise itself. Double it, and take the square root.": rise,
        "That leaves out the 2 under the root.": rise**0.5,
        "That uses the merged cluster's whole sum. Subtract those of its two parts.": (2 * both)
        ** 0.5,
        "That is the distance between the means, which ignores the sizes.": abs(
            x[A].mean() - x[B].mean()
        ),
    }
    part = Part(
        Ask("At what height do A and B merge?", Amount(height, slipped)),
        "Find the sum of squares of A, of B and of all five rows, each about its own mean.",
        ["S is a cluster's sum of squares about its mean μ.", formula(*lines)],
        f"{tree.link}&step=last",
    )
    given = (
        f"Cluster A is {rows_in_words(A)}, and B is {rows_in_words(B)}. Ward linkage merges them at "
        "the height √(2 × rise), where the rise is what merging adds to the within-cluster sum of squares."
    )
    return about_points(X, [given], [part])


def cut_the_tree(rng: np.random.Generator) -> Question | None:
    X, linkage = places(rng, 7), str(rng.choice(list(SUMMARIES)))
    tree = Merges(X, linkage)
    step = int(rng.integers(len(cuts := cut_heights(tree.heights))))
    height, k = cuts[step], clusters_at(tree.heights, cuts[step])
    wanted, row = int(rng.integers(2, 5)), int(rng.integers(len(X)))
    labels = cut_tree(tree.children, wanted)
    mates = np.flatnonzero(labels == labels[row])
    tied = tree.heights[1 - wanted] - tree.heights[-wanted] < CLEAR
    if (
        tied
        or k in (1, wanted, len(X))
        or len(mates) < 2
        or np.abs(tree.heights - height).min() < CLEAR
    ):
        return None
    fewer = cut_tree(tree.children, wanted + 1)
    too_far = {
        f"That undoes {wanted} merges. Undo one fewer than k.": np.flatnonzero(fewer == fewer[row])
    }
    rows = [
        Row([str(m + 1), listing(map(_name, pair)), num(tree.heights[m])])
        for m, pair in enumerate(tree.pairs)
    ]
    above = {"That counts the merges above the cut. Undoing them leaves one cluster more.": k - 1}
    parts = [
        Part(
            Ask(
                f"How many clusters does a cut at height {num(height)} leave?",
                Amount(k, above, slack=0),
            ),
            "A cut undoes every merge above it, and each one undone adds a cluster.",
            [
                f"It undoes {count(k - 1, 'merge')}, so it leaves 1 + {k - 1} = {k} clusters: "
                f"{listing(map(_name, tree.standing(len(X) - k)))}."
            ],
            f"{tree.link}&timeline=height&step={step}",
        ),
        Part(
            Ask(
                f"Cut into {wanted} clusters instead. Which rows make up row {row + 1}’s cluster?",
                PickAll(
                    row_options(range(len(X))),
                    [row_options(mates)],
                    telling(
                        row_options(mates), {says: row_options(r) for says, r in too_far.items()}
                    ),
                ),
            ),
            "Undo merges from the highest down until there are enough clusters.",
            [
                f"Undoing {count(wanted - 1, 'merge')} from the top leaves "
                f"{listing(map(_name, tree.standing(len(X) - wanted)))}."
            ],
            f"{tree.link}&timeline=k&step={wanted - 1}",
        ),
    ]
    given = f"{linkage.capitalize()} linkage made these merges. A cluster is written as its rows."
    return about_points(X, [given, Table(["Merge", "Joins", "Height"], rows)], parts)


def _merge_parts(D: Floats, tree: Merges, linkage: str, done: int) -> list[Part] | None:
    """Which clusters merge next, and at what height. None if that is a tie, or nearly one."""
    clusters, link = tree.standing(done), f"{tree.link}&step={done + 1}"
    pairs = list(combinations(clusters, 2))
    crosses = [D[A][:, B] for A, B in pairs]
    gaps = {name: np.array([summary(c) for c in crosses]) for name, summary in SUMMARIES.items()}
    if np.sum(gaps[linkage] < tree.heights[done] + CLEAR) > 1:
        return None
    A, B = tree.pairs[done]
    cross, names = D[A][:, B], listing(map(_name, (A, B)))
    height = Part(
        Ask(
            f"Merge {done + 1} joins {names}. At what height?",
            Amount(tree.heights[done], _other_linkages(cross, linkage)),
        ),
        HINTS[linkage],
        [f"The height is their distance: {_worked(cross, linkage)}."],
        link,
        on_paper=f"At what height is merge {done + 1}?",
    )
    if len(pairs) == 1:
        return [height]
    made = {
        name: row_options(sorted(np.concatenate(pairs[d.argmin()]))) for name, d in gaps.items()
    }
    slipped = {f"Those are the nearest in {name} linkage.": rows for name, rows in made.items()}
    rows = [
        Row([listing(map(_name, pair)), _worked(cross, linkage)])
        for pair, cross in zip(pairs, crosses, strict=True)
    ]
    asked = f"Which rows make up the cluster that merge {done + 1} forms?"
    which = Part(
        Ask(
            f"The clusters are {listing(map(_name, clusters))}. {asked}",
            PickAll(row_options(range(len(D))), [made[linkage]], telling(made[linkage], slipped)),
        ),
        "Find the distance between each two clusters. The nearest two merge.",
        [
            *[Table(["Clusters", "Distance"], rows)] * bool(done),
            f"The nearest two are {names}, at {num(tree.heights[done])}.",
        ],
        link,
        on_paper=asked,
        tells_next=bool(done),
    )
    return [which, height] if done else [which]  # The first height is there in the matrix.


def whole_dendrogram(rng: np.random.Generator) -> Question | None:
    X, linkage = places(rng, 5), str(rng.choice(list(SUMMARIES)))
    tree, D = Merges(X, linkage), euclidean(X, X)
    parts = []
    for done in range(len(X) - 1):
        if not (more := _merge_parts(D, tree, linkage, done)):
            return None
        parts += more
    rows = [
        Row([str(i + 1), *(num(d) if j < i else "" for j, d in enumerate(D[i, :-1]))])
        for i in range(1, len(X))
    ]
    given = (
        f"Build the dendrogram in {linkage} linkage, where two clusters are as far apart as "
        f"{MEANINGS[linkage]}. These are the distances between the rows."
    )
    matrix = Table(["Row", *map(str, range(1, len(X)))], rows)
    return replace(about_points(X, [given, matrix], parts), plane=None)


STONES, LOW = 2, 0.45


def bridged(setup: Setup) -> Score:
    assert setup.data
    data, _ = with_extra(setup.data, setup.link.values)
    top = AgglomerativeClustering(1, linkage="single").fit(data.Z).distances_[-1]
    used = len(setup.link.values["extra"])
    says = f"The last merge is at {num(top)}, with {count(used, 'extra point')}."
    return Score(bool(top < LOW and used <= STONES), says)


_TWO_BLOBS = "agglomerative?data=two-blobs&n=100&noise=0.05&linkage=single"
CLAIMS = [
    Claim(
        "space",
        "Storing the dendrogram of n points takes space in proportion to n².",
        False,
        "It is only a list of n − 1 merges: 999 here. The 499,500 numbers are in the distance matrix.",
        "agglomerative?data=blobs&n=1000&linkage=ward&step=last",
    ),
    Claim(
        "complete-merges-farthest",
        "At each step, complete linkage merges the two clusters that are farthest apart.",
        False,
        "It measures two clusters by their farthest points, and then merges the nearest two, as "
        "every linkage does. Find the least number in the matrix, and step on.",
        "agglomerative?data=six-points&linkage=complete&step=2",
    ),
    Claim(
        "same-tree",
        "The linkage can change the heights in a dendrogram, but not which clusters merge.",
        False,
        "Complete linkage's third merge puts row 4 with rows 3 and 6. Choose single linkage, and "
        "rows 2 and 5 join them instead.",
        "agglomerative?data=six-points&linkage=complete&step=3",
    ),
    Claim(
        "nested",
        "Going from k clusters to k + 1 splits one of them, and leaves all the others as they were.",
        True,
        "Both are cuts of the same tree, so one merge is undone and nothing is refitted. Step on.",
        "agglomerative?timeline=k&data=blobs&n=100&step=2",
    ),
    Claim(
        "rings",
        "Single linkage can part a ring from the ring inside it.",
        True,
        "It needs only one close pair to merge two clusters, so it chains its way round each ring.",
        "agglomerative?timeline=k&data=circles&noise=0.1&linkage=single&step=1",
    ),
    Claim(
        "outlier",
        "With two clear groups and one very distant point, a cut into two clusters leaves the groups together.",
        True,
        "The far point is the last to merge, so the cut parts it from all the rest.",
        f"{_TWO_BLOBS}&timeline=k&extra=4,-3&step=1",
    ),
]

TOPIC = Topic(
    "agglomerative",
    [
        Kind("linkages", "Three linkages", three_linkages),
        Kind("ward", "Ward's height", wards_height),
        Kind("cut", "Cut the tree", cut_the_tree),
        Kind("run", "A whole dendrogram", whole_dendrogram, whole_run=True),
    ],
    CLAIMS,
    [
        Challenge(
            "bridge",
            "Stepping stones",
            f"Type at most {STONES} extra points, so that single linkage's last merge is below {LOW}.",
            f"{_TWO_BLOBS}&step=last",
            ["extra"],
            bridged,
            "The last merge crosses the widest gap. Space the points evenly along the line that it draws.",
        )
    ],
)
