"""k-means itself: the start, then assign and move in turn."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from algorithms import KMeans
from algorithms.base import Ints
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
from chalkstep.figures.style import INK, Key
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
from chalkstep.lessons.kmeans import quiz, working

DRAWN = ("init", "plus", "random")


def settings(data: Dataset) -> list[Setting]:
    starts = {"plus": "k-means++", "random": "Random points", "placed": "Placed by you"}
    return [
        Choice("init", "Start", "plus", starts),
        replace(K, when=DRAWN),
        replace(START, when=DRAWN),
        centres_setting(data),
    ]


def build(data: Dataset, values: Values) -> KMeans:
    if values["init"] == "placed":
        centres = data.scaler.apply(placed_centres(data, values))
        return KMeans(len(centres), init=centres)
    init = "k-means++" if values["init"] == "plus" else "random"
    return KMeans(values["k"], init=init, random_state=values["start"])


def play(data: Dataset, values: Values) -> Run[Any]:
    placed = values["init"] == "placed"
    yours = placed_centres(data, values)
    plane = Plane(data, equal=True, include=yours[:, data.axes])
    if placed and not len(yours):
        return awaiting_centres(plane)

    add = add_centre(plane, yours) if placed else None
    model = build(data, values)
    steps = run_steps(model, data)
    opening = sum(not isinstance(step, Assign | Move) for step in steps)
    sums = [step.inertia for step in steps[opening:]]
    kept = thinned(range(len(steps)), early=30)
    legend = [*cluster_legend(model.n_clusters), Key("to work out", INK, "circle-open")]

    def labels_before(i: int) -> Ints | None:
        return steps[i - 1].labels if i > opening else None

    @cache
    def worked_row(i: int) -> int:
        return working.telling_row(data, steps[i], labels_before(i))

    def picture(i: int) -> Figure:
        step = steps[i]
        if i >= opening:
            borders = steps[i - 1 if isinstance(step, Move) else i].centres
            history = [earlier.centres for earlier in steps[opening : i + 1]]
            traces = [
                *cell_traces(plane, borders),
                *cluster_points(plane, step.labels),
                trails(plane, history),
            ]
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
        assigning = [j for j in (i, i + 1) if j in kept and isinstance(steps[j], Assign)]
        traces.append(plane.rings([worked_row(j) for j in assigning]))
        # While centres are still being drawn, a drag keeps the later draws too.
        handles = centre_handles(plane, steps[max(i, opening - 1)].centres)[: len(step.centres)]
        traces.append(centre_marks(plane, step.centres))
        return plane.figure(traces, legend=legend, handles=handles, click=add, size=1.3)

    def frame(i: int) -> Frame:
        step, before = steps[i], steps[i - 1]
        code: list[Any]
        ask = None
        if isinstance(step, Assign):
            work = working.assign(data, step, labels_before(i), worked_row(i))
            ask = quiz.assign(plane, step, worked_row(i))
            move, code = "Assign points", [assign_points, sum_of_squares]
        elif isinstance(step, Move):
            work, move, code = working.move(data, step, before), "Move centres", [move_centres]
            ask = quiz.move(plane, step, before.centres)
        elif isinstance(step, Draw):
            work, move, code = working.draw(data, step), f"Draw centre {i + 1}", [draw_chances]
            ask = quiz.draw(plane, step) if i else None
        else:
            work, move = working.start(data, step, placed), "Start"
            code = [sum_of_squares if placed else random_centres]
        side: list[Panel] = [work.formula, work.table, _falling(sums, i + 1 - opening)]
        if placed:
            side.append(CLEAR_CENTRES)
        label = f"Round {step.n_iter}" if i >= opening else "Start"
        return Frame(
            work.caption,
            Across([picture(i), Down(side)]),
            move=move,
            code=code,
            label=label,
            ask=ask if i - 1 in kept else None,
        )

    notes = [
        *plane.notes(painted=False),
        f"{DRAG_NOTE} A tie goes to the lower-numbered centre.",
    ]
    notes += ["Distances and sums of squares are in scaled units."] * data.scaled
    return Run(kept, frame, notes=notes, script=lambda: _script(model))


def _script(model: KMeans) -> Script:
    return Script(
        f"""model = {written(model)}
for step in model.steps(X):
    print(type(step).__name__, step.centres.round(3).tolist())
print("Rounds:", model.n_iter_)
print("Points in each cluster:", np.bincount(model.labels_).tolist())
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
