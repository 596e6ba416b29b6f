"""A fitted hierarchy, drawn as clusters on the plane and as a dendrogram."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from algorithms import AgglomerativeClustering
from algorithms.agglomerative import clusters_after, leaf_order
from algorithms.base import Floats, Ints
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import axis, dots, line
from chalkstep.figures.clusters import LOOKS, ClusterPlane, cluster_points, round_steps
from chalkstep.figures.hull import hull
from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.text import num
from chalkstep.lessons.kit.clustering import MOST_ROWS, K, run_steps
from chalkstep.lessons.kit.lesson import Contender
from chalkstep.lessons.kit.settings import Choice

LINKAGE = Choice(
    "linkage", "Linkage", "average",
    {"single": "Single", "complete": "Complete", "average": "Average", "ward": "Ward"},
    help="How far apart two clusters are. Single: their nearest points. Complete: their farthest. "
    "Average: the mean over all pairs. Ward: by how much merging would raise the sum of squares.",
)  # fmt: skip
CONTENDER = Contender(
    "agglomerative",
    "Agglomerative",
    [K, LINKAGE],
    lambda values: AgglomerativeClustering(values["k"], linkage=values["linkage"]),
    most_rows=MOST_ROWS,
)
NAMED_LEAVES = 20
PIXELS = 600  # About a dendrogram's width. Detail that is finer than this is not sent.


class Hierarchy:
    """Arrays here have an entry for each cluster: the n points, then one for each merge.

    A cluster's `look` is its colour and shape. Each merge keeps the look of its larger part, and
    when k clusters are left, their looks are 0 to k - 1.
    """

    def __init__(self, data: Dataset, linkage: str, *, squeezed: bool = False) -> None:
        """`squeezed` draws heights on a square-root scale, so that the many low merges show."""
        self.data, self.linkage, self.plane = data, linkage, ClusterPlane(data)
        self.n = n = len(data.Z)
        if n < 2:
            raise Unsuitable("There is only one point, so there is nothing to merge.")
        *self.merges, cut = run_steps(AgglomerativeClustering(1, linkage=linkage), data, n)
        self.children, self.heights = cut.children, cut.distances
        self.order = leaf_order(self.children)
        self.level = np.concatenate([np.zeros(n), self.heights])
        self.size = np.array([1] * n + [sum(merge.sizes) for merge in self.merges])
        first = self.order.argsort().tolist()
        x, look = [float(place) for place in first], [0] * (2 * n - 1)
        for left, right in self.children.tolist():
            first.append(first[left])
            x.append((x[left] + x[right]) / 2)
        for merge in reversed(self.merges):
            larger, smaller = merge.pair if merge.sizes[0] >= merge.sizes[1] else merge.pair[::-1]
            look[larger], look[smaller] = look[merge.cluster], merge.remaining
        self.first, self.x, self.look = np.array(first), np.round(x, 2), np.array(look)
        self.top, self.power = 1.12 * self.heights[-1] or 1, 0.5 if squeezed else 1
        self.tiny = self.size <= max(1, n // PIXELS)
        self.foot = np.where(
            self.tiny, 0, self.level
        )  # A tiny cluster is drawn as one upright line.
        self.outlines: dict[int, Floats] = {}

    def members(self, cluster: int) -> Ints:
        return self.order[self.first[cluster] :][: self.size[cluster]]

    def links(self, cluster: int) -> list[int]:
        """The link keys of its points, unless there are too many to light."""
        return self.data.rows[self.members(cluster)].tolist() if self.size[cluster] <= 100 else []

    def name(self, cluster: int) -> str:
        """Its rows, or the first of them if there are many."""
        rows = np.sort(self.data.rows[self.members(cluster)])
        if len(rows) == 1:
            return str(rows[0])
        listed = ",".join(map(str, rows[:6]))
        return f"{{{listed if len(listed) <= (11 if self.n < 8 else 7) else f'{rows[0]},…'}}}"

    def key(self, cluster: int, done: int) -> style.Key:
        if self.size[cluster] == 1 and self.n - done > LOOKS:
            return style.key(-1, self.name(cluster))
        return style.key(self.look.item(cluster) % LOOKS, self.name(cluster))

    def standing(self, done: int) -> Ints:
        """The clusters after so many merges, from left to right in the dendrogram."""
        along = clusters_after(self.children, done)[self.order]
        return along[np.diff(along, prepend=-1) != 0]

    def looks(self, done: int) -> Ints:
        """Each point's look. While colours are too few to go round, a lone point has none: -1."""
        clusters = clusters_after(self.children, done)
        lone = (clusters < self.n) & (self.n - done > LOOKS)
        return np.where(lone, -1, self.look[clusters])

    def picture(self, done: int, under: Sequence[Trace] = (), over: Sequence[Trace] = ()) -> Figure:
        looks, plane = self.looks(done), self.plane
        size = plane.point_size * (0.6 if self.n - done > LOOKS else 1)
        alone = plane.marks(np.flatnonzero(looks < 0), style.FAINT, label="alone", size=size)
        traces = [
            *under,
            *self._patches(done),
            alone,
            *cluster_points(plane, looks, size=size),
            *over,
        ]
        return plane.figure(traces, size=1.15)

    def _patches(self, done: int) -> list[Trace]:
        """A tinted outline round each cluster, except in single linkage, where they can nest."""
        clusters = self.standing(done)
        clusters = clusters[~self.tiny[clusters] & (self.linkage != "single")]
        for cluster in set(clusters.tolist()) - self.outlines.keys():
            self.outlines[cluster] = hull(self.plane.xy[self.members(cluster)])
        looks = self.look[clusters] % LOOKS
        return [
            self.plane.paths(
                [self.outlines[cluster] for cluster in clusters[looks == look]],
                style.colour(look),
                1.2,
                fill="toself",
                fillcolor=style.see_through(style.colour(look), 0.18),
            )
            for look in np.unique(looks)
        ]

    def branches(self, merges: Any, colour: str, width: float = 0) -> Trace:
        """A bracket for each of these merges, which are numbered from 0."""
        merges = np.asarray(merges, np.intp)
        merges = merges if width else merges[~self.tiny[self.n + merges]]
        (left, right), joined = self.children[merges].T, self.n + merges
        x = self.x[np.column_stack([left, left, right, right])]
        y = np.column_stack(
            [self.foot[left], self.level[joined], self.level[joined], self.foot[right]]
        )
        return self._lines(x, y, colour, width)

    def stems(self, clusters: Ints, height: float) -> Trace:
        """A line from each of these clusters up to this height."""
        clusters = clusters[:: 1 + len(clusters) // PIXELS]
        y = np.column_stack([self.foot[clusters], np.full(len(clusters), height)])
        return self._lines(self.x[np.column_stack([clusters, clusters])], y, style.FAINT, 0)

    def dendrogram(self, traces: Sequence[Trace], done: int, **more: Any) -> Figure:
        """These traces, over a mark for each point in its cluster's colour."""
        drawn = self.order[:: 1 + 2 * self.n // (PIXELS + 1)]
        looks = self.looks(done)[drawn]
        looks = np.where(looks < 0, -1, looks % LOOKS)
        leaves = [self._leaves(drawn[looks == look], look) for look in np.unique(looks).tolist()]
        return Figure([*traces, *leaves], self._layout, **more)

    def notes(self) -> list[str]:
        scaled = ["Distances are in scaled units."] * self.data.scaled
        many = [f"Past {LOOKS} clusters, colours repeat."] * (self.n > LOOKS)
        return [*self.plane.notes(), *scaled, *many]

    def _leaves(self, rows: Ints, look: int) -> Trace:
        colour, size = style.FAINT if look < 0 else style.colour(look), self.plane.point_size
        marks = dots(self.x[rows], [0] * len(rows), colour, size, style.symbol(look), edge_width=0)
        if self.n > 100:
            return marks
        numbers = self.data.rows[rows]
        return marks | {"customdata": numbers, "hovertext": [f"Row {row}" for row in numbers]}

    def _lines(self, x: Floats, y: Floats, colour: str, width: float) -> Trace:
        gap = np.full((len(x), 1), np.nan)
        y = (y**self.power).round(4 - int(np.floor(self.power * np.log10(self.top))))
        usual = 2 if self.n <= NAMED_LEAVES else 1
        return line(
            np.hstack([x, gap]).ravel(), np.hstack([y, gap]).ravel(), colour, width or usual
        )

    @cached_property
    def _layout(self) -> dict[str, Any]:
        named = self.order if self.n <= NAMED_LEAVES else self.order[:0]
        ticks = {
            "tickvals": list(range(len(named))),
            "ticktext": [str(row) for row in self.data.rows[named]],
        }
        room = 0.5 + 0.01 * self.n
        x = axis("", -room, self.n - 1 + room, showgrid=False, **ticks)
        top = self.top**self.power
        y = axis("height", -0.05 * top, top)
        if self.power != 1:
            marks = [0, *(round_steps(self.top * share, 1)[0] for share in (0.02, 0.15, 0.45))]
            written = {"tickvals": np.sqrt(marks), "ticktext": list(map(num, marks))}
            y = axis("height (√ scale)", -0.05 * top, top, **written)
        return {"xaxis": x, "yaxis": y, "margin": {"b": 20}}
