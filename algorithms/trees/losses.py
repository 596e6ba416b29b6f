"""What boosting lowers. Each loss gives a place to start, and two derivatives at any scores.

scores     a row for each example; one column, or one for each class if there are three or more
Y          what the predictions should be, shaped like the scores
residuals  Y - prediction, which for these losses is minus the gradient
"""

from abc import ABC, abstractmethod

import numpy as np

from algorithms.base import Floats
from algorithms.log_loss import probabilities, row_losses


class Loss(ABC):
    @abstractmethod
    def start(self, Y: Floats) -> Floats:
        """The best constant score."""

    @abstractmethod
    def predictions(self, scores: Floats) -> Floats: ...

    @abstractmethod
    def hessians(self, predictions: Floats) -> Floats:
        """The second derivative of each row's loss with respect to its score."""

    @abstractmethod
    def of_rows(self, scores: Floats, Y: Floats) -> Floats: ...

    def mean(self, scores: Floats, Y: Floats) -> float:
        return float(self.of_rows(scores, Y).sum() / len(Y))

    def staged(self, scores: Floats, Y: Floats) -> Floats:
        """The mean for each of a stack of scores, such as one for each round."""
        losses = self.of_rows(np.concatenate(scores), np.tile(Y, (len(scores), 1)))
        return losses.reshape(len(scores), -1).mean(axis=1)


class SquaredError(Loss):
    """The derivatives are those of ½ (y - score)², but the mean is reported without the half."""

    def start(self, Y: Floats) -> Floats:
        return Y.mean(axis=0)

    def predictions(self, scores: Floats) -> Floats:
        return scores

    def hessians(self, predictions: Floats) -> Floats:
        return np.ones(predictions.shape)

    def of_rows(self, scores: Floats, Y: Floats) -> Floats:
        return np.square(Y - scores)[:, 0]


class LogLoss(Loss):
    """-log of the probability given to the row's own class."""

    def start(self, Y: Floats) -> Floats:
        """The log-odds; with more classes, the log of each one's share, centred on zero."""
        p = Y.mean(axis=0)
        return np.log(p / (1 - p)) if len(p) == 1 else np.log(p) - np.log(p).mean()

    def predictions(self, scores: Floats) -> Floats:
        return probabilities(scores)

    def hessians(self, predictions: Floats) -> Floats:
        return predictions * (1 - predictions)

    def of_rows(self, scores: Floats, Y: Floats) -> Floats:
        return row_losses(scores, Y)
