"""Help for runs with many steps, or slow ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

T = TypeVar("T")

# Whoever is waiting puts a function here. It hears the share done, and may raise to end the work.
on_progress: ContextVar[Callable[[float], None] | None] = ContextVar("on_progress", default=None)


def watched(items: Iterable[T], expected: int) -> Iterator[T]:
    """The same items. Slow work read through this shows progress, and gives way to a new setting."""
    report = on_progress.get()
    for done, item in enumerate(items, 1):
        yield item
        if report:
            report(min(done / max(expected, 1), 1))


def thinned(steps: Sequence[T], most: int = 60, early: int = 20) -> list[T]:
    """The early steps, then ever fewer of the later ones, and always the last."""
    if len(steps) <= most:
        return list(steps)
    later = np.geomspace(early + 1, len(steps), most - early).round().astype(int) - 1
    return [steps[i] for i in [*range(early), *np.unique(later)]]
