"""200 students open one link within 5 s."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import numpy as np

from benchmarks.harness import chromium
from benchmarks.load.hall import (
    PROBED,
    Waits,
    crowd_head,
    crowd_row,
    look,
    probe,
    since,
    warm_server,
)
from benchmarks.load.proxy import NGINX, behind_nginx
from benchmarks.load.student import Student, fetch
from benchmarks.load.tables import link_with_table

STUDENTS, SECONDS = 200, 5
_TARGET = "95% in 1 s, one run"


def returning() -> None:
    """Browsers that have the app's files, as they do from their first visit on."""
    crowd_head(f"{STUDENTS} students open one link in {SECONDS} s", _TARGET)
    with warm_server() as address:
        for case, link, runs in [
            ("knn, not cached", "knn", 1),
            ("knn, cached", "knn", 0),
            ("kmeans, not cached", "kmeans", 1),
            ("gradient-boosting, not cached", "gradient-boosting", 1),
            ("kmeans on a table in the link", link_with_table("kmeans?data=own", 300), 1),
        ]:
            asyncio.run(_rush(case, address, link, runs))


def first_visit() -> None:
    """Every browser is new, and first fetches each file that Chromium did for the whole page."""
    with warm_server() as address:
        files = _files_of(address, "kmeans?seed=1")
        crowd_head(f"The same, with {len(files)} files to fetch for each student", _TARGET)
        asyncio.run(_rush("kmeans, not cached", address, "kmeans", 1, files))
    if not NGINX:
        return print("\nWithout nginx, the case of two copies behind it is left out.")
    with behind_nginx(PROBED) as site:
        copies = [f"http://localhost:{port}{urlsplit(site.address).path}" for port in site.copies]
        for copy in copies:
            asyncio.run(look(copy, "kmeans?seed=1"))
        asyncio.run(fetch(site.address, *files))  # The teacher's visit.
        case = "Two copies behind nginx, a run each"
        return asyncio.run(_rush(case, site.address, "kmeans", 2, files, copies))


def _files_of(address: str, link: str) -> list[str]:
    with chromium() as browser:
        page, urls = browser.new_page(), []
        page.on("request", lambda request: urls.append(request.url))
        page.goto(f"{address}/{link}")
        page.wait_for_selector("[data-player][data-step]")
        page.wait_for_load_state("networkidle")
    paths = [url.removeprefix(f"{address}/") for url in dict.fromkeys(urls)]
    return [path for path in paths if path.startswith(("static/", "chalkstep/"))]


async def _rush(
    case: str,
    address: str,
    link: str,
    runs: int,
    files: Sequence[str] = (),
    copies: Sequence[str] = (),
) -> None:
    async def arrive(student: Student, delay: float) -> None:
        await asyncio.sleep(delay)
        await waits.time(student.open(link, files))

    waits, before = Waits(), await probe(*copies or [address])
    async with AsyncExitStack() as room:
        students = [await room.enter_async_context(Student(address)) for _ in range(STUDENTS)]
        delays = np.random.default_rng(0).uniform(0, SECONDS, STUDENTS)
        await asyncio.gather(*map(arrive, students, delays, strict=True))
        served = [student for student in students if student.run]
        await asyncio.gather(*(student.settled() for student in served))
        spent = await since(before, *copies or [address])
    for student in {student.run: student for student in served}.values():
        student.check_frames()
    crowd_row(case, waits, spent, waits.within(0.95) <= 1 and spent["runs"] == runs)
