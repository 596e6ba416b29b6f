"""30 students each change a setting every 10 s, alone and beside one person's heaviest run."""

import asyncio
import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack

import numpy as np

from benchmarks.load.hall import (
    LESSONS,
    Waits,
    crowd_head,
    crowd_row,
    probe,
    since,
    warm_server,
)
from benchmarks.load.student import Student
from benchmarks.load.tables import noise_file

STUDENTS, EVERY = 30, 10
# The most rows that a lesson takes, and the most columns: 49 MB, of the 50 that an upload may be.
LARGEST = (20_000, 500)
# Each takes minutes on that table. The first is large array operations, the second small ones.
HEAVIEST = {
    "random-forest": "timeline=grow&use=all&trees=300&features=499",
    "compare": "timeline=classifiers&use=all&m2-cart-depth=15&folds=10",
}


def changes() -> None:
    crowd_head(f"{STUDENTS} students change a setting every {EVERY} s", "95% in 1 s")
    with warm_server() as address:
        asyncio.run(_changes(address))


def beside_the_heaviest() -> None:
    crowd_head("The same, while one more uploads 49 MB and starts a run on it", "All in 3 s")
    for path, query in HEAVIEST.items():
        with warm_server() as address:
            asyncio.run(_beside(address, path, query))


async def _changes(address: str) -> None:
    seeds = itertools.count(1)
    for case, paths in [("All the lessons", LESSONS), ("All on knn", ["knn"])]:
        async with AsyncExitStack() as room:
            students, before = await _seated(room, address, paths), await probe(address)
            waits = await _fiddle(students, seeds, rounds=2)
            crowd_row(case, waits, await since(before, address), waits.within(0.95) <= 1)
    async with AsyncExitStack() as room:
        students, before = await _seated(room, address, ["knn"]), await probe(address)
        waits, seed = Waits(), next(seeds)
        await asyncio.gather(*(waits.time(student.set_seed(seed)) for student in students))
        spent = await since(before, address)
        met = waits.within(0.95) <= 1 and spent["runs"] == 1
        crowd_row("The same change, at one instant, in one run", waits, spent, met)


async def _beside(address: str, path: str, query: str) -> None:
    async def work() -> None:
        await heavy.upload(content)
        await heavy.follow(query)

    content = noise_file(*LARGEST)
    async with AsyncExitStack() as room:
        students = await _seated(room, address, LESSONS)
        [heavy], before = await _seated(room, address, [path], 1), await probe(address)
        working = asyncio.create_task(work())
        waits = await _fiddle(students, itertools.count(1), rounds=3)
        if working.done():
            working.result()
            heavy.check_frames()
        state = "finished" if working.done() else "still running"
        working.cancel()
        case = f"{path}, {state}, {(await probe(address))['memory'] / 1e6:,.0f} MB"
        crowd_row(case, waits, await since(before, address), waits.within(1) <= 3)


async def _seated(
    room: AsyncExitStack, address: str, paths: Sequence[str], size: int = STUDENTS
) -> list[Student]:
    students = []
    for path in itertools.islice(itertools.cycle(paths), size):
        students.append(await room.enter_async_context(Student(address)))
        await students[-1].open(path)
        await students[-1].settled()
    return students


async def _fiddle(students: list[Student], seeds: Iterator[int], rounds: int) -> Waits:
    """Each steps on, reaches for the sidebar, and a second later asks for a run that no one has had."""

    async def fiddle(student: Student, due: float) -> None:
        async def change(reaching: asyncio.Task[None]) -> None:
            await reaching
            await student.set_seed(next(seeds))

        for step in range(rounds):
            await asyncio.sleep(due + step * EVERY - time.monotonic())
            reaching = asyncio.create_task(student.reach(step + 1))
            await asyncio.sleep(1)
            await waits.time(change(reaching))

    waits, delays = Waits(), np.random.default_rng(0).uniform(0, EVERY, len(students))
    await asyncio.gather(*map(fiddle, students, time.monotonic() + delays, strict=True))
    for student in students:
        student.check_frames()
    return waits
