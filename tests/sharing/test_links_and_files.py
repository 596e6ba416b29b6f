import base64
import gzip
import pickle
import re
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
import pandas as pd
import pytest
import zxingcpp
from PIL import Image

from chalkstep.data.catalogue import SOURCES
from chalkstep.data.edits import Edit, blank_drawing, edited, surface_of
from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.data_choice import choose_table
from chalkstep.lessons.kit.link import Link
from chalkstep.lessons.kit.packing import pack
from chalkstep.lessons.kit.setup import set_up
from chalkstep.sharing import Moment, SharingError, open_file, open_link, qr, write_file, write_link
from chalkstep.sharing.links import LONGEST_LINK
from chalkstep.sharing.moment import GROUPS, RESERVED
from chalkstep.sharing.site import iframe, is_local, site_of

SAMPLES = (
    Path(__file__).parent / "version-1"
)  # Users hold links and files like these: never remake.
LINK = (SAMPLES / "link.txt").read_text("utf-8").strip()
FILE = (SAMPLES / "kmeans.chalkstep").read_bytes()
LESSONS, SITE = all_lessons(), "http://example.org"


def both_ways(moment):
    return open_link(write_link(moment, SITE)), open_file(write_file(moment))


def link_holding(content):
    return "kmeans?table=" + base64.urlsafe_b64encode(zlib.compress(content)).decode()


def changed_file(**changes):
    return gzip.compress(orjson.dumps(orjson.loads(gzip.decompress(FILE)) | changes))


@pytest.mark.parametrize("opened", [lambda: open_link(LINK), lambda: open_file(FILE)])
def test_version_1_still_opens(opened):
    moment = opened()
    assert (moment.lesson.path, moment.texts) == ("kmeans", {"data": "own", "k": "2", "step": "3"})
    assert moment.note == "Why 2? <b>*Think*</b> & say: 100%"
    assert (moment.quiz, moment.present, moment.hidden) == (True, True, ("k", "code"))
    own = moment.own
    cells = {
        "größe": [0.1 + 0.2, np.nan, 9.0, 9.5, 1 / 3],
        "n": [0, 5, 9, 10, 2],
        "kind": ["a", None, "b", "007", "a"],
    }
    pd.testing.assert_frame_equal(own.table, pd.DataFrame(cells, [0, 2, 3, 4, 5]), check_exact=True)
    assert (own.name, own.chosen.label, own.plotted) == ("Marks", "kind", ("größe", "n"))
    assert (own.before["n"].tolist(), own.extents["n"]) == ([0, 1, 5, 9, 10], (0, 10))
    assert own.private


@pytest.mark.parametrize(
    "link", ["kmeans?step=3", "/kmeans?v=1&step=3", " https://a.org:8/b/c/kmeans/?step=3#top\n"]
)
def test_a_link_may_be_written_by_hand(link):
    assert open_link(link) == Moment(LESSONS["kmeans"], {"step": "3"})


def test_no_lesson_takes_a_name_that_links_need():
    for lesson in LESSONS.values():
        for timeline in lesson.timelines:
            names = set_up(lesson, {"timeline": timeline.key}).link.values
            assert {*names} & {*RESERVED, *GROUPS} <= {"data"}


def test_every_cell_comes_back_exactly():
    floats = np.random.default_rng(0).integers(0, 2**64, 40, np.uint64).view(float)
    floats[:6] = [np.inf, -np.inf, np.nan, -0.0, 5e-324, 2.0]
    table = pd.DataFrame(
        {
            "f": floats,
            "i": [2**63 - 1, -(2**63), *range(38)],
            "1": pd.Series(["1", "nan", "", None, "=A1", "a\n&b", "😀", "inf"] * 5, dtype="str"),
            "empty": pd.Series([None] * 40, dtype="str"),
        }
    )
    for own in (OwnTable("t", table), blank_drawing()):
        for back in both_ways(Moment(LESSONS["knn"], own=own)):
            pd.testing.assert_frame_equal(
                back.own.table, own.table, check_exact=True, check_index_type=False
            )
            assert (back.own.proposal, back.own.chosen) == (own.proposal, own.chosen)


@pytest.mark.parametrize(
    ("path", "data"),
    [("knn", "penguins"), ("kmeans", "six-to-cluster"), ("decision-tree", "wave")],
)
def test_an_edited_table_gives_the_same_frames(path, data):
    lesson, texts = LESSONS[path], {"data": data, "n": "40"}
    setup = set_up(lesson, texts)
    own, surface = choose_table(Link(texts), setup.timeline.needs, None), surface_of(setup.data)
    for edit in [Edit("erase", [2]), Edit("add", [], [[1 / 3, 2.5]]), Edit("move", [1], [[2, 3]])]:
        own = edited(own, surface, edit, hold_split=True)
    moment = Moment(lesson, {"data": "own"}, own)
    first, *others = (set_up(lesson, m.texts, m.own) for m in (moment, *both_ways(moment)))
    for other in others:
        assert other.data.test.tolist() == first.data.test.tolist()
        assert pack(other.run(), only=1) == pack(first.run(), only=1)


def test_a_link_cut_anywhere_says_so():
    for end in range(LINK.index("&from") + 5, LINK.index("&end") + 3):
        with pytest.raises(SharingError, match="cut short"):
            open_link(LINK[:end])
    bare = LINK.replace("&from=share", "")
    for end in range(bare.index("&table=") + 7, bare.index("&end") - 1):
        with pytest.raises(SharingError, match="cut short"):
            open_link(bare[:end])


