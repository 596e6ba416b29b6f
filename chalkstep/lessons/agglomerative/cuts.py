"""Cutting the finished dendrogram, by the number of clusters or by height."""

from collections.abc import Sequence

import numpy as np

from algorithms.agglomerative import clusters_after, clusters_at, cut_tree
from algorithms.base import Floats
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import line
from chalkstep.figures.clusters import LOOKS, round_steps
from chalkstep.figures.panels import Across, Down, Row, Table
from chalkstep.figures.text import count, exact, num
from chalkstep.lessons.agglomerative.tree import LINKAGE, Hierarchy
from chalkstep.lessons.kit.clustering import (
    any_table,
    extra_settings,
    script_with_extra,
    with_extra,
)
from chalkstep.lessons.kit.lesson import SWEEP_PACE, Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Setting, Values

MOST_CLUSTERS = 20


def cut_view(tree: Hierarchy, k: int, height: float) -> Across:
    n, done = tree.n, tree.n - k
    owners = clusters_after(tree.children, done)[tree.order[tree.first[n : n + done]]]
    looks = tree.look[owners] % LOOKS
    traces = [
        tree.branches(range(done, n - 1), style.MUTED),
        *(tree.branches(np.flatnonzero(looks == c), style.colour(c)) for c in np.unique(looks)),
        line([-n, 2 * n], [height, height], style.ACCENT, 2, "dash"),
    ]
    clusters = tree.standing(done)
    largest = clusters[np.argsort(-tree.size[clusters], kind="stable")[:MOST_CLUSTERS]]
    rows = [
        Row(
            [tree.key(c, done), str(tree.size[c]), num(tree.level[c]) if c >= n else "–"],
            links=tree.links(c),
        )
        for c in largest
    ]
    title = f"The {len(rows)} largest of {k:,} clusters" if len(rows) < k else count(k, "cluster")
    table = Table(["Rows", "Points", "Formed at height"], rows, title=title)
    return Across([tree.picture(done), Down([tree.dendrogram(traces, done, size=2.2), table])])


def _left(tree: Hierarchy, k: int) -> str:
    if k == tree.n:
        return "every point alone"
    if k == 1:
        return f"all {tree.n:,} points in one cluster"
    largest = tree.size[tree.standing(tree.n - k)].max()
    return f"{k:,} clusters, the largest with {largest:,} of the {tree.n:,} points"


def _widest_gap(tree: Hierarchy) -> int:
    """The k, from 2 up, that the widest range of heights gives."""
    gaps = np.diff(tree.heights, prepend=tree.heights[0])
    return 2 + int(gaps[::-1][: MOST_CLUSTERS - 1].argmax())


def play_k(data: Dataset, values: Values) -> Run[int]:
    data, added = with_extra(data, values)
    tree = Hierarchy(data, values["linkage"])
    levels = [tree.top, *tree.heights[::-1], 0]

    def frame(k: int) -> Frame:
        high, low = levels[k - 1], levels[k]
        if decimals := next((d for d in range(3, 10) if num(low, d) != num(high, d)), 0):
            limit = f" and up to {num(high, decimals)}" * (k > 1)
            where = f"Any cut above {num(low, decimals)}{limit} does that."
        else:
            where = f"No height does that, as merges tie at {num(low)}."
        undone = {1: "keep every merge", 2: "undo the last merge"}.get(
            k, f"undo the last {k - 1} merges"
        )
        return Frame(
            f"For k = {k}, {undone}, which leaves {_left(tree, k)}. {where}",
            cut_view(tree, k, (high + low) / 2),
            move=f"Cut into {k}",
            code=[cut_tree, clusters_after],
            label=f"k = {k}",
        )

    ks = range(1, min(tree.n, MOST_CLUSTERS) + 1)

    def script() -> Script:
        lines = f"""tree = AgglomerativeClustering(1, linkage={tree.linkage!r}).fit(X)
for k in {ks}:
    labels = cut_tree(tree.children_, k)
    sizes = sorted(np.bincount(labels).tolist(), reverse=True)
    print("k =", k, "leaves clusters of", sizes)"""
        return script_with_extra(data, values, lines, cut_tree)

    return Run(
        ks, frame, notes=[*added, *tree.notes()], start=_widest_gap(tree) - 1, pace=1, script=script
    )


def cut_heights(merges: Floats) -> list[float]:
    return round_steps(merges[-1] or 0.9)


def play_height(data: Dataset, values: Values) -> Run[float]:
    data, added = with_extra(data, values)
    tree = Hierarchy(data, values["linkage"])
    heights = cut_heights(tree.heights)

    def frame(height: float) -> Frame:
        # As by hand, 0.3 − 0.2 is exactly at a cut of 0.1.
        k = clusters_at(tree.heights, height * (1 - 1e-11))
        on_the_line = k > clusters_at(tree.heights, height * (1 + 1e-11))
        return Frame(
            f"A cut at height {exact(height)} undoes {count(k - 1, 'merge')}, which leaves {_left(tree, k)}."
            + " A merge exactly at the cut is undone." * bool(on_the_line),
            cut_view(tree, k, height),
            move="Raise the cut",
            code=[clusters_at, cut_tree],
            label=f"Height {exact(height)}",
        )

    def script() -> Script:
        lines = f"""tree = AgglomerativeClustering(1, linkage={tree.linkage!r}).fit(X)
merges = tree.distances_ * (1 + 1e-11)  # So that rounding error puts none just under a cut.
for height in {heights}:
    k = clusters_at(merges, height)
    sizes = np.bincount(cut_tree(tree.children_, k))
    print("A cut at", height, "leaves", k, "clusters, the largest of", sizes.max())"""
        return script_with_extra(data, values, lines, clusters_at, cut_tree)

    start = int(np.searchsorted(heights, tree.level[-_widest_gap(tree)], "right"))
    notes = [*added, *tree.notes()]
    return Run(heights, frame, notes=notes, start=start, pace=2 * SWEEP_PACE, script=script)


def settings(data: Dataset) -> Sequence[Setting]:
    return [LINKAGE, *extra_settings(data)]


BY_K = Timeline("k", "Cut by k", any_table("blobs"), settings, play_k)
BY_HEIGHT = Timeline("height", "Cut by height", any_table("blobs"), settings, play_height)
