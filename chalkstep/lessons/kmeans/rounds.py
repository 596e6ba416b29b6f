"""k-means itself: the start, then assign and move in turn."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import KMeans
from algorithms.kmeans import (
    Assign,
    Draw,
    Move,
    assign_points,
    draw_chances,
    move_centres,
    random_centres,
    sum_of_squares,
)
from chalkstep.data.dataset import Dataset
from chalkstep.figures.charts import axis
from chalkstep.figures.clusters import (
    cell_traces,
    centre_marks,
    cluster_legend,
    cluster_points,
    score_chart,
    trails,
)
from chalkstep.figures.panels import Across, Down, Figure, Panel
from chalkstep.figures.plane import Plane
from chalkstep.lessons.kit.clustering import (
    CLEAR_CENTRES,
    DRAG_NOTE,
    START,
    K,
    add_centre,
    awaiting_centres,
    centre_handles,
    centres_setting,
    placed_centres,
    run_steps,
)
from chalkstep.lessons.kit.lesson import Contender, Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Setting, Values
from chalkstep.lessons.kmeans import working

DRAWN = ("init", "plus", "random")


def settings(data: Dataset) -> list[Setting]:
    starts = {"plus": "k-means++", "random": "Random points", "placed": "Placed by you"}
    return [
        Choice("init", "Start", "plus", starts),
        replace(K, when=DRAWN),
        replace(START, when=DRAWN),
        centres_setting(data),
    ]


def play(data: Dataset, values: Values) -> Run[Any]:
    placed = values["init"] == "placed"
    yours = placed_centres(data, values)
    plane = Plane(data, equal=True, include=yours[:, data.axes])
    if placed and not len(yours):
        return awaiting_centres(plane)

    add = add_centre(plane, yours) if placed else None
    k = len(yours) if placed else values["k"]
    init = (
        data.scaler.apply(yours) if placed else {"plus": "k-means++"}.get(values["init"], "random")
    )
    model = KMeans(k, init=init, random_state=values["start"])
    steps = run_steps(model, data)
    opening = sum(not isinstance(step, Assign | Move) for step in steps)
    sums = [step.inertia for step in steps[opening:]]
    legend = cluster_legend(k)

    def picture(i: int, row: int | None) -> Figure:
        step = steps[i]
        if i >= opening:
            borders = steps[i - 1 if isinstance(step, Move) else i].centres
            history = [earlier.centres for earlier in steps[opening : i + 1]]
            traces = [
                *cell_traces(plane, borders),
                *cluster_points(plane, step.labels),
                trails(plane, history),
            ]
            traces.append(plane.rings([] if row is None else [row]))
        elif isinstance(step, Draw) and i:
            traces = [
                plane.marks(
                    data.train,
                    size=2 + 1.7 * plane.point_size * np.sqrt(step.chances / step.chances.max()),
                    opacity=0.75,
                )
            ]
        else:
            traces = [plane.marks(data.train)]
        # While centres are still being drawn, a drag keeps the later draws too.
        handles = centre_handles(plane, steps[max(i, opening - 1)].centres)[: len(step.centres)]
        traces.append(centre_marks(plane, step.centres))
        return plane.figure(traces, legend=legend, handles=handles, click=add, size=1.3)

    def frame(i: int) -> Frame:
        step, before = steps[i], steps[i - 1]
        code: list[Any]
        if isinstance(step, Assign):
            work = working.assign(data, step, before.labels if i > opening else None)
            move, code = "Assign points", [assign_points, sum_of_squares]
        elif isinstance(step, Move):
            work, move, code = working.move(data, step, before), "Move centres", [move_centres]
        elif isinstance(step, Draw):
            work, move, code = working.draw(data, step), f"Draw centre {i + 1}", [draw_chances]
        else:
            work, move = working.start(data, step, placed), "Start"
            code = [sum_of_squares if placed else random_centres]
        side: list[Panel] = [work.formula, work.table, _falling(sums, i + 1 - opening)]
        if placed:
            side.append(CLEAR_CENTRES)
        label = f"Round {step.n_iter}" if i >= opening else "Start"
        return Frame(
            work.caption,
            Across([picture(i, work.row), Down(side)]),
            move=move,
            code=code,
            label=label,
        )

    notes = [
        *plane.notes(painted=False),
        f"{DRAG_NOTE} A tie goes to the lower-numbered centre.",
    ]
    notes += ["Distances and sums of squares are in scaled units."] * data.scaled
    return Run(
        thinned(range(len(steps)), early=30), frame, notes=notes, script=lambda: _script(model)
    )


def _script(model: KMeans) -> Script:
    return Script(
        f"""model = {written(model)}
for step in model.steps(X):
    print(type(step).__name__, step.centres.round(3).tolist())
print("Sum of squares:", round(model.inertia_, 3))"""
    )


def _falling(sums: list[float], done: int) -> Figure:
    """The sum of squares after each half of a round, as far as has been played."""
    rounds, done = 1 + np.arange(len(sums)) / 2, max(done, 0)
    so_far = rounds[:done], sums[:done]
    x = axis(
        "round", 0.8, rounds[-1] + 0.2, showgrid=False, **({"dtick": 1} if len(sums) < 24 else {})
    )
    y = axis("sum of squares", 0, 1.1 * sums[0] or 1, nticks=4)
    return score_chart(*so_far, x, y, size=1.5)


TIMELINE = Timeline(
    "steps", "Step by step", Needs(("cluster",), "blobs", use=("plotted", "all")), settings, play
)
CONTENDER = Contender(
    "kmeans",
    "k-means",
    [K, START],
    lambda values: KMeans(values["k"], random_state=values["start"]),
)
