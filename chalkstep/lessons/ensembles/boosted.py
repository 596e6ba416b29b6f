"""A boosted model, with everything that happened while it was fitted."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from algorithms.base import Floats, Ints
from algorithms.log_loss import indicators
from algorithms.trees.boosting import Begin, Round, _Boosting, class_chances
from algorithms.trees.losses import LogLoss, SquaredError
from algorithms.trees.model import most_likely
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, counting_axis, line
from chalkstep.figures.panels import Figure, Row, Table, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.scores import error
from chalkstep.figures.text import count, listing, num, percent
from chalkstep.lessons.ensembles.inputs import training
from chalkstep.lessons.ensembles.surface import RunningTotal, Surface
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.settings import Choice, Ladder, Values

RATES = (0.01, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
RATE = Ladder("rate", "Learning rate", 0.3, RATES, help="The share of each tree that is added.")
MOST_SCORES = 4_000_000  # Rounds × rows × scores a row. Several arrays of this size are kept.
_LOOKS = {
    "training": (style.TRAIN, "dot", "dash"),
    "validation": (style.colour(2), "solid", "line"),
    "test": (style.TEST, "solid", "line"),
}


def class_setting(data: Dataset) -> list[Choice]:
    """With three classes or more, a round grows a tree for each, and a view follows one."""
    if len(data.classes) < 3:
        return []
    options = {name: name for name in data.classes}
    return [Choice("class", "Class to follow", data.classes[0], options, per_data=True)]


def column_of(data: Dataset, values: Values) -> int:
    """Which of a row's scores is followed."""
    return data.classes.index(values["class"]) if "class" in values else 0


def when(number: int) -> str:
    return f"after round {number}" if number else "before any tree"


