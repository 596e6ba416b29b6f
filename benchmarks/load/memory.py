"""5,000 different runs, with visitors coming and going."""

import asyncio
import itertools
import time
from collections.abc import Iterator

from benchmarks.load.hall import LESSONS, probe, verdict, warm_server
from benchmarks.load.student import Student
from benchmarks.load.tables import noise_file
from benchmarks.markdown import head, row

RUNS, STAGES, AT_ONCE, RUNS_A_VISIT = 5000, 5, 6, 10
MOST, LEVEL = 1.5e9, 0.05
UPLOAD = (2000, 40)  # 400 kB, brought by one visitor in ten.
# Every lesson has its turn, but eight visits in nine go to these, which keeps this to minutes.
QUICK = ["svm?n=100", "kmeans?n=100", "kernel-trick?n=100", "multiclass?n=100"]
STAY = 150  # Seconds for which a departed visitor's table may be held.


def level() -> None:
    head(f"{RUNS:,} different runs", "Runs made", "Memory, MB", "Uploaded tables held", "Seconds")
    with warm_server() as address:
        asyncio.run(_level(address))


async def _level(address: str) -> None:
    async def visit(numbers: Iterator[int]) -> None:
        for number in numbers:
            link, seeds = next(links), range(number * RUNS_A_VISIT, (number + 1) * RUNS_A_VISIT)
            async with Student(address) as student:
                await student.open(f"{link}{'&' if '?' in link else '?'}seed={seeds[0]}")
                # Only in the first stages, so that they are long gone by the end.
                uploads = link == QUICK[1] and number % 2 and number < 2 * visits
                if uploads:
                    await student.upload(noise_file(*UPLOAD, seed=number))
                    departures.append(time.monotonic())
                for seed in seeds[2 if uploads else 1 :]:
                    await student.set_seed(seed)

    async def report() -> dict[str, float]:
        now = await probe(address)
        seconds = f"{time.monotonic() - start:.0f}"
        row(f"{now['runs']:,}", f"{now['memory'] / 1e6:.0f}", now["tables"], seconds)
        return now

    links = itertools.cycle(link for path in LESSONS for link in [*QUICK, *QUICK, path])
    visits, start = RUNS // STAGES // RUNS_A_VISIT, time.monotonic()
    departures: list[float] = []
    sizes = []
    for stage in range(STAGES):
        numbers = iter(range(stage * visits, (stage + 1) * visits))
        await asyncio.gather(*(visit(numbers) for _ in range(AT_ONCE)))
        sizes.append((await report())["memory"])
    await asyncio.sleep(departures[-1] + STAY - time.monotonic())
    held, growth = (await report())["tables"], sizes[-1] / sizes[-2] - 1
    print(
        f"\nUnder 1.5 GB: {verdict(max(sizes) < MOST)}. Level, to {LEVEL:.0%} over the last stage: "
        f"{verdict(growth <= LEVEL)} ({growth:+.1%}). All {len(departures)} uploads freed: "
        f"{verdict(not held)}."
    )
