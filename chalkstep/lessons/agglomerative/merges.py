"""The merges in turn: on the points, in the distance matrix and in the dendrogram."""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.agglomerative import LINKAGES, Table, distance_tables
from algorithms.distances import euclidean
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import dots
from chalkstep.figures.distance import minkowski_terms
from chalkstep.figures.panels import Across, Down, Trace, formula
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import count, num
from chalkstep.lessons.agglomerative import quiz
from chalkstep.lessons.agglomerative.matrix import IN_NUMBERS, MEANINGS, listed, matrix, update
from chalkstep.lessons.agglomerative.tree import LINKAGE, NAMED_LEAVES, Hierarchy
from chalkstep.lessons.kit.clustering import (
    any_table,
    extra_settings,
    script_with_extra,
    with_extra,
)
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import written
from chalkstep.lessons.kit.settings import Values

EARLY, MIDDLE, LATE = 12, 30, 18
_SCRIPT = """model = AgglomerativeClustering(1, linkage={})
*merges, tree = model.steps(X)
print(len(X), "points take", len(merges), "merges. The last of them:")
for merge in merges[-10:]:
    a, b = merge.sizes
    print(f"{{a}} and {{b}} points merge at height {{merge.height:.3f}}")"""


def worth_showing(n: int) -> list[int]:
    """Numbers of merges done: the first few, the last few, and ever closer ones between."""
    if n <= EARLY + MIDDLE + LATE:
        return list(range(n))
    middle = min(MIDDLE, 1000 * MIDDLE // n)  # Each frame sends every point again.
    between = n - np.geomspace(LATE, n - EARLY, middle).round().astype(int)
    return sorted({*range(EARLY), *between.tolist(), *range(n - LATE, n)})


def play(data: Dataset, values: Values) -> Run[int]:
    data, added = with_extra(data, values)
    tree = Hierarchy(data, values["linkage"], squeezed=len(data.Z) > NAMED_LEAVES)
    n, plane, shown = tree.n, tree.plane, worth_showing(tree.n)
    joins = {"single": "nearest points", "complete": "farthest points"}.get(tree.linkage, "means")
    legend = [style.Key(f"joins the merged clusters' {joins}", style.ACCENT)]
    clusters = {done: listed(tree, done) for done in shown}
    requests = [(0, clusters[0])]
    for done in shown[1:]:
        parts = np.concatenate(
            [tree.children[done - 1], clusters[done][clusters[done] != n + done - 1]]
        )
        requests += [(done - 1, parts), (done, clusters[done])]
    tables = list(distance_tables(data.Z, tree.children, tree.linkage, requests))
    after, before = (
        dict(zip(shown, tables[::2], strict=True)),
        dict(zip(shown[1:], tables[1::2], strict=True)),
    )

    def tie(merge: int, farthest: bool = False) -> list[int]:
        """The nearest, or the farthest, two points of the clusters that this merge joined."""
        left, right = map(tree.members, tree.children[merge])
        if len(left) == len(right) == 1:
            return [left[0], right[0]]
        distances = euclidean(data.Z[left], data.Z[right])
        i, j = divmod(distances.argmax() if farthest else distances.argmin(), len(right))
        return [left[i], right[j]]

    @cache
    def stretch(start: int, stop: int) -> tuple[Trace, Trace]:
        """These merges' single links and branches. Later frames share them, to keep a run small."""
        ties = plane.xy[[tie(merge) for merge in range(start, stop) if tree.linkage == "single"]]
        return plane.paths(ties, style.MUTED, 1.3), tree.branches(range(start, stop), style.MUTED)

    def start_frame() -> Frame:
        a, b = data.Z[:2]
        working = formula(
            f"d = {minkowski_terms(a, b)} {sign_after(a, b)} {num(float(np.linalg.norm(a - b)))}",
            title=f"For example, from row {tree.name(0)} to row {tree.name(1)}",
        )
        caption = (
            f"Start with each of the {n:,} points as a cluster of its own, and the "
            f"{count(n * (n - 1) // 2, 'distance')} between them. The nearest two merge first."
        )
        return Frame(
            caption, view(0, working, [], []), move="Start", code=[euclidean], label="Start"
        )

    def view(done: int, working: Any, on_plane: list[Trace], on_tree: list[Trace]) -> Across:
        so_far = [stretch(*ends) for ends in pairwise(shown) if ends[1] <= done]
        side = [
            tree.dendrogram([*(pair[1] for pair in so_far), *on_tree], done, size=2.3),
            replace(working, size=0.9),
            matrix(tree, done, clusters[done], after[done]),
        ]
        picture = tree.picture(done, [pair[0] for pair in so_far], on_plane)
        return Across([replace(picture, legend=legend), Down(side)])

    def frame(done: int) -> Frame:
        if not done:
            return start_frame()
        merge = tree.merges[done - 1]
        left, right = (
            f"row {tree.name(part)}" if size == 1 else f"{tree.name(part)} ({size:,} points)"
            for part, size in zip(merge.pair, merge.sizes, strict=True)
        )
        meaning = f", {MEANINGS[tree.linkage]}" * (merge.sizes != (1, 1))
        caption = (
            f"Merge {done:,} of {n - 1:,}: the nearest clusters are {left} and {right}, "
            f"at {num(merge.height)}{meaning}."
        )
        if merge.remaining > 1:
            if np.isclose(tree.heights[done], merge.height, rtol=1e-11, atol=0):
                caption += " The next merge ties with it; the pair found first goes first."
            caption += f" That leaves {merge.remaining:,}."
            others = clusters[done] != merge.cluster
            new_row = after[done][~others][0, others]
            c = int(new_row.argmin())
            sum_done = tree, merge, clusters[done][others][c], before[done][:2, 2 + c], new_row[c]
            working, ask = update(*sum_done), quiz.new_distance(*sum_done)
            # In single and complete linkage, the new distance is one of those in the matrix.
            if merge.remaining < IN_NUMBERS and (
                done % 2 or tree.linkage in ("single", "complete")
            ):
                ask = quiz.nearest_pair(tree, merge, clusters[done - 1], after[done - 1]) or ask
        else:
            ask = None
            caption += " One cluster is left, so merging stops."
            working = formula(
                rf"\text{{matrix: }} \frac{{{n} \times {n - 1}}}{{2}} = {n * (n - 1) // 2}"
                rf"\text{{ distances}} \qquad \text{{dendrogram: }} {n - 1} \text{{ merges}}",
                title="What had to be stored",
            )
        if tree.linkage in ("single", "complete") or merge.sizes == (1, 1):
            ends = plane.xy[tie(done - 1, tree.linkage == "complete")]
        else:
            ends = np.array([plane.xy[tree.members(part)].mean(axis=0) for part in merge.pair])
        joint = [
            plane.paths([ends], style.ACCENT, 3),
            dots(
                *plane.rounded(ends),
                style.ACCENT,
                plane.point_size + 8,
                "circle-open",
                edge_width=2,
            ),
        ]
        grown = [
            tree.stems(tree.standing(done), merge.height),
            tree.branches([done - 1], style.ACCENT, 3),
        ]
        return Frame(
            caption,
            view(done, working, joint, grown),
            move="Merge the nearest two" if done - 1 in shown else f"Skip to merge {done:,}",
            code=[LINKAGES[tree.linkage], Table.merge],
            label=f"Merge {done:,}",
            ask=ask,
        )

    return Run(
        shown,
        frame,
        notes=[*added, *tree.notes()],
        pace=1,
        script=lambda: script_with_extra(data, values, _SCRIPT.format(written(tree.linkage))),
    )


TIMELINE = Timeline(
    "steps",
    "Step by step",
    any_table("six-points"),
    lambda data: [LINKAGE, *extra_settings(data)],
    play,
)
