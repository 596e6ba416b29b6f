"""Runs are made one after another, unless one is long."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from chalkstep.ui import turns


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_WAIT", 60)
    monkeypatch.setattr(turns, "CLAIM", 60)


def take_a_turn(events):
    with turns.in_line():
        events.append("in")
        time.sleep(0.02)
        events.append("out")


def test_short_runs_do_not_overlap():
    events = []
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(take_a_turn, [events] * 5))
    assert events == ["in", "out"] * 5


def test_a_long_run_lets_the_next_go(monkeypatch):
    monkeypatch.setattr(turns, "CLAIM", 0.01)
    events = []
    with ThreadPoolExecutor(1) as pool, turns.in_line():
        pool.submit(take_a_turn, events).result(timeout=30)
        assert events == ["in", "out"]


def test_a_failed_run_lets_the_next_go():
    with pytest.raises(ZeroDivisionError), turns.in_line():
        raise ZeroDivisionError
    events = []
    with ThreadPoolExecutor(1) as pool:
        pool.submit(take_a_turn, events).result(timeout=30)
    assert events == ["in", "out"]
