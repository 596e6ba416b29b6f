"""A two-class support vector machine on the plane."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from algorithms import SVC
from algorithms.base import Floats
from algorithms.kernels import Kernel
from chalkstep.figures import style
from chalkstep.figures.contours import Scores
from chalkstep.figures.plane import Plane

SUPPORT_KEY = style.Key("support vector", style.INK, "circle-open")
MARGIN_KEY = style.Key("edge of the margin", style.INK, "dash")


@dataclass(frozen=True, eq=False)
class Surface:
    """f(x) = Σ β K(vector, x) + b"""

    kernel: Kernel
    vectors: Floats
    betas: Floats
    bias: float

    @classmethod
    def of(cls, model: SVC) -> Self:
        return cls(model.kernel_, model.support_vectors_, model.dual_coef_[0], model.intercept_[0])

    def heights(self, plane: Plane) -> Floats:
        """For each row of the plane's grid. Both plotted features must be all that the model has."""
        x, y = plane.data.scaler.apply(np.column_stack(plane.ticks)).T
        return self.kernel.weighted_sum_on_grid(x, y, self.vectors, self.betas).ravel() + self.bias

    def scores(self, plane: Plane) -> Scores:
        return Scores(plane, self.heights(plane))
