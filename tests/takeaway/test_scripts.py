"""Every view's script runs by itself, on exactly the rows that the page's model saw."""

import ast
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from chalkstep.data.dataset import Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.lesson import Needs, Run, Timeline
from chalkstep.lessons.kit.script import Script
from chalkstep.sharing import Moment, open_link
from chalkstep.takeaway.checking import checked
from chalkstep.takeaway.script import write_script

LESSONS = all_lessons()
VIEWS = [f"{p}?timeline={t.key}" for p, lesson in LESSONS.items() for t in lesson.timelines]
ODD = ['"""\nraise SystemExit #', "'); raise SystemExit('", "a\\", "\r\x00\u2028é {x}"]
pytestmark = pytest.mark.filterwarnings("ignore::algorithms.ConvergenceWarning")


def executed(moment):
    source, names = write_script(moment), {"__name__": "__main__"}
    exec(source, names)
    return source.decode(), names


def probe(texts, own=None, *, table=False):
    """A view whose script only looks at its rows."""
    script = Script("X, y, X_test, y_test", table=table)
    needs = Needs(
        ("classify", "regress"), "moons", axes=(0, 2), use=("all",), text=table, gaps=table
    )
    view = Timeline("rows", "Rows", needs, [], lambda *_: Run([0], None, script=lambda: script))
    return Moment(replace(LESSONS["knn"], timelines=[view]), texts, own)


def check_rows(moment, table=False):
    (source, names), data = executed(moment), checked(moment).data
    for suffix, rows in [("", data.train), ("_test", data.test)]:
        np.testing.assert_array_equal(names[f"y{suffix}"], data.y[rows], strict=True)
        if table:
            expected = data.table.iloc[rows].reset_index(drop=True)
            pd.testing.assert_frame_equal(names[f"X{suffix}"], expected, check_exact=True)
        else:
            np.testing.assert_array_equal(names[f"X{suffix}"], data.Z[rows], strict=True)
    return source, names


@pytest.mark.parametrize("link", VIEWS)
def test_each_script_runs_and_needs_only_algorithms(link, capsys):
    moment = open_link(link + "&n=60")
    if checked(moment).run().script is None:
        with pytest.raises(Unsuitable, match="no script"):
            write_script(moment)
        return
    source, _ = executed(moment)
    assert capsys.readouterr().out.strip()
    assert len(source.splitlines()) < 90
    origins = [n.module for n in ast.walk(ast.parse(source)) if isinstance(n, ast.ImportFrom)]
    assert {origin.split(".")[0] for origin in origins} == {"algorithms"}


def test_k_means_ends_where_the_page_does():
    moment = open_link("kmeans?data=penguins&scale=standard")
    run = checked(moment).run()
    assert f"{executed(moment)[1]['model'].inertia_:.3f}" in run.frame(run.steps[-1]).caption


@pytest.mark.parametrize(
    "texts",
    [
        {"data": "six-neighbours"},
        {"data": "moons", "n": "50", "scale": "minmax"},
        {"data": "wave"},
        {"data": "penguins", "encode": "on", "fill": "on"},
    ],
    ids=str,
)
def test_the_rows_are_exactly_the_pages(texts):
    check_rows(probe(texts))


@pytest.mark.parametrize("data", ["penguins", "weather"])
def test_a_table_keeps_its_text_and_its_gaps(data):
    check_rows(probe({"data": data}, table=True), table=True)


def test_edited_rows_keep_the_scaling_from_before():
    before = pd.DataFrame({"a": [1.0, 2, 4], "b": [10.0, 50, 20], "y": list("pqp")})
    own = OwnTable("Edited", before.assign(a=[1.0, 2, 9]), before=before)
    check_rows(probe({"data": "own", "scale": "standard"}, own))


def test_a_large_table_makes_no_long_script():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(20_000, 2)), columns=["a", "b"]).assign(
        y=["p", "q"] * 10_000
    )
    source, _ = check_rows(probe({"data": "own"}, OwnTable("Large", table)))
    assert len(source.splitlines()) < 30


@pytest.mark.parametrize("table", [False, True])
@pytest.mark.parametrize("copies", [1, 30])
def test_users_text_stays_text(table, copies):
    numbers = [np.nan, *np.arange(8 * copies - 1) % 5 / 2]
    cells = {
        ODD[0]: numbers,
        ODD[3]: numbers[::-1],
        ODD[1]: ODD * 2 * copies,
        ODD[2]: ODD * 2 * copies,
    }
    texts = {"data": "own", "label": ODD[2]}
    _, names = check_rows(probe(texts, OwnTable(ODD[0], pd.DataFrame(cells)), table=table), table)
    assert set(names["classes"]) == set(ODD) and ODD[0] in names["features"]
