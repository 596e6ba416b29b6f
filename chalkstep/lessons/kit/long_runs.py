"""Help for runs with many steps, or slow ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar

import numpy as np

# Whoever is waiting puts a function here. It hears the share done, and may raise to end the work.
on_progress: ContextVar[Callable[[float], None] | None] = ContextVar("on_progress", default=None)


def watched[T](items: Iterable[T], expected: int) -> Iterator[T]:
    """The same items. Slow work read through this shows progress, and gives way to a new setting."""
    outer, done = on_progress.get(), 0

    def report(share_of_item: float) -> None:
        if outer:
            outer(min((done + share_of_item) / max(expected, 1), 1))

    on_progress.set(outer and report)  # Work inside this work counts as part of one item.
    for item in items:
        yield item
        done += 1
        report(0)
    on_progress.set(outer)


def thinned[T](steps: Sequence[T], most: int = 60, early: int = 20) -> list[T]:
    """The early steps, then ever fewer of the later ones, and always the last."""
    if len(steps) <= most:
        return list(steps)
    later = np.geomspace(early + 1, len(steps), most - early).round().astype(int) - 1
    return [steps[i] for i in [*range(early), *np.unique(later)]]
