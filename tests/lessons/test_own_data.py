"""Visitors' tables on their way through the lessons."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

import chalkstep.ui.server  # noqa: F401  It sets how uploads are held.
from chalkstep.data import read_table
from chalkstep.data.edits import Edit, edited, surface_of
from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.data_choice import choose_table
from chalkstep.lessons.kit.link import Link
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.kit.suiting import suited
from tests.lessons.test_every_lesson import DATA_VIEWS, check

LESSONS = all_lessons()
FOLDER = Path(__file__).parents[3] / "shared" / "real-files"
FILES = sorted(path.name for path in FOLDER.glob("*") if path.suffix != ".json")
OWN = {"data": "own"}


@cache
def real(file):
    return OwnTable(file, read_table(FOLDER / file))


def tasks_offered(columns):
    own = OwnTable("t", pd.DataFrame(columns))
    views = suited(LESSONS.values(), OWN, own)
    return {set_up(lesson, OWN | {"timeline": view.key}, own).data.task for lesson, view in views}


@pytest.mark.skipif(not FILES, reason="the public tables are not in ../shared/real-files")
@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
@pytest.mark.parametrize("file", FILES)
def test_a_real_file_runs_wherever_it_is_offered(file, lesson):
    own = real(file)
    views = list(suited([lesson], OWN, own))
    assert views or own.proposal.label is None
    for _, view in views:
        run = set_up(lesson, OWN | {"timeline": view.key, "use": "all"}, own).run()
        check(run.frame(run.steps[-1]))


@pytest.mark.parametrize(("lesson", "view"), DATA_VIEWS.values(), ids=DATA_VIEWS)
def test_an_edited_copy_of_the_default_data_plays_on_the_same_axes(lesson, view):
    texts = {"timeline": view.key, "n": "40"}
    before = set_up(lesson, texts).data
    if not before.axes:
        pytest.skip("this view plots no points")
    surface, source = surface_of(before), choose_table(Link(texts), view.needs, None)
    middle = [sum(ends) / 2 for ends in surface.extents.values()]
    own = edited(source, surface, Edit("erase", [2]), hold_split=True)
    own = edited(own, surface, Edit("add", places=[[*middle, 0][:2]]), hold_split=True)
    setup = set_up(lesson, texts | OWN, own)
    data, run = setup.data, setup.run()
    assert (data.task, data.classes, data.axes) == (before.task, before.classes, before.axes)
    assert set(data.rows) == set(before.rows) - {2} | {len(source.table) + 1}
    check(run.frame(run.steps[-1]))


def test_a_table_goes_to_the_lessons_for_its_label():
    points = {"a": [1.0, 2, 4, 7, 8, 9], "b": [3.0, 1, 4, 1, 5, 9.5]}
    assert tasks_offered(points) == {"cluster"}
    assert tasks_offered(points | {"price": [1.5, 2, 3.25, 4, 9, 7]}) == {"regress", "cluster"}
    assert tasks_offered(points | {"class": list("ppqqpq")}) == {"classify", "cluster"}
    assert tasks_offered({"a": list("uvuvuu"), "class": list("ppqqpq")}) == {"classify"}


def test_gaps_are_filled_or_their_rows_dropped_as_asked():
    columns = {"a": [1.0, 2, 3, None], "b": [4.0, 1, 2, 3], "c": [None, 5, 8, 1], "y": list("pqpq")}
    own, texts = OwnTable("t", pd.DataFrame(columns)), OWN | {"use": "all"}
    data = set_up(LESSONS["knn"], texts, own).data
    assert data.X[:, 2].tolist() == [6.5, 5, 8]
    assert data.notes[0] == "1 row was left out for a missing value (a)."
    assert set_up(LESSONS["knn"], texts | {"fill": "off"}, own).data.rows.tolist() == [2, 3]


def test_two_visitors_with_the_same_table_share_no_run():
    table = pd.DataFrame({"a": [1, 2, 4], "b": [3, 1, 2]})
    ids = {set_up(LESSONS["kmeans"], OWN, OwnTable("t", table)).id for _ in range(2)}
    assert len(ids) == 2


def test_a_large_upload_stays_in_memory(finish):
    async def body():
        yield b'--cut\r\nContent-Disposition: form-data; name="f"; filename="t.csv"\r\n\r\n'
        yield b"1,2\n" * 1_000_000
        yield b"\r\n--cut--\r\n"

    headers = Headers({"Content-Type": "multipart/form-data; boundary=cut"})
    file = finish(MultiPartParser(headers, body()).parse())["f"]
    assert file.size == 4_000_000 and file.file.name is None  # On disk, it has a descriptor.
