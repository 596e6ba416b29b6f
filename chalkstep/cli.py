"""The `chalkstep` command. Each job imports what it needs, since Streamlit is slow to load."""

import argparse
import os
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

from chalkstep.network import own_addresses
from chalkstep.paths import SITE


def main(words: list[str] | None = None) -> None:
    parser = _parser()
    arguments = parser.parse_args(words)
    if arguments.job is _serve:
        return _serve(arguments)
    try:
        arguments.job(arguments)
    except ValueError as problem:
        sys.exit(str(problem))
    except OSError as error:
        sys.exit(f"Cannot use {error.filename or arguments.output}: {error.strerror}.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chalkstep", description="With no command, serve Chalkstep on this machine."
    )
    parser.add_argument(
        "--port", type=_port, metavar="N", help="default: 8501, or the next free one"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--share", action="store_true", help="let in everyone on the local network")
    parser.set_defaults(job=_serve)
    commands = parser.add_subparsers(title="commands", metavar="[COMMAND]")

    about = "write a lesson as one HTML file that plays offline, or as a script"
    export = commands.add_parser("export", help=about, description=about)
    export.add_argument(
        "link", metavar="LINK", help="a link, its tail (such as 'kmeans?step=3'), or a lesson file"
    )
    export.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="ends in .html or .py"
    )
    export.set_defaults(job=_export)

    about = "write a numbered worksheet for each student, and their key"
    sheet = commands.add_parser("worksheet", help=about, description=about)
    sheet.add_argument("topic", metavar="TOPIC", help="a lesson's path, such as kmeans")
    sheet.add_argument("--students", type=int, default=30, metavar="N", help="default: 30")
    sheet.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")
    sheet.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="made if it is missing"
    )
    sheet.set_defaults(job=_worksheet)
    return parser


def _export(arguments: argparse.Namespace) -> None:
    from chalkstep.takeaway.exporting import export

    export(arguments.link, arguments.output)
    print(f"Wrote {arguments.output}.")


def _worksheet(arguments: argparse.Namespace) -> None:
    from chalkstep.takeaway.worksheets import write

    write(arguments.topic, arguments.students, arguments.seed, arguments.output)
    print(f"Wrote worksheets.html and key.html in {arguments.output}.")


def _serve(arguments: argparse.Namespace) -> None:
    port = arguments.port or next(port for port in range(8501, 65536) if not _answers(port))
    if _answers(port):
        sys.exit(f"Port {port} is in use. Choose another with --port.")
    options = [f"--server.port={port}", *(_share(port) if arguments.share else [])]

    # With a thread for each core, one visitor's matrices would take every core from the class.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from streamlit.web import cli

    if not arguments.no_browser:
        threading.Thread(target=_open_when_ready, args=[port], daemon=True).start()
    cli.main(["run", str(SITE / "app.py"), *options], prog_name="streamlit")


def _share(port: int) -> list[str]:
    """Print the address, and return Streamlit's options for listening there."""
    from chalkstep.sharing import qr

    hosts = own_addresses()
    if not hosts:
        sys.exit("This machine is on no network. Join one, or leave out --share.")
    addresses = [f"http://{host}:{port}" for host in hosts]
    address = os.environ["CHALKSTEP_ADDRESS"] = os.environ.get("CHALKSTEP_ADDRESS") or addresses[0]
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # For the code's blocks.
    print(f"{qr.terminal(address)}\nAnyone on this network can open {address}")
    if others := [other for other in addresses if other != address]:
        print(f"If they cannot, set CHALKSTEP_ADDRESS to {' or '.join(others)} and start again.")
    sys.stdout.flush()
    # Unless it is told its address, Streamlit asks an outside service for one.
    return [
        "--server.address=0.0.0.0",
        f"--browser.serverAddress={hosts[0]}",
        "--logger.hideWelcomeMessage=true",
    ]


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
