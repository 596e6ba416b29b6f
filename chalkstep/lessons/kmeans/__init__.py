"""k-means."""

from chalkstep.lessons.kit.lesson import Example, Lesson
from chalkstep.lessons.kmeans import choose_k, index, rounds

THEORY = r"""
k-means looks for $k$ centres that make the **within-cluster sum of squares** small:
$\sum_i \lVert x_i - c(x_i) \rVert^2$, where $c(x_i)$ is the centre of point $i$'s cluster. It uses no labels.

1. **Start** with $k$ centres: random points, your own, or **k-means++**, which draws each new centre
   with a chance proportional to its squared distance from the nearest centre so far.
2. **Assign** each point to its nearest centre.
3. **Move** each centre to the mean of its points. One with no points restarts at the worst-served point.
4. Repeat until no point changes cluster.

Neither step can raise the sum, and there are only so many ways to group the points, so it **always
stops**. It may stop at a poor answer, a **local optimum**, which is why it is often run from several starts.

**Choosing $k$.** The best sum always falls as $k$ grows, so look for the **elbow**, where it stops falling
fast, or for the highest mean **silhouette**.

**Where it fails.** Borders are straight and lie halfway between centres, so stretched, uneven and
ring-shaped clusters get cut up.

**As an index.** To find a point's nearest neighbour quickly, search only the nearest cluster or two.
"""

LESSON = Lesson(
    path="kmeans",
    title="k-means",
    section="Clustering",
    order=110,
    summary="Assign points and move centres until nothing changes.",
    theory=THEORY,
    timelines=[rounds.TIMELINE, choose_k.TIMELINE, index.TIMELINE],
    contenders=[rounds.CONTENDER],
    examples=[
        Example(
            "Six points by hand",
            "Work out each table before you step to it. The sum of squares ends at 5.333.",
            "data=six-to-cluster&init=placed&centres=2.667,3;3,1.667",
        ),
        Example(
            "A poor start",
            "It stops with two centres in one blob and one between the others. Drag a centre to free it.",
            "data=blobs&noise=0.1&init=placed&centres=-1.6,-0.5;-1.4,-1.1;0.8,0.2&step=last",
        ),
        Example(
            "Stretched clusters",
            "Your eye sees three strips. k-means prefers round clusters, and cuts across them.",
            "data=stretched&step=last",
        ),
        Example(
            "Uneven clusters",
            "Splitting the big cluster lowers the sum more than parting the two small ones would.",
            "data=uneven&start=1&step=last",
        ),
        Example(
            "Rings",
            "Both rings have the same middle, and a straight border cannot part them.",
            "data=circles&k=2&step=last",
        ),
        Example(
            "A search index",
            "Few distances find the neighbour. Drag the query to a border, and the search can miss.",
            "timeline=index&data=uniform&step=last",
        ),
    ],
)
