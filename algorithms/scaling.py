"""Put features on one scale, so that none outweighs the others because of its unit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from algorithms.base import Floats


@dataclass(frozen=True, eq=False)
class Scaler:
    """scaled = (value - offset) / unit. Learn it from the training rows only."""

    offset: Floats
    unit: Floats

    @classmethod
    def learn(cls, X: Floats, method: str) -> Self:
        """ "standard" gives mean 0 and standard deviation 1, "minmax" 0 to 1, "none" no change."""
        if method == "none":
            return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
        if method == "minmax":
            return cls(low, np.where(high > low, high - low, 1))
        return cls(np.nanmean(X, axis=0), np.where(high > low, np.nanstd(X, axis=0), 1))

    def apply(self, X: Floats) -> Floats:
        return (X - self.offset) / self.unit

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.unit + self.offset
