"""DBSCAN itself: the eps circle visits each point, and clusters spread."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from algorithms.base import Ints
from algorithms.dbscan import NOISE, UNSEEN, Finish, Visit, is_core, join_nearest_core, neighbours
from algorithms.distances import euclidean, nearest_first
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.clusters import ClusterPlane
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.rounding import as_shown
from chalkstep.figures.style import Key
from chalkstep.figures.text import count, elide, exact, listing, num, point
from chalkstep.lessons.dbscan import quiz
from chalkstep.lessons.dbscan.model import BORDER_RULE, MIN_POINTS, build, eps_setting, notes
from chalkstep.lessons.dbscan.picture import (
    BORDER,
    CORE,
    LEGEND,
    MOST_LISTED,
    NOISY,
    cluster_table,
    kinds_of_point,
    outcome,
    reach,
)
from chalkstep.lessons.kit.clustering import (
    any_table,
    extra_settings,
    run_steps,
    script_with_extra,
    with_extra,
)
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import written
from chalkstep.lessons.kit.settings import Values

EARLY, SPREAD, EVENTS = 25, 55, 6
MOST_DRAWN = 110_000  # Points, over the spread of frames: each frame sends them all again.
_EMPTY = "Empty: go to the first row not yet reached, if any"
_SCRIPT = """model = {}
*visits, finish = model.steps(X)
for visit in visits[:10]:
    print("Visit", visit.number + 1, "finds", visit.n_neighbours, "neighbours:", visit.kind)

