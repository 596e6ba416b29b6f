"""What a visitor's session does with shared links, and with tables that must not be shared."""

import pandas as pd
import pytest

from chalkstep.data.edits import Edit, edited, surface_of
from chalkstep.data.own import OwnTable, from_keepsake
from chalkstep.data.upload import Upload
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kmeans import LESSON
from chalkstep.sharing import Moment, open_link, write_link
from chalkstep.ui.holdings import TYPED
from chalkstep.ui.keeper import restore
from chalkstep.ui.visit import Visit

CSV = b"a,b\n0,0\n0,1\n9,9\n9,10\n"


def table(name):
    return OwnTable(name, pd.DataFrame({"a": [0.5, 1, 8, 9], "b": [1, 2, 4, 8]}))


def follow(visit, name):
    link = write_link(Moment(LESSON, {"k": "2"}, table(name), "Look", hidden=("k",)), "")
    visit.follow(parse_query(link.partition("?")[2]))


def address(visit):
    return "kmeans?" + visit.address(LESSON, visit.set_up(LESSON))


def erase_a_point(visit):
    setup = visit.set_up(LESSON)
    visit.remember()
    own = edited(visit.own, surface_of(setup.data), Edit("erase", [1]), hold_split=True)
    visit.carry_on(own, setup)


def kept(name, **others):
    stored = {"table": table(name).keepsake, "aside": [], "chosen": True}
    return stored | {"borrowed": False, "resumed": False} | others


@pytest.fixture
def visit():
    return Visit(page="kmeans")


def test_an_upload_stays_private_through_edits_typing_and_a_reload(visit):
    visit.take(Upload("marks.csv", CSV))
    erase_a_point(visit)
    assert visit.own.private
    visit.take(Upload(TYPED, CSV))
    assert from_keepsake(visit.own.keepsake).private
    assert "table" not in address(visit)
    visit.change({"data": "moons"})
    assert visit.moment(LESSON, visit.set_up(LESSON)).own is None
    visit.take(Upload(TYPED, CSV))
    assert not visit.own.private


def test_a_table_typed_afresh_holds_nothing_of_the_upload(visit):
    visit.take(Upload("marks.csv", CSV))
    visit.take(Upload(TYPED, CSV), afresh=True)
    assert not visit.own.private


def test_the_address_holds_a_links_table_only_while_it_is_unchanged(visit):
    follow(visit, "theirs")
    visit.change({"quiz": "on"})
    again = open_link(address(visit))
    assert (again.own.name, again.note, again.hidden, again.quiz) == (
        "theirs",
        "Look",
        ("k",),
        True,
    )
    erase_a_point(visit)
    assert "table" not in address(visit)
    visit.undo()
    assert "table" in address(visit)
    visit.take(Upload("marks.csv", CSV))
    assert "table" not in address(visit)


def test_links_set_the_visitors_table_aside_and_not_each_others(visit):
    visit.take(Upload("marks.csv", CSV))
    for name in "abcde":
        follow(visit, name)
    assert "“marks.csv”, is set aside" in visit.complaints(visit.set_up(LESSON))[0]
    (mine,) = visit.aside
    visit.take_back(mine)
    assert (visit.in_use.name, visit.aside) == ("marks.csv", [])


@pytest.mark.parametrize(
    ("stored", "in_use", "aside", "borrowed"),
    [
        (kept("mine"), "theirs", ["mine"], True),
        (kept("older", borrowed=True, aside=[table("mine").keepsake]), "theirs", ["mine"], True),
        (kept("theirs"), "theirs", [], False),  # A teacher tries their own link.
        (kept("edited", resumed=True), "edited", [], False),
    ],
)
def test_the_tabs_tables_meet_a_links(visit, stored, in_use, aside, borrowed):
    follow(visit, "theirs")
    restore(visit, stored)
    assert (visit.own.name, [own.name for own in visit.aside]) == (in_use, aside)
    assert (visit.borrowed is visit.own) == borrowed


def test_an_edit_outlives_a_restart_when_the_tab_answers_before_the_page_runs(monkeypatch):
    link = write_link(Moment(LESSON, {"data": "own"}, table("theirs")), "")
    monkeypatch.setattr("streamlit.query_params", parse_query(link.partition("?")[2]))
    visit = Visit()
    restore(visit, kept("edited", resumed=True))
    visit.arrive("kmeans")
    assert (visit.in_use.name, visit.aside) == ("edited", [])


def test_a_bad_link_is_explained_until_something_is_changed(visit):
    visit.follow({"v": "1", "from": "share", "k": "5"})
    setup = visit.set_up(LESSON)
    assert "cut short" in visit.complaints(setup)[0]
    assert setup.link.values["k"] == 3
    visit.change({"k": "4"})
    assert visit.complaints(visit.set_up(LESSON)) == []
