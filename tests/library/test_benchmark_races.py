"""A race is fair only if both sides end on the same picture."""

import numpy as np
import pytest

from benchmarks.library.regions import HUNDRED_TREES, RACES, last_frame, plane_of

ALL = RACES | HUNDRED_TREES


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("link", ALL)
def test_both_sides_end_on_the_same_regions(link):
    ours, theirs = (last_frame(side, plane_of(link)) for side in ALL[link])
    if ours.dtype == float:
        ours, theirs = ours > 0, theirs > 0
    if link.startswith("dbscan"):  # HDBSCAN numbers the same clusters in another order.
        ours, theirs = (labels[:, None] == labels for labels in (ours, theirs))
    drawn_at_random = link.startswith(("random-forest", "decision-tree"))
    assert np.mean(ours == theirs) > (0.9 if drawn_at_random else 0.99)
