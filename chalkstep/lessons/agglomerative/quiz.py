"""What the quiz asks before a merge."""

from itertools import combinations

import numpy as np

from algorithms.agglomerative import Merge
from algorithms.base import Floats, Ints
from chalkstep.figures.text import count, num
from chalkstep.lessons.agglomerative.matrix import written_distances
from chalkstep.lessons.agglomerative.tree import Hierarchy
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.quizzing import MOST_TYPED

MOST_OPTIONS = 6


def nearest_pair(tree: Hierarchy, merge: Merge, clusters: Ints, distances: Floats) -> Ask | None:
    """From the matrix on screen, unless its rounded numbers hide which is least."""
    pairs, shown = list(combinations(range(len(clusters)), 2)), written_distances(distances)
    nearest = sorted(pairs, key=distances.__getitem__)
    right = [(i, j) for i, j in nearest if shown[i][j] == shown[nearest[0][0]][nearest[0][1]]]
    tied = np.isclose(distances[right[-1]], merge.height, rtol=1e-11, atol=0)
    if not tied or len(right) >= min(len(pairs), MOST_OPTIONS):
        return None
    right.sort(key=lambda pair: set(clusters[list(pair)]) != set(merge.pair))
    names = {
        (i, j): f"{tree.name(clusters[i])} and {tree.name(clusters[j])}"
        for i, j in sorted(nearest[:MOST_OPTIONS])
    }
    return Ask(
        "Which two clusters merge next?", Pick(list(names.values()), [names[p] for p in right])
    )


def new_distance(
    tree: Hierarchy, merge: Merge, other: int, before: Floats, after: float
) -> Ask | None:
    """As in `matrix.update`."""
    if before.max() > MOST_TYPED:
        return None
    a, b, c = (count(size, "point") for size in (*merge.sizes, tree.size[other]))
    ac, bc = (num(distance, 4) for distance in before)
    return Ask(
        f"A ({a}) and B ({b}) merge at {num(merge.height, 4)}. They are {ac} and {bc} from C ({c}). "
        f"{tree.linkage.capitalize()} linkage: how far is A ∪ B from C?",
        Amount(after),
    )
