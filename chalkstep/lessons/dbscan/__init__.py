"""DBSCAN."""

from chalkstep.lessons.dbscan import model, sweeps, visits
from chalkstep.lessons.kit.lesson import Example, Lesson

THEORY = r"""
DBSCAN calls a crowded region a cluster, whatever its shape, and needs no number of clusters. A point's
**neighbours** are the points within **eps** of it, itself included, and any exactly eps away.

- A **core** point has at least **minPts** neighbours.
- A **border** point has fewer, but is the neighbour of a core point.
- Any other point is **noise**.

1. **Visit** the first row not yet reached, and count its neighbours. With too few it is noise, for now.
2. A core point **starts a cluster**. Its neighbours join, and wait in a **queue** to be visited.
3. Each core point in the queue brings in its own neighbours. A border point brings in none, so a
   cluster spreads only through core points. Noise that the cluster reaches becomes border.
4. When the queue is empty, the cluster is complete. Go back to 1.

A border point within reach of two clusters joins **the first to reach it**, so the order of the rows
can matter. A variant gives it to its nearest core point instead.

**Choosing eps.** A point's **$k$-distance**, with $k$ = minPts, is the least eps that makes it core. Sort
these, and try an eps near the bend in the curve. Small changes can join or break clusters.

**Where it fails.** One eps serves every cluster. Where densities differ, an eps that holds a loose
cluster together can run tight ones into each other.
"""

LESSON = Lesson(
    path="dbscan",
    title="DBSCAN",
    section="Clustering",
    order=130,
    summary="Let clusters spread from crowded points, and leave the rest as noise.",
    theory=THEORY,
    timelines=[visits.TIMELINE, sweeps.EPS, sweeps.MIN_PTS],
    contenders=[model.CONTENDER],
    examples=[
        Example(
            "Four points by hand",
            "Only x = 1 is core. x = 0 is noise at first, then turns into border; x = 10 stays noise.",
            "data=three-and-one&eps=1&minpts=3",
        ),
        Example(
            "A disputed border point",
            "Row 5 is nearer to cluster 2, but cluster 1 reaches it first. Then try the other rule.",
            "data=disputed-border&scale=none&eps=1&minpts=4&step=last",
        ),
        Example(
            "Any shape",
            "Each cluster creeps along its own arm, from one core point to the next.",
            "data=spirals&n=600&noise=0.08&eps=0.3",
        ),
        Example(
            "A sensitive eps",
            "Drag the slider: the moons go from crumbs, to two clusters, to one.",
            "timeline=eps&data=moons&noise=0.1",
        ),
        Example(
            "Uneven density",
            "No eps works: before the loose cluster is whole, clusters have run into each other.",
            "timeline=eps&data=uneven&noise=0.5&step=5",
        ),
    ],
    cover="step=last",
)
