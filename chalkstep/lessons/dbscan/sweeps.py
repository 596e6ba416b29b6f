"""Sweeps over eps and over minPts, each beside the k-distance plot."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from algorithms.base import Bools, Ints
from algorithms.dbscan import join_nearest_core, nearest_points
from algorithms.dbscan_sweeps import for_each_eps, for_each_min_samples
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, counting_axis, dots, labels, line
from chalkstep.figures.clusters import ClusterPlane, round_steps
from chalkstep.figures.panels import Across, Button, Buttons, Down, Trace
from chalkstep.figures.text import count, exact
from chalkstep.lessons.dbscan import quiz
from chalkstep.lessons.dbscan.model import (
    BORDER_RULE,
    MIN_POINTS,
    eps_setting,
    notes,
    suggested_eps,
)
from chalkstep.lessons.dbscan.picture import LEGEND, cluster_table, kinds_of_point, outcome, reach
from chalkstep.lessons.kit.clustering import (
    any_table,
    extra_settings,
    script_with_extra,
    with_extra,
)
from chalkstep.lessons.kit.lesson import SWEEP_PACE, Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Values

MOST_MIN_POINTS = 20


def play_eps(data: Dataset, values: Values) -> Run[int]:
    data, added = with_extra(data, values)
    if values["minpts"] > len(data.Z):
        raise Unsuitable(
            f"With only {count(len(data.Z), 'point')}, none can be core. Lower minPts."
        )
    usual = suggested_eps(data, values["minpts"])
    radii = round_steps(2.5 * usual)
    start = int(np.abs(np.array(radii) - usual).argmin())
    trials = [{**values, "eps": eps} for eps in radii]
    return _sweep(data, added, trials, for_each_eps(data.Z, radii, values["minpts"]), "eps", start)


def play_min_points(data: Dataset, values: Values) -> Run[int]:
    data, added = with_extra(data, values)
    counts = range(1, min(MOST_MIN_POINTS, len(data.Z)) + 1)
    trials = [{**values, "minpts": m} for m in counts]
    answers = for_each_min_samples(data.Z, values["eps"], counts)
    return _sweep(data, added, trials, answers, "minPts", min(MIN_POINTS.default, len(counts)) - 1)


def _sweep(
    data: Dataset,
    added: list[str],
    trials: Sequence[Values],
    answers: Iterable[tuple[Ints, Bools]],
    name: str,
    start: int,
) -> Run[int]:
    plane, n, found = ClusterPlane(data), len(data.Z), list(answers)
    distances, _ = nearest_points(data.Z, trials[-1]["minpts"])

    @cache
    def curve(min_points: int) -> Trace:
        least_eps = distances[:, min_points - 1]
        order = np.argsort(least_eps, kind="stable")
        heights = [float(f"{height:.4g}") for height in least_eps[order]]
        return dots(
            np.arange(1, n + 1), heights, style.TEST, plane.point_size, edge_width=0,
            customdata=data.rows[order],
        )  # fmt: skip

    top = 1.1 * max(trials[-1]["eps"], distances.max()) or 1
    axes = counting_axis("points, by k-distance", 1, n), axis("k-distance", 0, top)
    ends = axes[0]["range"]
    legend = [*LEGEND, style.Key(f"eps round row {data.rows[0]}", style.ACCENT)]

    def frame(i: int) -> Frame:
        trial, (clusters, core) = trials[i], found[i]
        eps, min_points = trial["eps"], trial["minpts"]
        if trial["border"] == "nearest":
            clusters = join_nearest_core(data.Z, clusters, core)
        traces = [*kinds_of_point(plane, clusters, core), reach(plane, 0, eps)]
        level = [
            line(ends, [eps, eps], style.ACCENT),
            labels(ends[:1], [eps], [f"eps = {exact(eps)}"], style.ACCENT),
        ]
        title = f"k-distance: how far to gather k = {count(min_points, 'point')}, counting itself"
        plot = chart(
            [curve(min_points), *level], *axes, cursor=core.sum() + 0.5, title=title, size=1.6
        )
        visit = {"timeline": "steps", "eps": f"{eps:.12g}", "minpts": str(min_points)}
        side = [
            plot,
            cluster_table(plane, clusters, core, 1),
            Buttons([Button("Step through this", visit)], size=0),
        ]
        label = f"{name} = {exact(trial[name.lower()])}"
        return Frame(
            f"With eps = {exact(eps)} and minPts = {min_points}: {outcome(clusters, core)}. "
            "A point is core if its k-distance is at most eps.",
            Across([plane.figure(traces, legend=legend, size=1.3), Down(side)]),
            move=f"Try {label}",
            code=[nearest_points, for_each_eps if name == "eps" else for_each_min_samples],
            label=label,
            ask=quiz.clusters(label, int(clusters.max()) + 1) if i else None,
        )

    return Run(
        range(len(trials)),
        frame,
        notes=[*added, *notes(plane)],
        start=start,
        pace=2 * SWEEP_PACE,
        script=lambda: _script(data, trials, name.lower()),
    )


def _script(data: Dataset, trials: Sequence[Values], swept: str) -> Script:
    values, held = trials[0], "minpts" if swept == "eps" else "eps"
    rule = ', border="nearest"' * (values["border"] == "nearest")
    lines = f"""{held} = {values[held]}
for {swept} in {[trial[swept] for trial in trials]}:
    model = DBSCAN(eps, min_samples=minpts{rule}).fit(X)
    clusters = model.labels_.max() + 1
    core = len(model.core_sample_indices_)
    noise = np.sum(model.labels_ == -1)
    print(f"{swept} = {{{swept}}}: {{clusters}} clusters, {{core}} core points, {{noise}} noise")"""
    return script_with_extra(data, values, lines)


EPS = Timeline(
    "eps", "Choose eps", any_table("stretched"),
    lambda data: [MIN_POINTS, BORDER_RULE, *extra_settings(data)], play_eps,
)  # fmt: skip
MIN_PTS = Timeline(
    "minpts", "Choose minPts", any_table("stretched"),
    lambda data: [eps_setting(data), BORDER_RULE, *extra_settings(data)], play_min_points,
)  # fmt: skip
