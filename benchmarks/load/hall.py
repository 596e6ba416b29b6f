"""A server to load, and the timing of a crowd on it."""

import asyncio
import json
import math
import sys
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from websockets.exceptions import WebSocketException

from benchmarks.harness import serving
from benchmarks.load.student import Failure, Student, fetch
from benchmarks.markdown import head, row
from chalkstep.lessons import all_lessons

PROBED = [sys.executable, "-m", "benchmarks.load.probed", "--no-browser", "--port"]
# Every lesson, on data that a seed can change.
_SEEDED = {"entropy": "?timeline=threshold&data=moons", "agglomerative": "?data=blobs"}
LESSONS = [path + _SEEDED.get(path, "") for path in all_lessons()]
GIVE_UP = 60  # Seconds after which a student counts as failed.


@contextmanager
def warm_server() -> Iterator[str]:
    """As a teacher leaves it: one page has been opened, and no run that is timed is cached."""
    with serving(PROBED) as address:
        asyncio.run(look(address, "svm?seed=9999"))
        yield address


async def look(address: str, link: str) -> None:
    async with Student(address) as student:
        await student.open(link)
        await student.settled()
        student.check_frames()


async def probe(*copies: str) -> dict[str, float]:
    """What benchmarks/load/probed.py reports, summed over these servers."""
    reports = [json.loads((await fetch(address, "probe"))[1]) for address in copies]
    return {name: sum(report[name] for report in reports) for name in reports[0]}


@dataclass
class Waits:
    """How long each request took. One that failed took for ever."""

    seconds: list[float] = field(default_factory=list)

    async def time(self, request: Awaitable[object]) -> None:
        start = time.perf_counter()
        try:
            await asyncio.wait_for(request, GIVE_UP)
            self.seconds.append(time.perf_counter() - start)
        except (Failure, OSError, EOFError, WebSocketException) as error:
            print(f"A student failed: {error!r}", file=sys.stderr)
            self.seconds.append(math.inf)

    @property
    def failed(self) -> int:
        return self.seconds.count(math.inf)

    def within(self, share: float) -> float:
        return float(np.quantile(self.seconds, share, method="inverted_cdf"))


def crowd_head(title: str, target: str) -> None:
    times = ["Median, s", "95%, s", "Slowest, s"]
    head(title, "Case", "Waits", *times, "Failed", "Runs made", "Server CPU a wait, ms", target)


def crowd_row(case: str, waits: Waits, spent: dict[str, float], met: bool) -> None:
    times = [f"{waits.within(share):.2f}" for share in (0.5, 0.95, 1)]
    cpu = f"{1000 * spent['cpu'] / len(waits.seconds):.0f}"
    met &= not waits.failed
    row(case, len(waits.seconds), *times, waits.failed, spent["runs"], cpu, verdict(met))


async def since(before: dict[str, float], *copies: str) -> dict[str, float]:
    return {name: value - before[name] for name, value in (await probe(*copies)).items()}


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"
