"""Softmax regression by gradient descent, beside the two ways of combining two-class models."""

from dataclasses import replace

import numpy as np

from algorithms import LogisticRegression, OneVsOneClassifier, OneVsRestClassifier
from algorithms.base import Floats
from algorithms.log_loss import cross_entropy, linear_scores, loss_gradient, softmax, with_ones
from algorithms.logistic import Update, descend
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis_around, chart, counting_axis, line
from chalkstep.figures.linear import matrix
from chalkstep.figures.panels import Across, Down, Figure, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import fixed, num, point
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned, watched
from chalkstep.lessons.kit.query import QUERY_KEY, query_mark, query_moves, query_row, query_setting
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.kit.solving import solving
from chalkstep.lessons.logistic_regression.model import (
    TOLERANCE,
    UPDATES,
    C,
    descent_script,
    ending,
    rate_setting,
)
from chalkstep.lessons.multiclass import quiz
from chalkstep.lessons.multiclass.model import NEEDS, contests, for_several_classes

HIDDEN = {"visible": False}


@for_several_classes
def play(data: Dataset, values: Values) -> Run[Update]:
    model = LogisticRegression(
        C=values["C"],
        solver="gd",
        learning_rate=values["rate"],
        max_iter=values["updates"],
        tol=TOLERANCE,
    )
    with solving(data):
        steps = list(watched(model.steps(data.Z, data.y), model.max_iter))
    place = query_row(data, values)
    plane, query = Plane(data, equal=True, cells=160, include=place), data.scaler.apply(place)
    grid, X = with_ones(plane.grid), with_ones(data.Z)
    losses = np.array([step.loss for step in steps], np.float32)
    curve = chart(
        [line(np.arange(len(steps)), losses, style.ACCENT)],
        counting_axis("update", 0, max(len(steps) - 1, 1)),
        axis_around("", [0, min(float(losses.max()), 4 * losses.item(0))], nticks=3),
        title="Cross-entropy + L2",
    )
    others, look = _others(data, values["C"], place), query_moves(plane, place, place)

    shown = thinned(steps, 36, 12)

    def frame(step: Update) -> Frame:
        W, n, seen = step.weights, step.n_iter, shown[shown.index(step) - 1]
        z = linear_scores(with_ones(query[None]), W)
        p, best, on_grid = softmax(z)[0], int(z.argmax()), linear_scores(grid, W)
        # Powers that would not fit the table are all divided by the largest, which changes no p.
        shift = z.max() if np.abs(z).max() > 12 else 0
        powers = np.exp(z[0] - shift)
        rows = [
            Row(
                [style.key(c, label), *map(fixed, (*W[c], z[0, c], powers[c], p[c]))],
                mark="best" * (c == best and n > 0),
            )
            for c, label in enumerate(data.classes)
        ]
        rows.append(Row(["Sum", *[""] * 4, fixed(powers.sum()), fixed(p.sum())], mark="total"))
        table = Table(
            ["Class", "w₁", "w₂", "b", "z", "exp(z − max)" if shift else "exp(z)", "p"],
            rows,
            title=f"At {point(query)}: z = w·x + b, and p = exp(z) / sum",
            size=0.9,
        )
        latex = f"g = {matrix(step.gradient[best])}"
        if not step.stop:
            sign, after = sign_after(W[best], step.gradient[best]), steps[n + 1].weights[best]
            latex += rf" \quad w - {num(model.learning_rate)} g {sign} {matrix(after)}"
        title = (
            f"{'Last' if step.stop else 'Next'} for {data.classes[best]}: g = mean (p − y) x + L2"
        )
        working = Across([formula(latex, title=title, size=1.5), replace(curve, cursor=n)], size=1)
        sureness = (softmax(on_grid).max(axis=1) - 1 / len(W)) / (1 - 1 / len(W))
        picture = plane.figure(
            [*plane.points, query_mark(place)],
            image=plane.regions(on_grid.argmax(axis=1), sureness) if n else "",
            legend=[*plane.legend, QUERY_KEY],
            size=1.1,
            **look,
        )
        wrong = np.sum(linear_scores(X, W).argmax(axis=1) != data.y)
        state = (
            f"The loss is {num(step.loss, 4)}, with {wrong:,} of {len(X):,} training rows wrong."
        )
        if step.stop:
            caption = f"It {ending(step.stop, n)}. {state}"
        elif n:
            caption = f"Update {n} moves the weights of all {len(W)} classes at once. {state}"
        else:
            caption = (
                f"Every weight starts at 0, so each class has p = 1/{len(W)}. A row's loss is −ln of the "
                f"p of its own class, so the mean is ln {len(W)} = {num(step.loss, 4)}."
            )
        return Frame(
            caption,
            Across([picture, Down([Across(others, size=1.1), table, working])]),
            move="Update the weights" if n else "Start",
            code=[softmax, cross_entropy, loss_gradient, descend],
            label=f"Update {n}" if n else "Start",
            ask=quiz.about_softmax(data.classes, query, seen, steps[n - 1], step) if n else None,
        )

    notes = [
        *plane.notes(painted=True),
        "Colour deepens with the winner's p. The small maps use logistic regression at this C.",
        *["The working is in scaled units."] * data.scaled,
    ]
    at_query = (
        f'print("p at the query:", model.predict_proba([{written(query)}])[0].round(3).tolist())'
    )
    return Run(
        shown,
        frame,
        notes=notes,
        pace=0.6,
        script=lambda: Script(f"{descent_script(model).lines}\n{at_query}"),
    )


def _others(data: Dataset, penalty: float, place: Floats) -> list[Figure]:
    """The finished regions of one-vs-rest and one-vs-one."""
    plane, figures = Plane(data, equal=True, cells=100, include=place), []
    dots = plane.labelled(data.train, size=5)
    for title, kind in [("One-vs-rest", OneVsRestClassifier), ("One-vs-one", OneVsOneClassifier)]:
        contests(data, model := kind(LogisticRegression(C=penalty)))
        figure = plane.painted(model.predict(plane.grid), [], legend=[], title=title)
        layout = {name: axis | HIDDEN for name, axis in figure.layout.items()}
        figures.append(replace(figure, traces=dots, layout=layout))
    return figures


TIMELINE = Timeline(
    "softmax",
    "Softmax",
    NEEDS,
    lambda data: [rate_setting(data, C.default), C, query_setting(data), UPDATES],
    play,
)
