"""The distance matrix, in numbers or as a heat map, and the linkage's arithmetic."""

import numpy as np

from algorithms.agglomerative import Merge
from algorithms.base import Floats, Ints
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, line
from chalkstep.figures.images import heat_image
from chalkstep.figures.panels import Formula, Panel, Row, Table, formula
from chalkstep.figures.style import Key
from chalkstep.figures.text import fixed, num
from chalkstep.lessons.agglomerative.tree import Hierarchy

IN_NUMBERS, IN_COLOURS, PIXELS = 7, 40, 120
SIZE = 2.3
MEANINGS = {
    "single": "the distance between their nearest points",
    "complete": "the distance between their farthest points",
    "average": "the mean distance between their points",
    "ward": "√(2 × the rise in the sum of squares)",
}
_HEAT_AXES = axis("", 0, 1, visible=False), axis("", 0, 1, visible=False)


def listed(tree: Hierarchy, done: int) -> Ints:
    """The clusters in the matrix after so many merges: all, or an even sample with the newest."""
    clusters = tree.standing(done)
    if len(clusters) <= IN_NUMBERS:
        return np.array(sorted(clusters, key=lambda cluster: tree.members(cluster).min()))
    places = np.linspace(0, len(clusters) - 1, min(len(clusters), IN_COLOURS)).astype(int)
    places[np.abs(places - clusters.argmax()).argmin()] = clusters.argmax()
    return clusters[places]


def written_distances(distances: Floats) -> list[list[str]]:
    write = fixed if 0.1 <= distances.max() < 1000 else num
    return [[write(d) for d in row] for row in distances]


def matrix(tree: Hierarchy, done: int, clusters: Ints, distances: Floats) -> Panel:
    k, newest = tree.n - done, clusters == tree.n + done - 1 if done else clusters < 0
    if k <= IN_NUMBERS:
        texts = written_distances(distances)
        rows = [
            Row(
                [
                    tree.key(cluster, done),
                    str(tree.size[cluster]),
                    *("–" if j == i else text for j, text in enumerate(texts[i])),
                ],
                mark="best" if newest[i] else "",
                links=tree.links(cluster),
            )
            for i, cluster in enumerate(clusters)
        ]
        heads = ["Cluster", "Size", *map(tree.name, clusters)]
        return Table(heads, rows, title=f"Distance matrix, {k} × {k}", size=SIZE)
    shown, farthest = len(clusters), distances.max()
    cell = np.arange(PIXELS) * shown // PIXELS
    image = heat_image(distances[np.ix_(cell[::-1], cell)], 0, farthest)
    outlines = [
        line([0, 1, 1, 0, 0], 1 - (i + np.array([0, 0, 1, 1, 0])) / shown, style.INK, 1.5)
        for i in np.flatnonzero(newest)
    ]
    legend = [
        Key(num(share * farthest, 2), colour, "square")
        for share, colour in zip((0, 0.5, 1), style.RAMP[::2], strict=True)
    ]
    legend += [Key("the new cluster's row", style.INK)] * bool(done)
    title = f"Distance matrix, {k:,} × {k:,}" + f" ({shown} clusters shown)" * (shown < k)
    return chart(outlines, *_HEAT_AXES, image=image, legend=legend, title=title, size=SIZE)


def _squared(number: str) -> str:
    """One that is written with a power of ten needs brackets."""
    return f"({number})^2" if "e" in number else f"{number}^2"


def update(tree: Hierarchy, merge: Merge, other: int, before: Floats, after: float) -> Formula:
    """The new cluster's distance to `other`. `before` holds its two parts' distances to it."""
    (a, b), c, (ac, bc) = merge.sizes, tree.size[other], map(num, before)
    terms = {
        "single": rf"\min({ac}, {bc})",
        "complete": rf"\max({ac}, {bc})",
        "average": rf"\frac{{{a} \times {ac} + {b} \times {bc}}}{{{a} + {b}}}",
        "ward": rf"\sqrt{{\frac{{({a} + {c}) \times {_squared(ac)} + ({b} + {c}) \times {_squared(bc)}"
        rf" - {c} \times {_squared(num(merge.height))}}}{{{a} + {b} + {c}}}}}",
    }
    return formula(
        rf"d = {terms[tree.linkage]} = {num(after)}",
        title=f"New distance to {'row ' * int(c == 1)}{tree.name(other)}, from the old {ac} and {bc}",
    )
