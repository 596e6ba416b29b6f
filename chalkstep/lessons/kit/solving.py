"""Running a solver that draws boundaries, on data that it may refuse or find hard."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.scaling import Scaler
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.lessons.kit.lesson import Run
from chalkstep.lessons.kit.settings import Values

Play = Callable[[Dataset, Values], Run[Any]]
LARGE = 3.5  # A feature whose root mean square is above this slows descent and swamps a polynomial.


def taming_large_values(play: Play) -> Play:
    """Lets automatic scaling also act on features that are evenly spread, but far from zero."""

    def tamed(data: Dataset, values: Values) -> Run[Any]:
        X = data.X[data.train]
        if values["scale"] != "auto" or data.scaled or np.mean(X**2, axis=0).max() <= LARGE**2:
            return play(data, values)
        run = play(replace(data, scaler=Scaler.learn(X, "standard"), scaled=True), values)
        note = "Features are standardised, as their values are large. Axes keep the original units."
        return replace(run, notes=[note, *run.notes])

    return tamed


@contextmanager
def solving(data: Dataset) -> Iterator[None]:
    """Inside this, what a solver cannot do becomes a message on the page."""
    if len(set(data.y[data.train])) < 2:
        raise Unsuitable("The training rows are all of one class, and a boundary needs two.")
    try:
        yield
    except ValueError as error:
        raise Unsuitable(str(error)) from None
