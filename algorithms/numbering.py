"""Clusters are numbered in the order of their first points, however they were found."""

import numpy as np

from algorithms.base import Ints


def by_first_appearance(groups: Ints) -> Ints:
    """The same groups, numbered from 0 as they turn up: 7 7 2 7 5 becomes 0 0 1 0 2."""
    places = np.arange(len(groups))
    first = np.full(groups.max(initial=0) + 1, len(groups))
    np.minimum.at(first, groups, places)
    leader = first[groups]
    return np.cumsum(leader == places)[leader] - 1
