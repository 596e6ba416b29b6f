"""Agglomerative clustering."""

from chalkstep.lessons.agglomerative import cuts, merges, tree
from chalkstep.lessons.kit.lesson import Example, Lesson

THEORY = r"""
Start with every point as a cluster of its own, and keep merging the nearest two. After $n - 1$ merges
one cluster is left. The **linkage** says how far apart two clusters are. When $A$ and $B$ (of sizes $a$
and $b$) merge, their distance to any other cluster $C$ follows from the **distance matrix** alone:

| Linkage | Distance between clusters | From $A \cup B$ to $C$ |
|---|---|---|
| **Single** | Their nearest two points | $\min(d_{AC}, d_{BC})$ |
| **Complete** | Their farthest two points | $\max(d_{AC}, d_{BC})$ |
| **Average** | The mean over all pairs | $(a\,d_{AC} + b\,d_{BC}) / (a + b)$ |
| **Ward** | $\sqrt{2 \times \text{the rise in the sum of squares}}$ | See below |

For Ward, where $C$ has $c$ points, it is
$\sqrt{((a + c)\,d_{AC}^2 + (b + c)\,d_{BC}^2 - c\,d_{AB}^2) / (a + b + c)}$.

The **dendrogram** draws each merge at the **height** of its distance. **Cut** it at a height, or undo the
last $k - 1$ merges, to get clusters with no refitting. A long gap between merges suggests where to cut.

**Chaining.** Single linkage needs only one close pair, so it follows any shape, but a thin trail of
points joins groups that are otherwise far apart. The other three prefer compact clusters.

**Cost.** The matrix holds $n(n - 1)/2$ distances; the dendrogram holds only $n - 1$ merges. Searching the
whole matrix before each merge takes time in proportion to $n^3$. Following each cluster to its nearest
neighbour, as this page does, finds the same merges in $n^2$.
"""

_BRIDGE = "-0.8,-0.5;-0.6,-0.4;-0.4,-0.25;-0.2,-0.1;0,0;0.2,0.1;0.4,0.25;0.6,0.4;0.8,0.5"

LESSON = Lesson(
    path="agglomerative",
    title="Agglomerative clustering",
    section="Clustering",
    order=140,
    summary="Merge the nearest two clusters until one is left, then cut the tree.",
    theory=THEORY,
    timelines=[merges.TIMELINE, cuts.BY_K, cuts.BY_HEIGHT],
    contenders=[tree.CONTENDER],
    examples=[
        Example(
            "Six points by hand",
            "Find each smallest distance first. The heights are 0.110, 0.139, 0.148, 0.151 and 0.222.",
            "data=six-points&linkage=single",
        ),
        Example(
            "Three blobs grow",
            "Small clusters form all over. The last two merges are far higher than the rest.",
            "data=blobs&n=100&linkage=ward",
        ),
        Example(
            "Chaining",
            "A trail of points chains both blobs into one cluster. Any other linkage parts them.",
            f"timeline=k&data=two-blobs&n=100&noise=0.05&extra={_BRIDGE}&linkage=single&step=1",
        ),
        Example(
            "Rings",
            "Here chaining helps: single linkage follows each ring. The other three cut across them.",
            "timeline=k&data=circles&noise=0.1&linkage=single&step=1",
        ),
        Example(
            "What it costs",
            "1,000 points need 499,500 distances in the matrix, but only 999 merges in the dendrogram.",
            "data=blobs&n=1000&linkage=ward&step=last",
        ),
    ],
    cover="timeline=k&step=2",
)
