"""The exported page, and the command that writes it."""

import base64
import gzip
import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.harness import ROOT, free_port
from chalkstep.cli import main
from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.packing import pack
from chalkstep.lessons.kit.setup import set_up
from chalkstep.network import likeliest_first
from chalkstep.sharing import Moment, open_link, qr, write_file
from chalkstep.takeaway.detached import detached
from chalkstep.takeaway.page import write_page

LESSONS = all_lessons()
VIEWS = [f"{p}?timeline={t.key}" for p, lesson in LESSONS.items() for t in lesson.timelines]
SMALL = "kmeans?data=six-to-cluster&k=2"
# What a reader can still do without Python.
STILL_TRUE = (
    "Drag to turn|Click a node to go to it|Click a row for its working|click one to see its leaf"
)


def carried(page, name):
    text = re.search(f'id="{name}">(.*?)</script>', page.decode())[1]
    return json.loads(text if name == "order" else gzip.decompress(base64.b64decode(text)))


@pytest.mark.parametrize("path", LESSONS)
def test_a_default_lesson_is_at_most_7_mb(path):
    assert len(write_page(open_link(path))) <= 7_000_000


@pytest.mark.parametrize("link", [*VIEWS, "kmeans?init=placed", "gmm?init=placed"])
def test_nothing_that_needs_python_is_offered(link):
    moment = open_link(link)
    setup = set_up(moment.lesson, {"n": "40", **moment.texts})
    assert not setup.link.problems
    run = detached(setup.run())
    for index in {0, len(run.steps) // 2, len(run.steps) - 1}:
        packed = json.loads(pack(run, only=index))
        pool = packed["pool"]
        parts = [part for part in pool if isinstance(part, dict)]
        sends = [part[name] for part in parts for name in ("send", "click") if part.get(name)]
        assert all(list(pool[send["$"]] if "$" in send else send) == ["step"] for send in sends)
        packed["frames"][index].pop("ask")
        words = [
            packed["notes"],
            packed["frames"],
            [part for part in pool if isinstance(part, str)],
        ]
        words += [part.get(name) for part in parts for name in ("title", "label")]
        said = re.sub(STILL_TRUE, "", str(words))
        assert not re.findall(r"(?i).{0,30}\b(?:drag|click)\b.{0,30}", said)


def test_the_rest_of_a_note_and_sends_of_a_step_stay():
    run = carried(write_page(open_link(SMALL)), "run")
    assert "A tie goes to the lower-numbered centre." in run["notes"]
    assert "× is lowest." in carried(write_page(open_link("logistic-regression")), "run")["notes"]
    assert {"step": "1"} in carried(write_page(open_link("entropy?timeline=threshold")), "run")[
        "pool"
    ]


def test_the_same_link_gives_the_same_bytes_in_full_or_as_a_tail(tmp_path):
    main(["export", f"{SMALL}&step=last", "-o", str(tmp_path / "a.html")])
    main(["export", f"https://school.example/ml/{SMALL}&step=last", "-o", str(tmp_path / "b.html")])
    page = (tmp_path / "a.html").read_bytes()
    assert page == (tmp_path / "b.html").read_bytes()
    assert carried(page, "order")["step"] == len(carried(page, "run")["frames"]) - 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "b.html"]


