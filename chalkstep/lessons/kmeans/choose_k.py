"""A sweep over k, with the elbow and the silhouette."""

from dataclasses import replace

import numpy as np

from algorithms import KMeans
from algorithms.distances import euclidean
from algorithms.kmeans import sum_of_squares
from algorithms.silhouette import silhouettes, within_and_between
from chalkstep.data.dataset import Dataset
from chalkstep.figures.charts import axis
from chalkstep.figures.clusters import (
    against_k,
    cell_traces,
    centre_marks,
    cluster_legend,
    cluster_points,
)
from chalkstep.figures.panels import Across, Down, Formula, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import equals
from chalkstep.figures.text import fixed, num, percent
from chalkstep.lessons.kit.clustering import START
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Number, Values

STARTS = Number(
    "starts", "Starts for each k", 3, 1, 10, help="The one with the lowest sum of squares is kept."
)


def play(data: Dataset, values: Values) -> Run[int]:
    ks = range(1, min(10, len(np.unique(data.Z, axis=0))) + 1)
    seeds = range(values["start"], values["start"] + values["starts"])
    models = {
        k: min(
            (KMeans(k, random_state=seed).fit(data.Z) for seed in seeds), key=lambda m: m.inertia_
        )
        for k in watched(ks, len(ks))
    }
    distances = euclidean(data.Z, data.Z)
    a_and_b = {k: within_and_between(distances, models[k].labels_) for k in ks[1:]}
    scores = {k: silhouettes(*pair).mean() for k, pair in a_and_b.items()}
    sums = {k: model.inertia_ for k, model in models.items()}
    best = max(scores, key=scores.__getitem__, default=1)
    plane = Plane(data, equal=True)
    charts = [
        against_k(sums, ks[-1], axis("sum of squares", 0, 1.08 * sums[1] or 1)),
        against_k(scores, ks[-1], axis("mean silhouette", min([0, *scores.values()]), 1)),
    ]

    def one_silhouette(k: int) -> Formula:
        if k == 1:
            return formula(
                r"s = \frac{b - a}{\max(a, b)}", title="A silhouette needs a second cluster", size=0
            )
        if np.sum(models[k].labels_ == models[k].labels_[0]) == 1:
            title = f"Row {data.rows[0]} is alone in its cluster, which scores 0 by convention"
            return formula("s = 0", title=title, size=0)
        a, b = (part[:1] for part in a_and_b[k])
        return formula(
            rf"s = \frac{{b - a}}{{\max(a, b)}} = \frac{{{num(b[0])} - {num(a[0])}}}{{{num(max(a[0], b[0]))}}}"
            f" {equals(silhouettes(a, b)[0], silhouettes, a[0], b[0])}",
            title=f"Row {data.rows[0]}: mean distance a = {num(a[0])} to its own cluster, b = "
            f"{num(b[0])} to the next",
            size=0,
        )

    def frame(k: int) -> Frame:
        model = models[k]
        caption = f"With k = {k}, the sum of squares is {num(sums[k])}"
        if k == 1:
            caption += ": the whole spread of the data about its mean."
        else:
            change = sums[k] / sums[k - 1] - 1
            caption += (
                f", {percent(abs(change), 0)} {'more' if change > 0 else 'less'} than with {k - 1}."
            )
            caption += (
                f" The mean silhouette is {fixed(scores[k])}{', the highest of all' * (k == best)}."
            )
        centres = model.cluster_centers_
        traces = [
            *cell_traces(plane, centres),
            *cluster_points(plane, model.labels_),
            plane.rings([0]),
            centre_marks(plane, centres),
        ]
        rows = [
            Row(
                [str(j), fixed(sums[j]), fixed(scores[j]) if j > 1 else "–"],
                mark="best" * (j == k),
                send={"step": str(j - 1)},
            )
            for j in ks
        ]
        side = [
            Across([replace(figure, cursor=k) for figure in charts]),
            one_silhouette(k),
            Table(["k", "Sum of squares", "Mean silhouette"], rows, size=1.4),
        ]
        picture = plane.figure(traces, legend=cluster_legend(k), size=1.2)
        return Frame(
            caption,
            Across([picture, Down(side)]),
            move=f"Try k = {k}",
            code=[sum_of_squares, within_and_between, silhouettes],
            label=f"k = {k}",
        )

    note = f"Each k shows the best of {len(seeds)} k-means++ starts." if len(seeds) > 1 else ""
    return Run(
        ks,
        frame,
        notes=[*plane.notes(painted=False), note],
        pace=1,
        script=lambda: _script(ks, seeds),
    )


def _script(ks: range, seeds: range) -> Script:
    return Script(
        f"""distances = euclidean(X, X)
for k in {ks}:
    fits = [KMeans(k, random_state=seed).fit(X) for seed in {seeds}]
    best = min(fits, key=lambda model: model.inertia_)
    print("k =", k, "sum of squares:", round(best.inertia_, 3))
    if k > 1:
        a, b = within_and_between(distances, best.labels_)
        print("  mean silhouette:", silhouettes(a, b).mean().round(3))""",
        uses=[euclidean, within_and_between, silhouettes],
    )


TIMELINE = Timeline(
    "sweep",
    "Choose k",
    Needs(("cluster",), "blobs", use=("plotted", "all"), most_rows=2000),
    [STARTS, START],
    play,
)
