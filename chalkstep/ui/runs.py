"""Runs, made once however many visitors want them at the same moment, and kept within a size."""

import gzip
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from chalkstep.data.dataset import Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.lesson import Run
from chalkstep.lessons.kit.long_runs import on_progress
from chalkstep.lessons.kit.packing import pack, pack_refusal
from chalkstep.lessons.kit.setup import Setup
from chalkstep.ui import turns

MOST_BYTES = 64_000_000
_GENEROSITY = 4  # A long run pauses for quick ones, up to this many times as long as it works.
_BOOKKEEPING = 500  # Bytes for each run, besides its frames.


@dataclass(frozen=True)
class Packed:
    content: bytes  # The setup's id, then its frames, gzipped.
    playable: bool  # False if there are no frames, only the reason why.
    table: weakref.ref[OwnTable] | None  # The visitor's, if the run was on one.

    @property
    def size(self) -> int:
        return len(self.content) + _BOOKKEEPING


_kept: LRUCache[str, Packed] = LRUCache(MOST_BYTES, lambda packed: packed.size)
_wanted: dict[str, Job] = {}
_lock = threading.Lock()


@contextmanager
def job_for(setup: Setup) -> Iterator[Job]:
    """The same one for everyone who is inside this block with such a setup."""
    with _lock:
        job = _wanted.setdefault(setup.id, Job(setup, _kept.get(setup.id)))
        job.visitors += 1
    try:
        yield job
    finally:
        with _lock:
            job.visitors -= 1
            if not job.visitors:
                del _wanted[setup.id]


def forget_orphans() -> None:
    """Frames hold a table's rows, so they go when it does."""
    with _lock:
        for key in [key for key, packed in _kept.items() if packed.table and not packed.table()]:
            del _kept[key]


class Job:
    """Whoever asks first does the work, and the others hear how it is going."""

    def __init__(self, setup: Setup, packed: Packed | None) -> None:
        self.visitors = 0
        self._setup, self._packed = setup, packed
        self._run: Run[Any] | None = None
        self._refusal = ""
        self._previews: dict[str, str] = {}
        self._share = 0.0
        self._working = threading.Lock()

    def ready(self, patience: float) -> bool:
        """Whether the whole run is, after waiting this many seconds for anyone who is making it."""
        due = time.monotonic() + patience
        while not self._packed and self.visitors > 1 and self._begun and time.monotonic() < due:
            time.sleep(0.02)
        return self._packed is not None

    @property
    def _begun(self) -> bool:
        return self._working.locked() or self._run is not None

    def preview(self, step: str) -> str | None:
        """The frame at `step`, unless the whole run is ready to send."""
        with self._turn():
            if not self._packed and step not in self._previews:
                try:
                    run = self._made()
                    self._previews[step] = pack(run, only=_index(run, step)).decode()
                except Unsuitable as reason:
                    self._refusal = str(reason)
            return None if self._packed else self._previews.get(step)

    def whole(self) -> Packed:
        with self._turn():
            if not self._packed:
                with turns.in_line():
                    self._packed = self._pack()
                if self._packed.size <= _kept.maxsize:
                    with _lock:
                        _kept[self._setup.id] = self._packed
            return self._packed

    def _made(self) -> Run[Any]:
        if self._refusal:
            raise Unsuitable(self._refusal)
        self._run = self._run or self._setup.run()
        return self._run

    def _pack(self) -> Packed:
        try:
            frames, playable = pack(self._made()), True
        except Unsuitable as reason:
            frames, playable = pack_refusal(str(reason)), False
        content = self._setup.id.encode() + gzip.compress(frames, 4, mtime=0)
        own = self._setup.own
        return Packed(content, playable, weakref.ref(own) if own else None)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """A visitor who moves on still finishes the work, for as long as others are waiting for it."""
        tell = on_progress.get() or (lambda share: None)
        leaving: list[BaseException] = []
        start = since = time.thread_time()

        def report(share: float) -> None:
            nonlocal since
            self._share = share
            if self.visitors == 1 and time.thread_time() - start > turns.CLAIM:
                turns.give_way(_GENEROSITY * (time.thread_time() - since))
            since = time.thread_time()
            if not leaving:
                try:
                    tell(share)
                except BaseException as stop:  # Streamlit's way of ending a script is no Exception.
                    leaving.append(stop)
            if leaving and self.visitors == 1:
                raise leaving.pop()

        while not self._working.acquire(timeout=0.1):
            tell(self._share)
        token = on_progress.set(report)
        try:
            yield
        finally:
            on_progress.reset(token)
            self._working.release()
        if leaving:
            raise leaving.pop()


def _index(run: Run[Any], step: str) -> int:
    last = len(run.steps) - 1
    if step == "last":
        return last
    return min(int(step[:9]), last) if step.isdecimal() else run.start % len(run.steps)