def test_a_lesson_file_brings_its_table_and_its_note(tmp_path):
    table = pd.DataFrame({"a": [1.5, 2.5, 7.5, 8.5], "b": [1, 3, 2, 4], "kind": ["ant", "bee"] * 2})
    file = tmp_path / "bugs.chalkstep"
    file.write_bytes(write_file(Moment(LESSONS["knn"], {}, OwnTable("Bugs", table), "1 < 2")))
    main(["export", str(file), "-o", str(tmp_path / "bugs.html")])
    page = (tmp_path / "bugs.html").read_bytes()
    assert carried(page, "order")["note"] == "1 < 2" and "bee" in str(carried(page, "run"))


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("kmean", "There is no lesson called “kmean”"),
        ("kmeans?k=many", r"“many” does not work for k, which must be [^.]*\.$"),
        ("kmeans?kk=3", "no setting called kk"),
        (f"{SMALL}&step=999", "“999” does not work for step"),
        (f"{SMALL}&step=-1", "“-1” does not work for step"),
        ("svm?data=play-tennis", r"Play tennis does not suit this view\.$"),
        ("knn?data=own", "own table"),
        ("kmeans?data=six-to-cluster&k=8", r"\b6\b"),
        ("knn?table=AAAA", "damaged"),
        ("nowhere.chalkstep", "Cannot use nowhere.chalkstep"),
        (str(ROOT / "LICENSE"), "not a lesson file"),
    ],
)
def test_a_bad_link_is_refused_and_the_old_file_kept(link, message, tmp_path):
    old = tmp_path / "old.html"
    old.write_text("mine")
    with pytest.raises(SystemExit, match=message):
        main(["export", link, "-o", str(old)])
    assert old.read_text() == "mine" and list(tmp_path.iterdir()) == [old]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent/a.html", "Cannot use .*absent.a.html: "),
        ("folder.html", "Cannot use .*folder.html: "),
        ("table.csv", "must end in .html"),
    ],
)
def test_a_bad_path_is_refused(name, message, tmp_path):
    (tmp_path / "folder.html").mkdir()
    with pytest.raises(SystemExit, match=message):
        main(["export", SMALL, "-o", str(tmp_path / name)])
    assert [path.name for path in tmp_path.rglob("*")] == ["folder.html"]


def test_a_bad_worksheet_order_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="number of students"):
        main(["worksheet", "kmeans", "--students", "0", "-o", str(tmp_path)])
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Cannot use"):
        main(["worksheet", "kmeans", "--students", "1", "-o", str(tmp_path / "file")])


def test_the_commands_write_their_files_without_streamlit(tmp_path):
    orders = [
        ["export", SMALL, "-o", str(tmp_path / "a.html")],
        ["export", SMALL, "-o", str(tmp_path / "a.py")],
        ["worksheet", "kmeans", "--students", "2", "--seed", "1", "-o", str(tmp_path)],
    ]
    code = f"import sys, chalkstep.cli as c; [*map(c.main, {orders})]; sys.exit('streamlit' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"a.html", "a.py", "worksheets.html", "key.html"}


def test_a_real_network_comes_before_a_virtual_one():
    interfaces = [
        ("lo", "127.0.0.1"),
        ("docker0", "172.17.0.1"),
        ("eth0", "169.254.3.4"),
        ("wlan0", "192.168.1.5"),
    ]
    assert likeliest_first(interfaces) == ["192.168.1.5", "169.254.3.4", "172.17.0.1"]


def test_share_prints_its_address_and_tells_the_app(monkeypatch, capsys):
    monkeypatch.setenv("CHALKSTEP_ADDRESS", "")
    monkeypatch.setattr("chalkstep.cli.own_addresses", lambda: ["192.168.1.5", "172.17.0.1"])
    monkeypatch.setattr("streamlit.web.cli.main", lambda words, prog_name: None)
    port = free_port()
    main(["--share", "--no-browser", "--port", str(port)])
    address, printed = f"http://192.168.1.5:{port}", capsys.readouterr().out
    assert os.environ["CHALKSTEP_ADDRESS"] == address
    assert all(text in printed for text in (address, qr.terminal(address), "172.17.0.1"))


@pytest.mark.parametrize(
    ("link", "buttons"), [(SMALL, 2), ("entropy", 1), ("kmeans?data=six-to-cluster&k=8", 0)]
)
def test_only_files_that_can_be_made_are_offered(link, buttons):
    def page(moment):
        from chalkstep.ui.take_away import offer

        offer(moment)

    moment = open_link(link)
    if buttons == 1:
        view = moment.lesson.timelines[0]
        view = replace(view, play=lambda *given, play=view.play: replace(play(*given), script=None))
        moment = replace(moment, lesson=replace(moment.lesson, path="bare", timelines=[view]))
    app = AppTest.from_function(page, args=[moment], default_timeout=120).run()
    assert not app.exception and len(app.get("download_button")) == buttons
