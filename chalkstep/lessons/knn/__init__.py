"""k-nearest neighbours."""

from chalkstep.lessons.kit.lesson import Example, Lesson
from chalkstep.lessons.knn import categories, model, one_point, sweep

THEORY = r"""
To answer a **query**, measure its distance to every training row, sort, and take the $k$ nearest.
For a class they vote, and the most votes wins, even without a majority: 35, 15, 25 and 25 elects the
first. For a number, take their mean. With **distance weights**, each counts $1/d$ instead of 1.

| Distance | Formula | Neighbourhood |
|---|---|---|
| Euclidean | $\sqrt{\sum (a_j - b_j)^2}$ | a circle |
| Manhattan | $\sum \lvert a_j - b_j \rvert$ | a diamond |
| Minkowski | $(\sum \lvert a_j - b_j \rvert^p)^{1/p}$ | nearer a square as $p$ grows |
| Hamming | the share of features that differ | for categories |

**$k$ counts neighbours, not groups.** At $k = 1$ every class has a region, and each training row is
its own nearest neighbour, so training error flatters the model. At $k = n$ a plain vote gives the
commonest class everywhere. An odd $k$ prevents a tied vote only when there are two classes.

**Scale matters.** A feature in grams drowns one in millimetres, unless both are scaled first.

**There is no training**, beyond keeping the rows. All the cost comes with each query.
"""

LESSON = Lesson(
    path="knn",
    title="k-nearest neighbours",
    section="Neighbours",
    order=10,
    summary="Ask the most similar rows, and let them vote.",
    theory=THEORY,
    timelines=[sweep.TIMELINE, one_point.TIMELINE, categories.TIMELINE],
    contenders=[model.CONTENDER],
    cover="step=6",
    examples=[
        Example(
            "Slide k on the penguins",
            "Drag the slider. The islands of k = 1 melt away, and at the far end one species takes all.",
            "data=penguins&step=0",
        ),
        Example(
            "Scaling changes the answer",
            "Unscaled, a gram counts as much as a millimetre: bill length shrinks to nothing, and this "
            "short-billed bird is called a Gentoo. Under Data, set Scaling to Standardise: it is an Adelie.",
            "timeline=point&data=penguins&x=bill_length_mm&y=body_mass_g&scale=none"
            "&query=38,4900&step=last",
        ),
        Example(
            "Six rows by hand",
            "Check the six distances from the origin, then step. k = 3 gives the class named Red; try k = 1.",
            "timeline=point&data=six-neighbours&use=all&query=0,0,0&k=3",
        ),
        Example(
            "An odd k can still tie",
            "Three neighbours, three classes, one vote each.",
            "timeline=point&data=blobs&n=30&noise=0.1&test=0&k=3&query=0.1,-0.3&step=last",
        ),
        Example(
            "Predict a number",
            "At k = 1 the curve chases the noise. As k grows it smooths out, then flattens to the mean.",
            "data=wave&n=100&step=0",
        ),
    ],
)
