"""The `chalkstep` command."""

import argparse
import socket
import threading
import time
import webbrowser

from chalkstep.paths import SITE


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="chalkstep", description="Serve Chalkstep on this machine."
    )
    parser.add_argument(
        "--port", type=_port, metavar="N", help="default: 8501, or the next free one"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    arguments = parser.parse_args()

    from streamlit.web import cli  # Slow to import, so not before --help has had its chance.

    port = arguments.port or next(port for port in range(8501, 65536) if not _answers(port))
    if _answers(port):
        parser.exit(1, f"Port {port} is in use. Choose another with --port.\n")
    if not arguments.no_browser:
        threading.Thread(target=_open_when_ready, args=[port], daemon=True).start()
    cli.main(["run", str(SITE / "app.py"), f"--server.port={port}"], prog_name="streamlit")


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 65535")
    return int(text)


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _open_when_ready(port: int) -> None:
    while not _answers(port):
        time.sleep(0.2)
    webbrowser.open(f"http://localhost:{port}")
