"""Running a solver that draws boundaries, on data that it may refuse or find hard."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.scaling import Scaler
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.lessons.kit.lesson import Run
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Values

Play = Callable[[Dataset, Values], Run[Any]]
LARGE = 3.5  # A feature whose root mean square is above this slows descent and swamps a polynomial.


def tamed(data: Dataset) -> Dataset:
    """Standardised, if its values are large and are not yet scaled."""
    X = data.X[data.train]
    if data.scaled or np.mean(X**2, axis=0).max() <= LARGE**2:
        return data
    return replace(data, scaler=Scaler.learn(X, "standard"), scaled=True)


def taming_large_values(play: Play) -> Play:
    """Lets automatic scaling also act on features that are evenly spread, but far from zero."""

    def scaled_play(data: Dataset, values: Values) -> Run[Any]:
        if values["scale"] != "auto" or (scaled := tamed(data)) is data:
            return play(data, values)
        run = play(scaled, values)
        note = "Features are standardised, as their values are large. Axes keep the original units."
        script = run.script and partial(_standardising, run.script)
        return replace(run, notes=[note, *run.notes], script=script)

    return scaled_play


def _standardising(make: Callable[[], Script]) -> Script:
    """A script is given the rows as they were before `tamed`, so it must do the same."""
    script = make()
    used = [name for name in ("X", "X_test") if re.search(rf"\b{name}\b", script.lines)]
    if not used:
        return script
    scaling = ['scaler = Scaler.learn(X, "standard")', *(f"{X} = scaler.apply({X})" for X in used)]
    return replace(script, lines="\n".join([*scaling, script.lines]), uses=[*script.uses, Scaler])


@contextmanager
def solving(data: Dataset) -> Iterator[None]:
    """Inside this, what a solver cannot do becomes a message on the page."""
    if len(set(data.y[data.train])) < 2:
        raise Unsuitable("The training rows are all of one class, and a boundary needs two.")
    try:
        yield
    except ValueError as error:
        raise Unsuitable(str(error)) from None
