"""Seconds that each command takes, from the start of its process."""

import subprocess
import sys
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from benchmarks.harness import ROOT, serving

WRITERS = {
    "export kmeans?step=3": "kmeans.html",
    "export gradient-boosting?n=3000": "boosting.html",
    "worksheet kmeans --students 30 --seed 1": "class",
    "worksheet kmeans --students 200 --seed 1": "hall",
}


def command_times() -> Iterator[tuple[str, float | None]]:
    """None for a command that fails."""
    start = time.perf_counter()
    with serving() as address, urlopen(address):
        yield "`chalkstep`, until it serves", time.perf_counter() - start
    with TemporaryDirectory() as folder:
        for words, name in WRITERS.items():
            command = [sys.executable, "-m", "chalkstep", *words.split(), "-o", f"{folder}/{name}"]
            start = time.perf_counter()
            failed = subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL).returncode
            yield f"`chalkstep {words}`", None if failed else time.perf_counter() - start
