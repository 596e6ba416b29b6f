"""What the quiz asks about one query, and about one row as k grows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.base import Ints, Step
from algorithms.knn import Answer, Sort, neighbour_weights, tally, weighted_mean
from chalkstep.data.dataset import Dataset
from chalkstep.figures.rounding import as_shown
from chalkstep.figures.text import elide, num
from chalkstep.figures.trees.words import shortened
from chalkstep.lessons.kit.asking import Amount, Ask, DataRow, Pick
from chalkstep.lessons.knn.model import Model
from chalkstep.lessons.knn.vote import LISTED, Vote

MOST_OPTIONS, MOST_TERMS = 8, 12
FEW_CLASSES = 4  # Up to this many are listed even with no votes, so that the title holds still.
TIE = "It is a tie"


def about_a_query(vote: Vote, step: Step, plotted: bool = False) -> Ask | None:
    """`plotted` says whether the picture alone tells which row is nearest."""
    if isinstance(step, Sort) and len(vote.y) > 1 and (plotted or len(vote.y) <= LISTED):
        gaps = as_shown(vote.distances[vote.order[:LISTED]])
        nearest = vote.rows[vote.order[: len(gaps)][gaps == gaps[0]]].tolist()
        if len(nearest) < len(gaps):
            return Ask("Which training row is nearest to the query?", DataRow(nearest))
    if not isinstance(step, Answer):
        return None
    y, rough = vote.y[vote.nearest], as_shown(vote.distances[vote.nearest])
    how = ", with weights of 1 / distance" * vote.weighted
    if vote.data.task == "regress":
        mean = weighted_mean(y, neighbour_weights(rough, vote.model.weights))[-1]
        asked = Ask(f"What do these neighbours predict{how}?", _reached(step.prediction, mean))
        return asked if vote.k <= MOST_TERMS else None
    names, leaders = vote.data.classes, vote.leaders()
    if not len(leaders) < len(names) <= MOST_OPTIONS:
        return None
    return Ask(f"Which class wins the vote{how}?", Pick(names, [names[c] for c in leaders]))


class Followed:
    """The row whose answer wavers most as k grows. `answers` has a line for each k."""

    def __init__(self, data: Dataset, model: Model, answers: NDArray[Any], shown: Ints) -> None:
        among = np.intersect1d(data.test, shown)
        among = among if len(among) else shown
        changes = np.diff(answers[:, among], axis=0)
        wavering = np.abs(changes) if data.task == "regress" else changes != 0
        self.data, self.row = data, int(among[wavering.sum(axis=0).argmax()])
        vote = Vote(data, model, data.Z[self.row].tolist())
        self.y, self.distances = vote.y[vote.order], vote.distances[vote.order]
        self.weighted, self.weights = (
            vote.weighted,
            neighbour_weights(self.distances, model.weights),
        )
        self.names = [shortened(name, 16) for name in data.classes]
        self.so_far = (
            tally(self.y, self.weights, len(self.names))
            if self.names
            else weighted_mean(self.y, self.weights)
        )

    def title(self, k: int) -> str:
        opening = f"Row {self.data.rows[self.row]}, ringed, gets"
        if not self.names:
            return f"{opening} the prediction {num(self.so_far[k - 1])}"
        votes = self.so_far[:, k - 1]
        listed = range(len(votes)) if len(votes) <= FEW_CLASSES else np.flatnonzero(votes)
        counts = [f"{self.names[c]}: {num(votes[c])}" for c in listed]
        return f"{opening} the votes {', '.join(elide(counts, MOST_OPTIONS))}"

    def ask(self, k: int) -> Ask | None:
        """With k - 1 on screen."""
        if (self.weighted and not self.distances[0]) or len(set(self.names)) < len(self.names):
            return None
        if not self.names:
            return self._next_mean(k)
        if not 1 < len(self.names) < MOST_OPTIONS:
            return None
        votes, joins = self.so_far[:, k - 1], self.y[k - 1]
        opening = f"The ringed row's next neighbour is of class {self.names[joins]}"
        if self.weighted:
            before, distance = as_shown(
                np.array([self.so_far[joins, k - 2], self.distances[k - 1]])
            )
            return Ask(
                f"{opening}, {num(distance)} away. What is that class's vote at k = {k}?",
                _reached(votes[joins], before + 1 / distance),
            )
        options = [f"Class {name}" for name in self.names]
        leader = options[votes.argmax()] if (votes == votes.max()).sum() == 1 else TIE
        return Ask(f"{opening}. Which leads its vote at k = {k}?", Pick([*options, TIE], [leader]))

    def _next_mean(self, k: int) -> Ask:
        exact = [
            self.so_far[k - 2],
            self.weights[: k - 1].sum(),
            self.y[k - 1],
            self.weights[k - 1],
        ]
        mean, total, value, weight = as_shown(np.array(exact))
        weights = f" and weight {num(weight)}, against {num(total)} so far" * self.weighted
        return Ask(
            f"The ringed row's next neighbour has value {num(value)}{weights}. "
            f"What is its prediction at k = {k}?",
            _reached(self.so_far[k - 1], (total * mean + weight * value) / (total + weight)),
        )


def _reached(value: float, by_hand: float) -> Amount:
    """`by_hand` is what the rounded numbers on screen lead to."""
    usual = min(0.002, abs(value) / 20) + 1e-12
    return Amount(float(value), slack=float(usual + abs(by_hand - value)))
