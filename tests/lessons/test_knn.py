import base64
import io

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier

from chalkstep.data.own import OwnTable
from chalkstep.figures.style import COLOURS
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.knn import LESSON
from tests.lessons.frames import example, formulas_of, frames_of, tables_of


def colours_under(figure, places):
    """The colour of the regions' image at each place on the plot."""
    image = Image.open(io.BytesIO(base64.b64decode(figure.image.split(",")[1]))).convert("RGBA")
    (left, right), (bottom, top) = (figure.layout[axis]["range"] for axis in ("xaxis", "yaxis"))
    pixels = (places - [left, top]) / [right - left, bottom - top] * image.size
    return ["#" + bytes(image.getpixel((int(x), int(y)))[:3]).hex() for x, y in pixels]


def test_errors_and_regions_are_scikit_learns():
    link = "data=wine&scale=standard&weights=distance"
    data, frames = set_up(LESSON, parse_query(link)).data, frames_of(LESSON, link)
    assert [frame.label for frame in frames[:50]] == [f"k = {k}" for k in range(1, 51)]
    assert frames[-1].label == f"k = {len(data.train)}"
    for k in (1, 9, 50):
        model = KNeighborsClassifier(k, weights="distance").fit(
            data.Z[data.train], data.y[data.train]
        )
        wrong = np.sum(model.predict(data.Z[data.test]) != data.y[data.test])
        assert tables_of(frames[k - 1])[0][-1]["Wrong in test"] == f"{wrong} of {len(data.test)}"
        figure = frames[k - 1].view.panels[0]
        low, high = np.transpose([figure.layout[axis]["range"] for axis in ("xaxis", "yaxis")])
        middles = low + (np.random.default_rng(0).integers(0, 200, (500, 2)) + 0.5) / 200 * (
            high - low
        )
        expected = model.predict(data.scaler.apply(middles))
        assert colours_under(figure, middles) == [COLOURS[c] for c in expected]


def test_each_region_has_its_own_points_colour():
    own = OwnTable(
        "t", pd.DataFrame({"a": [0, 1, 8, 9], "b": [0, 1, 8, 9], "y": [100, 100, 99, 99]})
    )
    figure = frames_of(LESSON, "data=own&label=y", own)[0].view.panels[0]
    keys = {key.label: key.colour for key in figure.legend}
    assert colours_under(figure, np.array([[0, 0], [9, 9]])) == [keys["100"], keys["99"]]


def test_k_counts_neighbours_not_groups():
    frames = frames_of(LESSON, example(LESSON, "Slide k on the penguins"))
    places = set_up(LESSON, {"data": "penguins"}).data.X
    assert [len(set(colours_under(frames[i].view.panels[0], places))) for i in (0, -1)] == [3, 1]


def test_six_rows_by_hand():
    link = example(LESSON, "Six rows by hand")
    frames = frames_of(LESSON, link)
    distances = [row["Distance"] for row in tables_of(frames[0])[0]]
    assert distances == ["3", "2", "3.162", "2.236", "1.414", "1.732"]
    assert "Red wins, with 2 of 3" in frames[-1].caption
    assert "Green wins" in frames_of(LESSON, link + "&k=1")[-1].caption


def test_scaling_changes_the_answer():
    link = example(LESSON, "Scaling changes the answer")
    assert "Gentoo wins" in frames_of(LESSON, link)[-1].caption
    assert "Adelie wins" in frames_of(LESSON, link + "&scale=standard")[-1].caption


def test_an_odd_k_can_tie():
    assert (
        "A, B and C tie" in frames_of(LESSON, example(LESSON, "An odd k can still tie"))[-1].caption
    )


def test_hamming_counts_the_differences():
    frames = frames_of(LESSON, "timeline=categories&q1=Sunny&q2=Cool&q3=High&q4=Strong&k=1")
    assert formulas_of(frames[1]) == ["d=0+1+0+04=0.25"]
    assert tables_of(frames[1])[0][0]["Row"] == "2"


def test_twins_that_disagree_explain_a_training_error_at_k_1():
    assert "share their features" in frames_of(LESSON, "data=iris")[0].caption
    assert (
        "0 of 210 training rows" in (caption := frames_of(LESSON)[0].caption)
        and "flatters" in caption
    )


def test_with_every_row_a_neighbour_a_tie_is_not_called_a_commonest_class():
    assert "the same tied vote" in frames_of(LESSON, "data=moons&n=60")[-1].caption
    assert "the commonest class" in frames_of(LESSON, "data=uneven&n=60")[-1].caption
