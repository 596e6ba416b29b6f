"""How far two models agree. Clusters have no names, so two clusterings must be matched first.

labels    a cluster's number for each row, from 0; -1 is noise
overlaps  counts of rows: a row for each cluster of one clustering, a column for each of the other
"""

import numpy as np

from algorithms.base import Bools, Ints


def disagree(answers: Ints) -> Bools:
    """Where the models, one to a row of `answers`, do not all say the same."""
    return np.asarray((answers != answers[0]).any(axis=0))


def count_overlaps(first: Ints, second: Ints) -> Ints:
    """Noise is counted in the last row and the last column."""
    overlaps = np.zeros((first.max() + 2, second.max() + 2), np.intp)
    np.add.at(overlaps, (first, second), 1)
    return overlaps


def match_clusters(labels: Ints, reference: Ints) -> Ints:
    """The number that each cluster of `labels` should take to look most like `reference`.

    The two that share most rows are paired, then the next two. One left over gets a new number,
    and the last entry keeps noise at -1.
    """
    overlaps = count_overlaps(labels, reference)[:-1, :-1]
    numbers = np.full(len(overlaps), -1)
    for _ in range(min(overlaps.shape)):
        mine, theirs = np.unravel_index(overlaps.argmax(), overlaps.shape)
        numbers[mine] = theirs
        overlaps[mine, :] = overlaps[:, theirs] = -1
    numbers[numbers < 0] = np.arange(overlaps.shape[1], len(overlaps))
    return np.append(numbers, -1)


def pairs_together(overlaps: Ints) -> tuple[int, int, int, int]:
    """Pairs of rows that share a group in both, in the first and in the second; then all pairs."""
    groups = overlaps, overlaps.sum(axis=1), overlaps.sum(axis=0), overlaps.sum()
    both, first, second, every = (int(np.sum(n * (n - 1) // 2)) for n in groups)
    return both, first, second, every


def adjusted_rand(both: int, first: int, second: int, every: int) -> float:
    """(both - chance) / (most - chance): 1 for the same grouping, and about 0 for unrelated ones."""
    if both == first == second:
        return 1.0
    chance, most = first * second / every, (first + second) / 2
    return (both - chance) / (most - chance)
