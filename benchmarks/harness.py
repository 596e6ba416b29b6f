"""Starting a server and a browser on this machine, for benchmarks and browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
CHALKSTEP = [sys.executable, "-m", "chalkstep", "--no-browser", "--port"]
_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(
    command: Sequence[str] = CHALKSTEP, folder: Path = ROOT, port: int = 0
) -> Iterator[str]:
    """Run a command that takes a port as its last argument, and yield its address."""
    port = port or free_port()
    with listening([*command, str(port)], port, folder):
        yield f"http://localhost:{port}"


@contextmanager
def listening(command: Sequence[str], port: int, folder: Path = ROOT) -> Iterator[None]:
    """Run a command for the length of the block, which starts once that port answers."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    server = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 120
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start")
            time.sleep(0.1)
        yield
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