class Boosted:
    """Round 0 is the start. `width` is how many scores a row has."""

    def __init__(self, data: Dataset, model: _Boosting) -> None:
        self.data, self.model, self.rate = data, model, model.learning_rate
        self.regress = data.task == "regress"
        self.width = len(data.classes) if len(data.classes) > 2 else 1
        if len(data.classes) == 1:
            raise Unsuitable("Boosting needs at least two classes, and this label has only one.")
        if model.n_estimators > (most := MOST_SCORES // (len(data.y) * self.width)):
            raise Unsuitable(
                f"With this many rows and classes, a page can hold {most} rounds at most."
            )
        begin, *rounds = watched(model.steps(*training(data)), model.n_estimators + 1)
        self.begin, self.rounds = cast(Begin, begin), cast(list[Round], rounds)
        self.loss = SquaredError() if self.regress else LogLoss()
        self.loss_name = "mean squared error" if self.regress else "log loss"

    @cached_property
    def scores(self) -> Floats:
        """Rounds × every row of the data × width."""
        data = self.data
        scores = np.tile(self.begin.start, (len(self.rounds) + 1, len(data.y), 1))
        scores[1:, data.train] = [step.scores for step in self.rounds]
        if len(data.test):
            scores[1:, data.test] = list(self.model.staged_scores(data.table.iloc[data.test]))
        return scores

    @cached_property
    def parts(self) -> dict[str, Ints]:
        data, held_out = self.data, self.begin.held_out
        groups = data.train[~held_out], data.train[held_out], data.test
        return {name: rows for name, rows in zip(_LOOKS, groups, strict=True) if len(rows)}

    @cached_property
    def losses(self) -> dict[str, Floats]:
        """Each part's loss after each round."""
        y = self.data.y
        Y = y[:, None] if self.regress else indicators(y, len(self.data.classes))
        return {
            name: self.loss.staged(self.scores[:, rows], Y[rows])
            for name, rows in self.parts.items()
        }

    def answers(self, number: int) -> NDArray[Any]:
        """Each row's predicted number or class after this round."""
        scores = self.scores[number]
        return scores[:, 0] if self.regress else most_likely(class_chances(scores))

    def loss_words(self, number: int) -> str:
        each = [f"{num(losses[number])} in {name}" for name, losses in self.losses.items()]
        return f"the {self.loss_name} is {listing(each)}"

    def loss_table(self, number: int) -> Table:
        lines, answers = [], self.answers(number)
        for name, rows in self.parts.items():
            losses = self.losses[name]
            wrong = [] if self.regress else [percent(float(error(self.data, answers, rows)))]
            lowest = num(losses.min()), str(losses.argmin())
            lines.append(Row([name, str(len(rows)), *wrong, num(losses[number]), *lowest]))
        columns = [
            "Rows",
            "Count",
            *["Wrong"] * (not self.regress),
            "Loss now",
            "Lowest",
            "In round",
        ]
        return Table(columns, lines, size=0)

    def stop_words(self) -> str:
        if self.rounds[-1].stop == "diverged":
            return "The scores have blown up, so it stops: lower the learning rate."
        return f"It stops, having had its {count(len(self.rounds), 'round')}."

    def class_name(self, column: int) -> str:
        """The class that a high score in this column stands for."""
        return self.data.classes[column if self.width > 1 else 1]

    def tree_name(self, number: int, column: int) -> str:
        whose = f" for {self.class_name(column)}" if self.width > 1 else ""
        return f"Tree {number}{whose}"

    def loss_curves(self, reach: float = 1.25) -> Figure:
        """The axis goes up to `reach` times the loss at the start, which no setting changes."""
        top = reach * max(losses[0] for losses in self.losses.values()) or 1
        numbers = np.arange(len(self.rounds) + 1)
        traces = [
            line(
                numbers,
                np.minimum(losses, 9 * top).astype("f4"),
                _LOOKS[name][0],
                2.5,
                _LOOKS[name][1],
            )
            for name, losses in self.losses.items()
        ]
        legend = [style.Key(name, _LOOKS[name][0], _LOOKS[name][2]) for name in self.losses]
        across = counting_axis("rounds", 0, self.model.n_estimators)
        return chart(traces, across, axis(self.loss_name, -0.03 * top, top), legend=legend)


class BoostedPicture:
    """The model on the plot, after any round."""

    def __init__(self, boosted: Boosted, plane: Plane) -> None:
        self.boosted, self.plane = boosted, plane
        self.surface = Surface(plane, boosted.rounds[0].new_trees[0])
        start = boosted.begin.start[:, None, None] + np.zeros(plane.shape)
        self.scores = RunningTotal(self.added, start).of_first
        # One feature and one score make a curve: of the prediction, or of the probability.
        self.curved = plane.flat and boosted.width == 1

    def added(self, place: int) -> Floats:
        """What a round, counted from 0, adds to each score over the grid."""
        rate, trees = self.boosted.rate, self.boosted.rounds[place].new_trees
        grids = [self.surface.of(tree, rate * tree.value) for tree in trees]
        return np.array(grids) if grids[1:] else grids[0][None]

    def predictions(self, scores: Floats) -> Floats:
        """For grids of scores: the predicted number, or the chance that goes with each score."""
        by_cell = scores.reshape(len(scores), -1).T
        return self.boosted.loss.predictions(by_cell).T.reshape(scores.shape)

    def curve(self, heights: Floats, *look: Any, **more: Any) -> Trace:
        places = np.column_stack([self.plane.ticks[0], heights.ravel()])
        return line(*self.plane.rounded(places), *look, **more)

    def figure(self, scores: Floats, traces: Sequence[Trace], **more: Any) -> Figure:
        answers = self.predictions(scores)
        if self.curved:
            traces = [*traces, self.curve(answers, style.ACCENT, 2.5, meta={"glide": "model"})]
            name = (
                "prediction"
                if self.boosted.regress
                else f"chance of “{self.boosted.class_name(0)}”"
            )
            more = {"legend": [*self.plane.legend, style.Key(name, style.ACCENT)], **more}
            if self.boosted.regress:
                return self.plane.figure(traces, **more)
        if not self.boosted.regress and self.boosted.width == 1:
            answers = np.concatenate([1 - answers, answers])
        return self.surface.figure(answers, traces, **more)

    def after(self, number: int, **more: Any) -> Figure:
        return self.figure(self.scores(number), self.plane.points, **more)
