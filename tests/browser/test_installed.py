"""The ways to start the app, and what it leaves closed."""

import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness import ROOT, serving

UV = [sys.executable, "-m", "uv", "--quiet"]


def wheel(folder):
    subprocess.run([*UV, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
    return str(next(folder.glob("*.whl")))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git clone")
    return f"chalkstep @ git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_installed_outside_the_checkout(package, tmp_path, new_tab):
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([*UV, "venv", "--python", sys.executable, "env"], cwd=tmp_path, check=True)
    subprocess.run(
        [*UV, "pip", "install", "--python", "env", package(tmp_path)], cwd=tmp_path, check=True
    )
    where = subprocess.check_output(
        [scripts / "python", "-c", "import algorithms; print(algorithms.__file__)"],
        cwd=tmp_path,
        text=True,
    )
    assert Path(where.strip()).is_relative_to(tmp_path)
    export = [scripts / "chalkstep", "export", "kmeans?step=3", "-o", "lesson.html"]
    subprocess.run(export, cwd=tmp_path, check=True)
    offline = new_tab(tmp_path.as_uri())
    offline.open("lesson.html")
    offline.at_step(3)
    with serving([str(scripts / "chalkstep"), "--no-browser", "--port"], tmp_path) as address:
        tab = new_tab(address)
        tab.open("kmeans?data=six-to-cluster&k=2")
        tab.press("End", tab.steps - 1)
        tab.open("knn?data=penguins")
        tab.page.goto("about:blank")


def test_streamlit_run_from_another_folder(tmp_path, new_tab):
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port"]
    with serving(command, tmp_path) as address:
        tab = new_tab(address)
        tab.open("kmeans?step=3")
        tab.at_step(3)
        tab.page.goto("about:blank")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_listens_on_localhost_only(address):
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.2", urlsplit(address).port)) != 0


def test_a_page_from_another_origin_gets_no_socket(address):
    stream = address.replace("http", "ws") + "/_stcore/stream"
    with connect(stream, origin=address, proxy=None):
        pass
    with pytest.raises(InvalidStatus):
        connect(stream, origin="http://localhost:1", proxy=None)


def test_a_port_in_use_gets_a_plain_message(address):
    command = [sys.executable, "-m", "chalkstep", "--port", str(urlsplit(address).port)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1 and "is in use" in result.stderr
