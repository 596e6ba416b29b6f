"""Two-class models shown one at a time, as one-vs-rest and one-vs-one both begin."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from algorithms.base import Floats
from algorithms.binary_models import BinaryModels, binary_score
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.contours import Scores
from chalkstep.figures.linear import signed_sum, worked_sum
from chalkstep.figures.panels import Across, Down, Figure, Formula, Panel, Trace, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import count, num, point
from chalkstep.lessons.kit.lesson import Frame
from chalkstep.lessons.kit.query import QUERY_KEY, query_mark, query_moves, query_row
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.multiclass import quiz
from chalkstep.lessons.multiclass.model import contests, grid_scores

WORKING_SIZE = 0.22


class Duels:
    def __init__(self, data: Dataset, values: Values, model: BinaryModels) -> None:
        self.data, self.model, self.steps = data, model, contests(data, model)
        self.place = query_row(data, values)
        self.query = data.scaler.apply(self.place)
        self.plane = plane = Plane(data, equal=True, cells=200, include=self.place)
        self.at_query = model.binary_scores([self.query])[0]
        self.keys = [style.key(c, name) for c, name in enumerate(data.classes)]
        self.scores = cache(lambda i: Scores(plane, self.on_grid[:, i]))
        self.line = cache(self._line)
        self.notes = [
            *plane.notes(painted=True),
            *["The working is in scaled units."] * data.scaled,
        ]
        estimators: list[Any] = model.estimators_
        self.cut_short = [estimator.stop_ != "converged" for estimator in estimators]

    @cached_property
    def on_grid(self) -> Floats:
        """A column of scores for each model."""
        return np.column_stack([grid_scores(self.plane, step.model) for step in self.steps])

    def name(self, i: int) -> str:
        step, classes = self.steps[i], self.data.classes
        other = classes[step.negative[0]] if len(step.negative) == 1 else "the rest"
        return f"{classes[step.positive]} against {other}"

    def frame(self, i: int, verdict: str, side: Sequence[Panel]) -> Frame:
        """Model i on the rows that it learned from. `verdict` is its answer at the query."""
        step, plane, scores = self.steps[i], self.plane, self.scores(i)
        if len(step.negative) == 1:
            unused = np.setdiff1d(self.data.train, step.rows)
            marks = [*plane.labelled(unused, opacity=0.2), *plane.labelled(step.rows)]
            groups = step.negative[0], step.positive
        else:
            own = self.data.y == step.positive
            marks = [
                plane.marks(np.flatnonzero(~own), label="the rest"),
                *plane.labelled(np.flatnonzero(own)),
            ]
            groups = -1, step.positive
        traces = [
            *scores.shading([1], groups),
            *map(self.line, range(i)),
            scores.boundary(width=3),
            *marks,
        ]
        limit = " Its solver stopped at its limit, before converging." * self.cut_short[i]
        return Frame(
            f"Model {i + 1} of {len(self.steps)} learns {self.name(i)}, from {count(len(step.rows), 'row')}. "
            f"It scores the query {num(self.at_query[i])}, {verdict}.{limit}",
            Across([self._figure(traces, []), Down([self._working(i), *side])]),
            move=f"Train model {i + 1}",
            code=[binary_score],
            label=f"Model {i + 1}",
            ask=quiz.about_a_score(step.model, i, self.query, self.at_query[i]) if i else None,
        )

    def script(self, lines: str, *uses: Callable[..., Any]) -> Script:
        """The lines go between finding each model's score at the query, and the final answers."""
        return Script(
            f"""model = {written(self.model)}.solve(X, y)
query = [{written(self.query)}]
scores = model.binary_scores(query)
print("Scores at the query:", scores[0].round(3).tolist())
{lines}
print("The query's class, counting from 0:", model.predict(query)[0])
print("Training rows wrong:", (model.predict(X) != y).sum())""",
            uses=uses,
        )

    def combined(self, groups: Any, over: Sequence[Trace], keys: Sequence[style.Key]) -> Figure:
        """Every model's line, over regions coloured by `groups`."""
        lines = map(self.line, range(len(self.steps)))
        return self._figure(
            [*over, *lines, *self.plane.points], keys, image=self.plane.regions(groups)
        )

    def ending(self) -> str:
        """How the combination does on the rows, to end its caption."""
        wrong, short = (
            int(np.sum(self.model.predict(self.data.Z) != self.data.y)),
            sum(self.cut_short),
        )
        limit = f" The solver stopped at its limit for {count(short, 'model')}." * bool(short)
        return f"Together they get {wrong:,} of {len(self.data.y):,} training rows wrong.{limit}"

    def _line(self, i: int) -> Trace:
        step = self.steps[i]
        colour = style.MUTED if len(step.negative) == 1 else style.colour(step.positive)
        return self.scores(i).boundary(colour, 2 if len(self.steps) <= 12 else 0.5)

    def _figure(self, traces: Sequence[Trace], keys: Sequence[style.Key], **more: Any) -> Figure:
        moves = query_moves(self.plane, self.place, self.place)
        legend = [*self.plane.legend, QUERY_KEY, *keys]
        return self.plane.figure(
            [*traces, query_mark(self.place)], legend=legend, size=1.3, **moves, **more
        )

    def _working(self, i: int) -> Formula:
        model: Any = self.steps[i].model
        score, bias = self.at_query[i], model.intercept_[0]
        if getattr(model, "kernel", "") == "rbf":
            rule, terms = (
                r"\textstyle\sum \alpha y \, K(\text{vector}, x) + b",
                signed_sum([num(score - bias), num(bias)]),
            )
            sign = sign_after(score - bias, bias)
        else:
            rule, terms = r"w \cdot x + b", worked_sum(np.append(model.coef_, bias), self.query)
            sign = sign_after(model.coef_, bias, self.query)
        return formula(
            rf"\text{{score}} = {rule}", f"= {terms} {sign} {num(score)}",
            title=f"{self.name(i)}, at {point(self.query)}", size=WORKING_SIZE,
        )  # fmt: skip
