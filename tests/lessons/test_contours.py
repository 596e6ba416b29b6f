"""Lines and bands traced through a grid, against shapes whose outlines are known."""

import numpy as np
import pytest

from chalkstep.figures.contours import Scores, hatching
from chalkstep.figures.plane import Plane
from chalkstep.lessons.kit.data_choice import choose_data
from chalkstep.lessons.kit.lesson import Needs
from chalkstep.lessons.kit.link import Link


def plane_of(key):
    return Plane(choose_data(Link({}), Needs(("classify",), key, axes=(1, 2)), None), cells=80)


def area(outline):
    x, y = outline.T
    return (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def test_a_straight_boundary_is_two_ends_beyond_the_axes():
    plane = plane_of("circles")
    (ends,) = Scores(plane, plane.grid @ [0.3, 1] - 0.2).at(0)
    assert len(ends) == 2 and ends @ [0.3, 1] == pytest.approx(0.2)
    assert ends[:, 0].min() < plane.low[0] and ends[:, 0].max() > plane.high[0]


def test_a_ring_keeps_its_hole():
    plane = plane_of("circles")
    outlines = Scores(plane, np.hypot(*plane.grid.T)).between(1, 2)
    assert sorted(map(area, outlines)) == pytest.approx([-np.pi, 4 * np.pi], rel=0.005)


def test_one_feature_gives_an_upright_line():
    plane = plane_of("hours-studied")
    (ends,) = Scores(plane, plane.grid[:, 0] - 2.7).at(0)
    assert ends[:, 0] == pytest.approx(2.7)
    assert sorted(ends[:, 1]) == [plane.low[1], plane.high[1]]


def test_hatching_stays_inside_its_cells():
    plane = plane_of("circles")
    trace = hatching(plane, np.hypot(*(plane.grid - [1, 0]).T) < 1)
    reach = np.hypot(trace["x"] - 1, trace["y"])
    assert 0.85 < np.nanmin(reach) <= np.nanmax(reach) < 1.001
