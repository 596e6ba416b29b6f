import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def finish():
    """Runs a coroutine. Once a browser test has run, Playwright holds this thread's event loop."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda work: thread.submit(asyncio.run, asyncio.wait_for(work, 120)).result()