print("Clusters:", model.labels_.max() + 1)
print("Core points:", len(model.core_sample_indices_))
print("Noise:", np.sum(model.labels_ == -1))"""
KEYS = [
    *LEGEND,
    Key("queued (pale)", style.see_through(style.colour(0), 0.4), "circle"),
    Key("not reached", style.FAINT, "circle"),
]


def worth_showing(visits: Sequence[Visit]) -> list[Visit]:
    """The first visits, an even spread of the rest, and the first few of each kind of event."""
    spread = min(SPREAD, MOST_DRAWN // len(visits))
    numbers = {
        *range(len(visits))[:EARLY],
        *np.linspace(0, len(visits) - 1, spread).round().astype(int),
    }
    for happened in (
        lambda visit: visit.starts_cluster,
        lambda visit: visit.kind == "border",
        lambda visit: visit.kind == "noise",
        lambda visit: len(visit.rescued),
    ):
        numbers.update(visit.number for visit in islice(filter(happened, visits), EVENTS))
    return [visits[number] for number in sorted(numbers)]


def play(data: Dataset, values: Values) -> Run[Any]:
    data, added = with_extra(data, values)
    eps, least, n = values["eps"], values["minpts"], len(data.Z)
    *visits, finish = run_steps(build(values), data, n)
    plane, shown = ClusterPlane(data), worth_showing(visits)
    follows_on = {0, *(visit.number + 1 for visit in shown)}

    def visit_frame(visit: Visit) -> Frame:
        labels, core, waiting = visit.labels, visit.core, (visit.labels >= 0) & ~visit.visited
        traces = [
            *kinds_of_point(plane, labels, core, waiting),
            reach(plane, visit.point, eps),
            plane.rings([visit.point], style.ACCENT),
            plane.rings(visit.rescued),
        ]
        sign, verdict = (r"\geq", "core") if visit.kind == "core" else ("<", "not core")
        working = formula(
            rf"\text{{neighbours}} = {visit.n_neighbours} {sign} {least} = \text{{minPts}}",
            title=f"Row {data.rows[visit.point]} is {verdict}",
            size=0,
        )
        side = [
            working,
            _neighbour_table(data, visit, eps),
            _queue(data, visit.queue),
            _tally(visit),
        ]
        return Frame(
            _visited(data, visit, eps),
            Across([plane.figure(traces, legend=KEYS, size=1.3), Down(side)]),
            move=f"Visit row {data.rows[visit.point]}"
            if visit.number in follows_on
            else f"Skip to visit {visit.number + 1:,}",
            code=[neighbours, is_core],
            label=f"Visit {visit.number + 1:,}",
            ask=quiz.visit(plane, visit, eps, least, visit.number in follows_on)
            if visit.number
            else None,
        )

    def last_frame(step: Finish) -> Frame:
        core, first = visits[-1].core, visits[-1].labels
        disputed = np.flatnonzero(join_nearest_core(data.Z, first, core) != first)
        caption = f"Every point has been visited: {outcome(step.labels, core)}."
        if len(disputed):
            fate = "moved to" if len(step.moved) else "joined the first cluster to arrive, not"
            rows = _rows(data, disputed).capitalize()
            caption += f" {rows} (ringed) {fate} the cluster of the nearest core point."
        working = formula(
            rf"\text{{eps}} = {exact(eps)} \quad \text{{minPts}} = {least}",
            title="Finished",
            size=0,
        )
        traces = [*kinds_of_point(plane, step.labels, core), plane.rings(disputed)]
        table = cluster_table(plane, step.labels, core, 1)
        side = [working, table, _queue(data, visits[-1].queue), _tally(visits[-1])]
        return Frame(
            caption,
            Across([plane.figure(traces, legend=KEYS, size=1.3), Down(side)]),
            move="Finish",
            code=[join_nearest_core] if values["border"] == "nearest" else [neighbours, is_core],
            label="End",
        )

    return Run(
        [*shown, finish],
        lambda step: visit_frame(step) if isinstance(step, Visit) else last_frame(step),
        notes=[*added, *notes(plane)],
        pace=0.6,
        script=lambda: script_with_extra(data, values, _SCRIPT.format(written(build(values)))),
    )


def _visited(data: Dataset, visit: Visit, eps: float) -> str:
    counted = (
        f"Row {data.rows[visit.point]} has {count(visit.n_neighbours, 'point')} within {exact(eps)}, "
        "counting itself"
    )
    cluster = f"cluster {visit.cluster + 1}"
    if visit.kind == "noise":
        return f"{counted}: too few. It is noise, unless a cluster reaches it later."
    if visit.kind == "border":
        return f"{counted}: too few. It is a border point of {cluster}, which spreads no further from it."
    queued = len(visit.joined) - len(visit.rescued) - visit.starts_cluster
    joins = count(queued, "point joins", "points join") if queued else "no new point joins"
    verb = "starts" if visit.starts_cluster else "is in"
    caption = f"{counted}, so it is core. It {verb} {cluster}, and {joins} the queue."
    if len(visit.rescued):
        caption += f" Noise turns into border at {_rows(data, visit.rescued)}."
    return caption


def _rows(data: Dataset, points: Ints) -> str:
    names = [str(row) for row in data.rows[points]]
    names = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"]
    return f"row{'s' * (len(points) > 1)} {listing(names)}"


def _beside(distance: float, eps: float) -> str:
    """With enough decimals to show which side of eps it is on."""
    for decimals in range(3, 12):
        if np.sign(as_shown(distance, decimals) - eps) == np.sign(distance - eps):
            break
    return num(distance, decimals)


def _neighbour_table(data: Dataset, visit: Visit, eps: float) -> Table:
    distances = euclidean(data.Z[[visit.point]], data.Z)
    fates = dict.fromkeys(visit.joined.tolist(), "joins the queue")
    fates |= dict.fromkeys(visit.rescued.tolist(), "noise to border") | {visit.point: "itself"}
    rows = []
    for place, i in enumerate(
        nearest_first(distances)[0, : min(visit.n_neighbours + 2, MOST_LISTED)]
    ):
        inside = place < visit.n_neighbours
        fate = fates.get(i, "") if inside else "too far"
        mark = "tie" if fate == "noise to border" else "" if inside else "faint"
        cells = [str(data.rows[i]), point(data.X[i]), _beside(distances[0, i], eps), fate]
        rows.append(Row(cells, mark=mark, links=[int(data.rows[i])]))
    some = (
        f"The nearest {MOST_LISTED} neighbours"
        if visit.n_neighbours > MOST_LISTED
        else "Neighbours"
    )
    return Table(["Row", "Point", "Distance", ""], rows, title=f"{some}: distance ≤ {exact(eps)}")


def _queue(data: Dataset, queue: Ints) -> Table:
    rows = data.rows[queue]
    waiting = ", ".join(elide([str(row) for row in rows], 10))
    waiting = f"Row{'s' * (len(rows) > 1)} {waiting}" if waiting else _EMPTY
    return Table(["Queue, from the front"], [Row([waiting], links=rows[:100].tolist())], size=0)


def _tally(visit: Visit) -> Table:
    labels, cores = visit.labels, visit.core.sum()
    border = np.sum(labels >= 0) - cores - visit.n_queued
    counts = [cores, border, np.sum(labels == NOISE), visit.n_queued, np.sum(labels == UNSEEN)]
    return Table(
        [CORE, BORDER, NOISY, "queued", "not reached"], [Row([str(n) for n in counts])], size=0
    )


TIMELINE = Timeline(
    "steps",
    "Step by step",
    any_table("stretched"),
    lambda data: [eps_setting(data), MIN_POINTS, BORDER_RULE, *extra_settings(data)],
    play,
)
