import contextvars
import xml.etree.ElementTree as ET

import pytest

from chalkstep.figures import tex
from chalkstep.figures.style import key
from chalkstep.figures.tex import mathml
from chalkstep.figures.text import fixed, num
from chalkstep.lessons.kit.link import Link, parse_query
from chalkstep.lessons.kit.long_runs import on_progress, thinned, watched
from chalkstep.lessons.kit.settings import Choice, Ladder, Number, Points, Switch

SETTINGS = [
    Number("k", "k", 3, 1, 9),
    Number("rate", "rate", 0.5, 0.0, 1.0, 0.1),
    Ladder("C", "C", 1, [0.001, 1, 1e6]),
    Choice("name", "name", "a", {"a": "A", 'R&D, "x"=1;': "odd"}),
    Switch("trim", "trim", False),
    Points("at", "at", (), 2, 3),
]


def read(texts):
    link = Link(texts)
    link.read_all(SETTINGS)
    return link


def test_every_kind_of_setting_survives_a_link():
    texts = {
        "k": "9",
        "rate": "0.3",
        "C": "1e6",
        "name": 'R&D, "x"=1;',
        "trim": "on",
        "at": "(1, −2); 3,4",
    }
    link = read(texts)
    assert list(link.values.values()) == [9, 0.3, 1e6, texts["name"], True, ((1, -2), (3, 4))]
    assert read(parse_query(link.query)).values == link.values


@pytest.mark.parametrize("bad", ["nan", "inf", "-1", "2.5", "1e999,1", "x", "1,2,3"])
def test_bad_values_fall_back_and_say_so(bad):
    link = read({setting.name: bad for setting in SETTINGS})
    assert link.values == {setting.name: setting.default for setting in SETTINGS}
    assert set(link.problems) == set(link.values)


def test_numbers_are_written_as_by_hand():
    values = [0.0625, 2.0, -1.5, 0.009082, -1e-17, 1200.0, 1e9 + 0.25]
    assert [num(v) for v in values] == [
        "0.063",
        "2",
        "−1.5",
        "0.00908",
        "0",
        "1200",
        "1000000000.25",
    ]
    assert (fixed(1.0005), fixed(-0.0001), fixed(0.4)) == ("1.001", "0.000", "0.400")


@pytest.mark.parametrize(
    "name", ['size 6"', "<=50K", "R&D", "$5-$9", "*a*", "}{\\x_1", "1.5 −2", "é"]
)
def test_names_stay_text_in_a_formula(name):
    assert (
        "".join(ET.fromstring(tex.mathml(tex.name(name) + "= 1.25")).itertext()) == name + "=1.25"
    )


@pytest.mark.parametrize(
    ("value", "written"), [(1.5e-7, "1.5×10−7"), (-2e-5, "−2×10−5"), (3e15, "3×1015")]
)
def test_powers_of_ten_in_a_formula(value, written):
    assert "".join(ET.fromstring(tex.mathml(num(value))).itertext()) == written


def test_twelve_classes_differ_in_both_colour_and_shape():
    keys = [key(c, "") for c in range(30)]
    assert len({k.colour for k in keys[:12]}) == len({k.symbol for k in keys[:12]}) == 12
    assert len(set(keys)) == 30


def test_a_long_run_keeps_its_start_and_its_end():
    kept = thinned(range(5000))
    assert len(kept) <= 60 and kept[:21] == list(range(21)) and kept[-1] == 4999


def test_progress_of_work_inside_work_only_rises():
    shares = []

    def work():
        on_progress.set(shares.append)
        for _ in watched(range(2), 2):
            list(watched(range(2), 2))

    contextvars.copy_context().run(work)
    assert shares == [0.25, 0.5, 0.5, 0.75, 1, 1]


@pytest.mark.parametrize("value", [1e-5, 2.5e-7])
def test_a_tiny_number_can_be_squared(value):
    shown = "".join(ET.fromstring(mathml(f"{num(value)}^2")).itertext())
    assert shown == {1e-5: "(1×10−5)2", 2.5e-7: "(2.5×10−7)2"}[value]
