"""Models side by side."""

from chalkstep.lessons.compare import boosting, centres, classifiers, clusterers, trees
from chalkstep.lessons.kit.lesson import Example, Lesson

THEORY = r"""
**Classifiers** are compared on the same rows and the same folds, so that a difference comes from the
models and not from the deal. Look at the folds as well as the mean: a small lead that holds on only
some of them may be luck. A **confusion matrix** counts the held-out answers, with a row for each true
class and a column for each answer. No model is best on all data, and they differ most where there
are few rows to guide them.

**Clusterers** have no labels to be marked against. The **silhouette** scores a clustering by its own
shape, and favours round, well-separated clusters, so a higher one is not always the one you want. The
**adjusted Rand index** compares two clusterings by the pairs of points that they put together. If
the first has $a$ such pairs and the second $b$, out of $N$ pairs in all, then $ab/N$ would be shared
by chance, and $(a + b)/2$ at most. It is 1 for the same grouping, and near 0 for unrelated ones.

**In lockstep**, two runs take their steps together on the same rows.

| Runs | They part at the first step with | Why they can |
|---|---|---|
| ID3, C4.5, CART | another split, or a leaf | gain, gain ratio or Gini; many branches or two; pruning |
| k-means, GMM | a point in another cluster | a mixture learns each cluster's shape and weight |
| Boosting, XGBoost | another split or leaf value | XGBoost has penalties, and splits by curvature too |
| Two seeds | a point grouped differently | each run finds a local optimum near its start |
"""

LESSON = Lesson(
    path="compare",
    title="Compare",
    section="Judging models",
    order=160,
    summary="Put models side by side, and see where they part.",
    theory=THEORY,
    timelines=[
        classifiers.TIMELINE,
        clusterers.TIMELINE,
        trees.TIMELINE,
        centres.MIXTURE,
        boosting.TIMELINE,
        centres.SEEDS,
    ],
    cover="m1=cart&m2=knn&m3=none&step=last",
    examples=[
        Example(
            "Six models on the circles",
            "A straight line is no better than guessing. The other five get nearly every row right, "
            "with very different shapes.",
            "data=circles&m1=knn&m2=cart&m3=logistic&m4=svm-rbf&m5=random-forest&m6=xgboost&step=last",
        ),
        Example(
            "A better silhouette, a worse answer",
            "DBSCAN finds the two moons. k-means cuts across them, yet has the higher silhouette.",
            "timeline=clusterers&data=moons&noise=0.06&c1=kmeans&c1-kmeans-k=2&c2=dbscan&c3=none&step=0",
        ),
        Example(
            "Three branches or two",
            "Both trees ask about Outlook first. ID3 gives each value a branch, and CART makes two groups.",
            "timeline=trees&data=play-tennis&left=id3&right=cart&step=1",
        ),
        Example(
            "Circles that learn their size",
            "With spherical covariances, each point's likeliest component starts as its nearest "
            "centre. They part once each circle has its own size and weight.",
            "timeline=mixture&data=uneven&covariance=spherical&step=0",
        ),
        Example(
            "XGBoost without its penalty",
            "With squared error and λ = 0, XGBoost is gradient boosting, and they never part. Raise λ.",
            "timeline=boosting&data=wave&lambda=0&step=last",
        ),
        Example(
            "An unlucky seed",
            "The same algorithm on the same points. One start finds the three blobs, and the other never does.",
            "timeline=seeds&data=blobs&noise=0.1&start=0&other=1&step=last",
        ),
    ],
)
