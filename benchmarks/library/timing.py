"""CPU time, which other work on the machine barely changes."""

import time
from collections.abc import Callable

ENOUGH = 0.25  # Seconds.


def cpu_ms(job: Callable[[], object]) -> float:
    """The least of up to nine runs: as many as fit into ENOUGH."""
    times: list[float] = []
    while len(times) < 9 and sum(times) < ENOUGH:
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def side_by_side(ours: float, theirs: float) -> list[str]:
    """Both times, and how many times faster ours is."""
    figures = [f"{ms:,.0f}" if ms >= 10 else f"{ms:.2g}" for ms in (ours, theirs)]
    return [*figures, f"{theirs / ours:.2f}x"]
