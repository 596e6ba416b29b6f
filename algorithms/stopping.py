"""A solver improves its answer until something stops it, and always says what that was."""

import warnings
from typing import Self

from numpy.typing import ArrayLike

from algorithms.base import Estimator

TROUBLE = {
    "max_iter": "stopped at its iteration limit before converging: raise max_iter or scale X.",
    "diverged": "diverged: its steps overshoot, so lower the learning rate or scale X.",
    "separable": "has no best weights: the classes separate, so with no penalty the weights "
    "grow for ever. Give C a finite value.",
    "collapsed": "stopped because a component collapsed to no width: raise reg_covar or scale X.",
}


class ConvergenceWarning(UserWarning):
    """The model can be used, but it is not the one that the solver was looking for."""


class Solver(Estimator):
    """`stop_` is "converged", or else `fit` warns. The last step carries the same reason."""

    stop_: str

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self.solve(X, y)._warn_of_trouble()
        return self

    def solve(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """`fit` with no warning, for a caller who will read `stop_`."""
        return super().fit(X, y)

    def _warn_of_trouble(self) -> None:
        if self.stop_ != "converged":
            message = f"{type(self).__name__} {TROUBLE[self.stop_]}"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
