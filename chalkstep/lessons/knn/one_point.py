"""One point's answer: distances, sort, the k nearest, the vote."""

from dataclasses import replace

import numpy as np

from algorithms.base import Floats, Step
from algorithms.distances import euclidean, manhattan, minkowski
from algorithms.knn import Answer, Measure, Sort
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.distance import minkowski_terms
from chalkstep.figures.geometry import ball
from chalkstep.figures.panels import Across, Down, Figure, Trace, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import num, point
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.query import QUERY_KEY, query_mark, query_moves, query_row, query_setting
from chalkstep.lessons.kit.quizzing import by_eye
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.knn.model import (
    METRIC,
    POWER,
    WEIGHTS,
    k_setting,
    model_for,
    power,
    tie_note,
)
from chalkstep.lessons.knn.quiz import about_a_query
from chalkstep.lessons.knn.vote import Vote


def vote_for(data: Dataset, values: Values) -> Vote:
    model = model_for(data, values, values["k"], "minkowski", power(values))
    model.fit(data.Z[data.train], data.y[data.train])
    return Vote(data, model, data.scaler.apply(query_row(data, values)).tolist())


def play(data: Dataset, values: Values) -> Run[Step]:
    p, Z, row = power(values), data.Z[data.train], query_row(data, values)
    query, vote = data.scaler.apply(row), vote_for(data, values)
    plane = Plane(data, equal=True, include=row[data.axes], cells=200 if Z.shape[1] <= 2 else 100)
    regress, whole = data.task == "regress", Z.shape[1] == len(data.axes)
    level = vote.answer.prediction if regress else np.mean([plane.low[1], plane.high[1]])
    place = np.append(row[data.axes], level)[:2]
    points, legend = (
        plane.labelled(data.train),
        [*plane.legend[: -1 if len(data.test) else None], QUERY_KEY],
    )
    look = {"legend": legend, "size": 1.3, **query_moves(plane, row, place)}
    plotted = len(plane.shown) == len(data.y) and by_eye(plane, vote.distances, 0.25)

    def picture(step: Step) -> Figure:
        if isinstance(step, Measure | Sort):
            every = np.intersect1d(data.train, plane.shown)
            spokes = plane.paths([[place, end] for end in plane.xy[every[:300]]], style.FAINT, 0.6)
            worked = data.train[[vote.worked_row(step)]]
            spoke = plane.paths([[place, plane.xy[worked[0]]]], style.INK, 2)
            lines = [spokes, spoke] if isinstance(step, Measure) else [spoke]
            return plane.figure([*lines, *points, plane.rings(worked), query_mark(place)], **look)
        near = data.train[vote.nearest]
        reach = [_neighbourhood(plane, query, vote.distances[vote.nearest[-1]], p)] if whole else []
        spokes = plane.paths([[place, end] for end in plane.xy[near]], style.INK, 1)
        others = plane.labelled(np.setdiff1d(data.train, near), opacity=0.4)
        traces = [*reach, spokes, *others, *plane.labelled(near, thin=False)]
        if not isinstance(step, Answer):
            return plane.figure([*traces, query_mark(place)], **look)
        traces.append(
            query_mark(place, style.ACCENT if regress else style.colour(vote.answer.prediction))
        )
        return (
            plane.painted(vote.model.predict(plane.grid), traces, **look)
            if whole
            else plane.figure(traces, **look)
        )

    def frame(step: Step) -> Frame:
        i = vote.worked_row(step)
        scaled = f", scaled to {point(query)}" * data.scaled
        working = (
            vote.answer_formula()
            if step is vote.answer
            else formula(
                f"d = {minkowski_terms(query, Z[i], p)}",
                rf"\phantom{{d}} {sign_after(query, Z[i])} {num(vote.distances[i])}",
                title=f"From the query{scaled or ' ' + point(query)} to row {vote.rows[i]}",
            )
        )
        listed = data.axes if Z.shape[1] > 3 else list(range(Z.shape[1]))
        names = [data.numeric[j] + " (scaled)" * data.scaled for j in listed]
        more = ["…"] * (Z.shape[1] > 3)
        table = vote.table(step, names + more, lambda i: [*map(num, Z[i, listed]), *more])
        view = Across([picture(step), Down([working, table])])
        made = vote.frame(step, view, manhattan if p == 1 else euclidean if p == 2 else minkowski)
        return replace(made, ask=about_a_query(vote, step, plotted))

    def script() -> Script:
        return vote.script(
            "X", f"scaler.apply(np.array({written(row)}))" if data.scaled else written(row)
        )

    notes = [*plane.notes(painted=False), tie_note(data)]
    return Run(vote.steps, frame, notes=notes, script=script)


def _neighbourhood(plane: Plane, query: Floats, radius: float, p: float) -> Trace:
    if plane.flat:
        left, right = plane.place(query + np.array([[-radius], [radius]]))[:, 0]
        bottom, top = plane.low[1], plane.high[1]
        outline = np.array([[left, bottom], [left, top], [right, top], [right, bottom]])
    else:
        outline = plane.place(ball(query, radius, p))
    tint = style.see_through(style.MUTED, 0.12)
    return plane.paths([outline], style.INK, 1.5, "dot", fill="toself", fillcolor=tint)


TIMELINE = Timeline(
    "point",
    "One point",
    Needs(("classify", "regress"), "moons", axes=(1, 2), use=("plotted", "all"), most_rows=2000),
    lambda data: [k_setting(data), METRIC, POWER, WEIGHTS, query_setting(data)],
    play,
)
