"""Runs that several visitors want at once, and what is kept of them."""

import gc
import gzip
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import orjson
import pandas as pd
import pytest
from cachetools import LRUCache

from benchmarks.load.tables import link_with_table, noise
from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.long_runs import on_progress
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.kmeans import LESSON
from chalkstep.ui import runs
from chalkstep.ui.visit import Visit


class Stop(BaseException):
    """As Streamlit ends a script."""


def stop(share):
    raise Stop


@pytest.fixture(autouse=True)
def kept(monkeypatch):
    monkeypatch.setattr(runs, "_kept", LRUCache(40_000, runs._kept.getsizeof))
    return runs._kept


def counted(before=lambda: None, **texts):
    """A setup, and a list that grows each time that its algorithm starts."""
    setup, starts = set_up(LESSON, {"n": "30", **texts}), []

    def play(data, values):
        starts.append(None)
        before()
        return setup.timeline.play(data, values)

    return replace(setup, timeline=replace(setup.timeline, play=play)), starts


def whole(setup, listener=None):
    token = on_progress.set(listener)
    try:
        with runs.job_for(setup) as job:
            return job.whole()
    finally:
        on_progress.reset(token)


def test_previews_and_the_whole_come_from_one_run():
    setup, starts = counted()
    with runs.job_for(setup) as first, runs.job_for(setup) as second:
        early, late = orjson.loads(first.preview("0")), orjson.loads(second.preview("last"))
        assert first.whole() is second.whole()
    assert early["frames"][0] and late["frames"][-1] and not late["frames"][0]
    with runs.job_for(setup) as third:
        assert third.ready(0) and third.preview("1") is None
    assert len(starts) == 1


def test_a_waiting_visitor_hears_the_progress_and_is_served_though_the_first_has_left():
    begun, heard, shares = threading.Event(), threading.Event(), []

    def halfway():
        begun.set()
        assert heard.wait(60)
        heard.clear()
        on_progress.get()(0.5)
        while 0.5 not in shares:
            assert heard.wait(60)
            heard.clear()

    def hear(share):
        shares.append(share)
        heard.set()

    setup, starts = counted(halfway)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(whole, setup, stop)
        assert begun.wait(60)
        assert whole(setup, hear).playable
        assert isinstance(first.exception(), Stop)
    assert len(starts) == 1


def test_work_that_no_one_waits_for_ends(kept):
    setup, _ = counted()
    with pytest.raises(Stop):
        whole(setup, stop)
    assert not kept and not runs._wanted
    assert whole(setup).playable


def test_what_is_kept_is_bounded_by_size_and_a_larger_run_is_still_served(kept):
    sizes = [whole(counted(seed=str(seed))[0]).size for seed in range(12)]
    assert sum(sizes) > kept.maxsize >= sum(packed.size for packed in kept.values())
    large = whole(counted(n="3000", k="12")[0])
    assert large.size > kept.maxsize
    assert orjson.loads(gzip.decompress(large.content[32:]))["frames"]


def test_frames_go_when_their_table_does(kept):
    own = OwnTable("Marks", noise(20, 3), private=True)
    whole(set_up(LESSON, {"data": "own"}, own))
    public = set_up(LESSON, {"n": "30"}, own)
    whole(public)
    runs.forget_orphans()
    assert len(kept) == 2
    del own
    gc.collect()
    runs.forget_orphans()
    assert list(kept) == [public.id]


def follower(link):
    visit = Visit(page="kmeans")
    visit.follow(parse_query(link.partition("?")[2]))
    return visit


def test_only_those_who_were_sent_a_table_share_its_runs():
    link = link_with_table("kmeans?data=own&k=2", 20)
    first, second = follower(link), follower(link)
    shared = first.set_up(LESSON)
    assert shared.id == second.set_up(LESSON).id
    assert first.address(LESSON, shared) == second.address(LESSON, shared)
    assert follower(link_with_table("kmeans?data=own&k=2", 21)).set_up(LESSON).id != shared.id
    second.own = replace(second.own, table=second.own.table.copy())  # As an upload or edit does.
    assert second.set_up(LESSON).id != shared.id
    assert "cut short" in follower(link.removesuffix("&end=1")).unread


def test_visitors_who_ask_at_once_see_one_id_for_a_table(monkeypatch):
    def slowly(size, real=secrets.token_hex):
        time.sleep(0.05)
        return real(size)

    monkeypatch.setattr(secrets, "token_hex", slowly)
    own = OwnTable("Drawn", pd.DataFrame({"x": [1, 2]}))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: own.id, range(4))) == {own.id}
    assert replace(own).id != own.id