def test_a_mail_programs_lesser_changes_do_no_harm():
    for link in (LINK + ").", LINK[:-60] + "%0D%0A" + LINK[-60:], LINK + "&utm_source=mail"):
        assert open_link(link).own.same_as(open_link(LINK).own)


def test_a_changed_byte_is_refused_or_changes_nothing():
    for place in range(len(FILE)):
        content = bytearray(FILE)
        content[place] ^= 0x10
        try:
            assert write_file(open_file(bytes(content))) == write_file(open_file(FILE))
        except SharingError as reason:
            assert re.search("damaged|cut short|not a lesson file", str(reason))


@pytest.mark.parametrize(
    ("link", "says"),
    [
        ("kmeans?v=2&from=share", "newer Chalkstep"),
        ("kmeans?v=one", "damaged"),
        ("http://[/kmeans", "damaged"),
        ("k-means?k=2", "no lesson called “k-means”.*kmeans"),
        ("", "No lesson is named"),
        ("kmeans?quiz=yes", "must be on or off"),
        ("kmeans?note=" + "a" * 501, "limit of 500"),
        ("kmeans?k=" + "1" * LONGEST_LINK, "longer than the limit"),
        ("kmeans?table=éé", "damaged"),
        (link_holding(b" " * 2_000_000), "expands to more"),
        (link_holding(b"[" + b"[]," * 100_000 + b"0]"), "expands to more"),
        (link_holding(b"[" * 5000), "damaged"),
        (link_holding(pickle.dumps([1])), "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_links(link, says):
    with pytest.raises(SharingError, match=says):
        open_link(link)


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: b"", "not a lesson file"),
        (lambda: b"a,b\n1,2\n", "not a lesson file"),
        (lambda: gzip.compress(b"[]"), "not a lesson file"),
        (lambda: FILE[:-5], "cut short"),
        (lambda: FILE.ljust(21 * 2**20), "limit of 20 MB"),
        (lambda: gzip.compress(b" " * 21 * 2**20, 1), "expands to more"),
        (lambda: changed_file(version=2, texts=None), "newer Chalkstep"),
        (lambda: changed_file(lesson="gone"), "no lesson called"),
        (lambda: changed_file(texts={"k": 2}), "damaged"),
    ],
)
def test_bad_files(make, says):
    with pytest.raises(SharingError, match=says):
        open_file(make())


def variants(value):
    """The value with each part in turn replaced by something of the wrong sort."""
    yield from [None, -1, 10**12, 1e308, "x", "", [], {}, [[1]]]
    if not isinstance(value, list | dict):
        return
    for key in value if isinstance(value, dict) else range(len(value)):
        for part in variants(value[key]):
            copy = value.copy()
            copy[key] = part
            yield copy


def test_an_ill_formed_table_is_refused_or_can_be_set_up():
    refused = 0
    for table in variants(orjson.loads(gzip.decompress(FILE))["table"]):
        try:
            moment = open_file(changed_file(table=table))
        except SharingError:
            refused += 1
        else:
            set_up(moment.lesson, moment.texts, moment.own)
    assert refused > 500


def test_what_is_too_big_for_a_link_fits_a_file():
    moment = Moment(LESSONS["knn"], own=OwnTable("t", SOURCES["breast-cancer"].load()))
    with pytest.raises(SharingError, match="a link can have 7,500"):
        write_link(moment, SITE)
    assert open_file(write_file(moment)).own.table.equals(moment.own.table)
    huge = OwnTable("t", pd.DataFrame(np.zeros((200_000, 11)), columns=[*"abcdefghijk"]))
    with pytest.raises(SharingError, match="too large for a lesson file"):
        write_file(replace(moment, own=huge))


def scanned(squares):
    image = Image.fromarray(np.kron(squares, np.full((3, 3), 255)).astype(np.uint8))
    return zxingcpp.read_barcode(image).text


def test_the_terminals_code_scans_up_to_its_limit():
    halves = {"█": (1, 1), "▀": (1, 0), "▄": (0, 1), " ": (0, 0)}
    for link in (LINK, LINK.ljust(qr.LONGEST, "x")):
        cells = np.array([[halves[c] for c in line] for line in qr.terminal(link).splitlines()])
        assert scanned(cells.transpose(0, 2, 1).reshape(-1, cells.shape[1])) == link
    with pytest.raises(SharingError, match="too fine to scan"):
        qr.svg("x" * (qr.LONGEST + 1))


@pytest.mark.parametrize(
    ("page", "network", "site", "local"),
    [
        ("http://localhost:8501/knn", "", "http://localhost:8501", True),
        ("http://[::1]:8501/knn", "", "http://[::1]:8501", True),
        ("http://127.0.0.1:9/ml/knn", "http://192.168.1.5:9", "http://192.168.1.5:9/ml", False),
        ("https://example.org/ml/knn", "http://192.168.1.5:9", "https://example.org/ml", False),
    ],
)
def test_links_point_where_students_can_reach(monkeypatch, page, network, site, local):
    monkeypatch.setenv("CHALKSTEP_ADDRESS", network)
    assert (site_of(page), is_local(site_of(page))) == (site, local)


def test_the_iframe_keeps_text_as_text():
    assert 'src="a?b=1&amp;c=&quot;" title="&lt;"' in iframe('a?b=1&c="', "<")
