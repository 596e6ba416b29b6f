"""DBSCAN's answers for many values of eps, or of min_samples, in about the time of two fits.

Two core points share a cluster if a chain of core points joins them, each within eps of the next.
Give each link a cost, such that a setting allows just the links up to some limit. Then one walk
that always takes the cheapest link finds the clusters for every limit.

order  the points, as the walk reached them
paid   for each of those, the cost of the link that reached it
near   a row for each point: its nearest few, itself included
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Bools, Floats, Ints
from algorithms.dbscan import LEEWAY, NOISE, distances_from, is_core, nearest_points, neighbours
from algorithms.inputs import as_matrix, require_number, require_whole
from algorithms.numbering import by_first_appearance


def cheapest_walk(n: int, costs_from: Callable[[int], Floats]) -> tuple[Ints, Floats]:
    """Prim's method: go next to the point with the cheapest link to any that has been reached.

    Whatever the limit, the walk finishes a cluster before it pays more than that to leave it.
    """
    order, paid = np.zeros(n, np.intp), np.zeros(n)
    cheapest, reached = np.full(n, np.inf), np.zeros(n)
    for turn in range(n):
        point = int(cheapest.argmin())
        order[turn], paid[turn], reached[point] = point, cheapest[point], np.inf
        cheapest = np.minimum(cheapest, costs_from(point)) + reached
    return order, paid


def core_clusters(order: Ints, allowed: Bools, core: Bools) -> Ints:
    """A new cluster begins wherever the walk took a link that is not allowed."""
    stretch, labels = np.empty_like(order), np.full(len(order), NOISE)
    stretch[order] = np.cumsum(~allowed)
    labels[core] = by_first_appearance(stretch[core])
    return labels


def join_first_cluster(labels: Ints, near: Ints, is_neighbour: Bools) -> Ints:
    """Clusters grow in turn, so a border point takes the lowest number among its core neighbours.

    It has fewer than min_samples neighbours, so they are all among that many of its nearest.
    """
    labels, others, none = labels.copy(), np.flatnonzero(labels == NOISE), len(labels)
    offers = labels[near[others]]
    lowest = np.where(is_neighbour[others] & (offers != NOISE), offers, none).min(axis=1)
    labels[others] = np.where(lowest < none, lowest, NOISE)
    return labels


def for_each_eps(
    X: ArrayLike, radii: Sequence[float], min_samples: int
) -> Iterator[tuple[Ints, Bools]]:
    """Labels, and which points are core. A link costs the least eps at which it joins two cores."""
    rows = np.asfortranarray(as_matrix(X))
    distances, near = nearest_points(rows, min_samples)
    k_distance = distances[:, -1].copy()

    def costs_from(point: int) -> Floats:
        apart = distances_from(rows, point)
        return np.maximum(apart, np.maximum(k_distance, k_distance[point]))

    order, paid = cheapest_walk(len(rows), costs_from)
    for eps in radii:
        require_number("eps", eps, 0)
        limit = eps * LEEWAY
        core = (k_distance <= limit) & is_core(len(rows), min_samples)
        labels = core_clusters(order, paid <= limit, core)
        yield join_first_cluster(labels, near, distances <= limit), core


def for_each_min_samples(
    X: ArrayLike, eps: float, counts: Sequence[int]
) -> Iterator[tuple[Ints, Bools]]:
    """Labels, and which points are core. A link is cheaper the more neighbours both ends have."""
    require_number("eps", eps, 0)
    rows = np.asfortranarray(as_matrix(X))
    distances, near = nearest_points(rows, max(counts))
    is_neighbour = distances <= eps * LEEWAY
    n_neighbours = is_neighbour.sum(axis=1)

    def costs_from(point: int) -> Floats:
        costs, linked = np.zeros(len(rows)), neighbours(rows, point, eps)
        costs[linked] = -np.minimum(n_neighbours[linked], n_neighbours[point])
        return costs

    order, paid = cheapest_walk(len(rows), costs_from)
    for min_samples in counts:
        require_whole("min_samples", min_samples)
        core = n_neighbours >= min_samples
        labels = core_clusters(order, paid <= -min_samples, core)
        yield join_first_cluster(labels, near, is_neighbour), core
