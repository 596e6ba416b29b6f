import os

import pytest

from benchmarks.harness import CHROMIUM, chromium, serving
from tests.browser.tab import Tab


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        reason = "browser tests need Chromium or Chrome on PATH"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def address(browser):
    with serving() as url:
        yield url


@pytest.fixture
def new_tab(browser):
    """Makes new visitors. Each must leave a clean console, and ask nothing of another host."""
    tabs = []

    def make(address, **options):
        options = {"viewport": {"width": 1366, "height": 768}} | options
        tabs.append(Tab(browser.new_page(**options), address))
        return tabs[-1]

    yield make
    for tab in tabs:
        tab.page.context.close()
    assert [problem for tab in tabs for problem in tab.problems] == []


@pytest.fixture
def tab(new_tab, address):
    return new_tab(address)
