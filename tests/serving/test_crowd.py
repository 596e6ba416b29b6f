"""A real server, and the load script's students."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from benchmarks.harness import serving
from benchmarks.load.hall import PROBED, probe
from benchmarks.load.student import Student
from benchmarks.load.tables import link_with_table, noise_file


@pytest.fixture(scope="module")
def address():
    with serving(["env", "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL=1", *PROBED]) as url:
        yield url


def test_a_class_shares_one_run_of_a_linked_table(address, finish):
    async def lesson():
        link, before = link_with_table("kmeans?data=own", 40), await probe(address)
        async with AsyncExitStack() as room:
            students = [await room.enter_async_context(Student(address)) for _ in range(8)]
            await asyncio.gather(*(student.open(link) for student in students))
            await asyncio.gather(*(student.set_seed(5) for student in students))
        students[0].check_frames()
        assert len({student.run for student in students}) == 1
        assert (await probe(address))["runs"] - before["runs"] == 2

    finish(lesson())


def test_uploads_share_nothing_and_are_freed_on_an_idle_server(address, finish):
    async def lesson():
        async with Student(address) as first, Student(address) as second:
            for student in first, second:
                await student.open("kmeans")
                await student.upload(noise_file(40, 3))
            assert first.run != second.run
            assert (await probe(address))["tables"] == 2
        while (await probe(address))["tables"]:
            await asyncio.sleep(0.2)

    finish(lesson())
