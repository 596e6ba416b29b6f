"""One query's four steps in words, a table and a formula, whatever the distance."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from algorithms.base import Ints, Step
from algorithms.distances import nearest_first
from algorithms.knn import (
    Measure,
    Sort,
    Take,
    k_nearest,
    neighbour_weights,
    plurality,
    tally,
    weighted_mean,
)
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style, tex
from chalkstep.figures.panels import Formula, Panel, Row, Table, formula
from chalkstep.figures.text import count, elide, exact, listing, num
from chalkstep.lessons.kit.lesson import Frame
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.knn.model import Model

LISTED = 60


class Vote:
    """Rows are counted by their place among the training rows, as the model counts them."""

    def __init__(self, data: Dataset, model: Model, query: Sequence[Any]) -> None:
        self.data, self.model, self.k = data, model, model.n_neighbors
        self.steps: list[Any] = list(model.query_steps(query))
        measure, sort, take, self.answer = self.steps
        self.distances, self.order, self.nearest = measure.distances, sort.order, take.nearest
        self.y, self.rows = data.y[data.train], data.rows[data.train]
        self.weighted = model.weights == "distance"

    def frame(self, step: Step, view: Panel, metric: Callable[..., Any]) -> Frame:
        first, kth = self.order[0], self.nearest[-1]
        if isinstance(step, Measure):
            caption = (
                f"Measure the distance from the query to each of the {count(len(self.y), 'training row')}. "
                f"Row {self.rows[0]} is {num(self.distances[0])} away."
            )
            return Frame(caption, view, move="Measure distances", code=[metric])
        if isinstance(step, Sort):
            caption = (
                f"Sort the rows by distance. The nearest is row {self.rows[first]}, at "
                f"{num(self.distances[first])}, and the farthest is {num(self.distances.max())} away."
            )
            return Frame(caption, view, move="Sort by distance", code=[nearest_first])
        if isinstance(step, Take):
            caption = f"Take the {self.k} nearest, out to a distance of {num(self.distances[kth])}."
            left_out = self.order[self.k : self.k + 1]
            if len(left_out) and np.isclose(
                self.distances[left_out[0]], self.distances[kth], 1e-10, 0
            ):
                caption += (
                    f" Row {self.rows[left_out[0]]} is just as near, but comes later in the table."
                )
            return Frame(caption, view, move=f"Take the {self.k} nearest", code=[k_nearest])
        if self.data.task == "regress":
            caption = (
                f"The {'weighted ' * self.weighted}mean {self.data.label} of the "
                f"{count(self.k, 'neighbour')} is {num(self.answer.prediction)}: that is the prediction."
            )
            return Frame(
                caption, view, move="Average them", code=[neighbour_weights, weighted_mean]
            )
        return Frame(self._verdict(), view, move="Vote", code=[neighbour_weights, tally, plurality])

    def worked_row(self, step: Step) -> int:
        """The row whose distance this step works out."""
        return (
            0
            if isinstance(step, Measure)
            else self.order[0]
            if isinstance(step, Sort)
            else self.nearest[-1]
        )

    def table(self, step: Step, columns: list[str], cells: Callable[[int], list[str]]) -> Table:
        """`cells` gives a row's features, under `columns`."""
        listed: Ints = (np.arange(len(self.y)) if isinstance(step, Measure) else self.order)[
            :LISTED
        ]
        taken, voting = not isinstance(step, Measure | Sort), step is self.answer and self.weighted
        lines = []
        for place, i in enumerate(listed):
            weight = [num(self.answer.weights[place]) if place < self.k else ""] * voting
            shown = [str(self.rows[i]), *cells(i), self._label(i), num(self.distances[i]), *weight]
            mark = "" if not taken else "best" if place < self.k else "faint"
            lines.append(Row(shown, mark=mark, links=[int(self.rows[i])]))
        title = "Training rows" if isinstance(step, Measure) else "Nearest first"
        title += f" (the first {LISTED} of {len(self.y):,})" * (len(self.y) > LISTED)
        heads = ["Row", *columns, self.data.label, "Distance", *["Weight"] * voting]
        return Table(heads, lines, title=title, size=3.2)

    def answer_formula(self) -> Formula:
        weights, y = self.answer.weights, self.y[self.nearest]
        if self.data.task == "regress":
            terms = [
                rf"{num(weight)} \cdot " * self.weighted + tex.term(num(value))
                for weight, value in zip(weights, y, strict=True)
            ]
            total, mean = _sum(terms, 4 if self.weighted else 6), num(self.answer.prediction)
            return formula(
                rf"\hat{{y}} = \frac{{{total}}}{{{num(weights.sum())}}} = {mean}", title="The mean"
            )
        lines = []
        for c, votes in self.votes().items():
            terms = [num(weight) for weight in weights[y == c]]
            working = f"{_sum(terms, 6)} = " * (len(terms) > 1)
            lines.append(rf"{tex.name(self.data.classes[c] + ':')} \; {working}{num(votes)}")
        return formula(*lines, title="The votes")

    def votes(self) -> dict[int, float]:
        """For each class among the neighbours, most first."""
        y = self.y[self.nearest]
        votes = tally(y, self.answer.weights, len(self.data.classes))[:, -1]
        return {c: votes[c] for c in sorted(set(y), key=lambda c: (-votes[c], c))}

    def leaders(self) -> list[int]:
        """The winner, and any classes that tie with it."""
        votes = self.votes()
        return [c for c in sorted(votes) if np.isclose(votes[c], max(votes.values()), 1e-10, 0)]

    def script(self, rows: str, query: str, *, table: bool = False) -> Script:
        """`rows` and `query` are Python source."""
        labels, answer = "y[take.nearest].tolist()", "round(answer.prediction, 3)"
        if self.data.classes:
            labels, answer = "[classes[c] for c in y[take.nearest]]", "classes[answer.prediction]"
        return Script(
            f"""model = {written(self.model)}.fit({rows}, y)
query = {query}
measure, sort, take, answer = model.query_steps(query)
print("Distances:", measure.distances[take.nearest].round(3).tolist())
print("Their labels:", {labels})
print("Prediction:", {answer})""",
            table=table,
        )

    def _verdict(self) -> str:
        votes, names, winner = self.votes(), self.data.classes, self.answer.prediction
        tied = [names[c] for c in self.leaders()]
        total = sum(votes.values())
        unit = "weighted votes" if self.weighted else "votes" if total > 1 else "vote"
        share = f"{num(votes[winner])} of {num(total)} {unit}"
        if len(tied) > 1:
            return f"{listing(tied)} tie, each with {share}. The first in sorted order wins: {names[winner]}."
        caption = f"Class {names[winner]} wins, with {share}."
        if self.weighted and self.distances[self.order[0]] == 0:
            return caption + " Rows at distance 0 take all the weight."
        return caption + " That is no majority, but the most votes is enough." * bool(
            2 * votes[winner] <= total
        )

    def _label(self, i: int) -> str | style.Key:
        if self.data.task == "regress":
            return exact(self.y[i])
        return style.key(self.y[i], self.data.classes[self.y[i]])


def _sum(terms: list[str], most: int) -> str:
    return " + ".join(elide(terms, most, r"\cdots"))
