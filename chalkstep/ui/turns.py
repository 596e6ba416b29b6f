"""Who goes first when many visitors' scripts want the one interpreter.

Threads that all run at once finish together, late, and starve the loop that sends their messages.
So pictures come first, and the controls around them are drawn in the gaps, a visitor at a time.
"""

import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 3.0  # Seconds, after which a visitor goes ahead regardless.
CLAIM = 1.0  # Seconds for which a script that owes a picture holds others back.

# Each NumPy call or message gives up the interpreter, and beside a long run it takes this long to get
# it back. Python's own 5 ms, a thousand times over, is what would make a quick run slow.
sys.setswitchinterval(0.001)

_owing: dict[threading.Thread, float] = {}
_aside = threading.Lock()
_line: deque[threading.Event] = deque(maxlen=1)  # The last in line sets it, to let the next go.
_joining = threading.Lock()


@contextmanager
def owing_a_picture() -> Iterator[None]:
    """Until the block ends, or `after_pictures` is entered."""
    _owing[threading.current_thread()] = time.monotonic() + CLAIM
    try:
        yield
    finally:
        _owing.pop(threading.current_thread(), None)


@contextmanager
def after_pictures() -> Iterator[None]:
    """For the work of one who has their picture. A lone visitor never waits here."""
    due = time.monotonic() + LONGEST_WAIT
    _owing.pop(threading.current_thread(), None)
    mine = _aside.acquire(timeout=LONGEST_WAIT)
    try:
        give_way(due - time.monotonic())
        yield
    finally:
        if mine:
            _aside.release()


@contextmanager
def in_line() -> Iterator[None]:
    """For making a run's frames, which costs twice as much beside another's.

    A run that turns out long holds the next back for `CLAIM` at most.
    """
    mine = threading.Event()
    with _joining:
        ahead = list(_line)
        _line.append(mine)
    for turn in ahead:
        turn.wait(LONGEST_WAIT)
    overdue = threading.Timer(CLAIM, mine.set)
    overdue.start()
    try:
        yield
    finally:
        overdue.cancel()
        mine.set()


def rest(seconds: float) -> None:
    """For one who has their picture, and so holds no one back meanwhile."""
    _owing.pop(threading.current_thread(), None)
    time.sleep(seconds)


def crowded() -> bool:
    """Whether any other script is at work."""
    return _aside.locked() or len(_owing) > 1


def give_way(seconds: float) -> None:
    """Wait, for this long at most, until no one has a claim."""
    due = time.monotonic() + seconds
    while time.monotonic() < min(due, max(_owing.copy().values(), default=0)):
        time.sleep(0.005)
