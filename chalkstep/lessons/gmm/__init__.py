"""Gaussian mixtures."""

from chalkstep.lessons.gmm import choose, limit, model, rounds
from chalkstep.lessons.kit.lesson import Example, Lesson

THEORY = r"""
A mixture says that each point came from one of $k$ Gaussians, each with a **weight** $\pi$, a **mean**
$\mu$ and a **covariance** $\Sigma$: $p(x) = \sum_j \pi_j N(x \mid \mu_j, \Sigma_j)$. That is a
**density**, not a probability: the area under it is 1, but its height can be more. In one feature,
$N = e^{-(x - \mu)^2 / 2\sigma^2} / \sqrt{2\pi\sigma^2}$; in $d$ features,
$N = e^{-\frac12 (x - \mu)^\top \Sigma^{-1} (x - \mu)} / \sqrt{(2\pi)^d \lvert\Sigma\rvert}$
(in these two, $\pi$ is 3.14…).

1. **E step.** Share each point among the components: its **responsibilities** are $r_j = \pi_j N_j(x) / p(x)$.
   Membership is soft. The work is done in logarithms, as a far point's densities are too small to hold.
2. **M step.** Refit each component to the points, weighted by $r$: $\pi = \sum r / n$,
   $\mu = \sum r x / \sum r$ and $\Sigma = \sum r (x - \mu)(x - \mu)^\top / \sum r$.
3. Repeat until the **log-likelihood**, the mean of $\ln p(x)$, changes by less than a **tolerance**.

These steps never lower the log-likelihood, but they may end at a local optimum.

**Covariance types.** Each component is drawn as ellipses 1 and 2 standard deviations ($\sigma$) from
its mean. Full allows any ellipse, tied shares one, diagonal allows no tilt, and spherical
allows only circles. With equal weights and equal circles that shrink to nothing, EM is **k-means**.

**Outliers and collapse.** Every point must be explained, so one far point stretches a component. A
component left with a single point shrinks onto it, and the likelihood has no limit. A small **floor**
added to every variance stops that; one as large as the variances can make the log-likelihood dip.

**Choosing $k$.** More parameters can always fit as well or better, so **BIC** charges for each:
$-2 \sum \ln p(x) + \text{parameters} \times \ln n$. Lower is better, but a collapsed component can
win it falsely.
"""

_BLOBS = "data=blobs&noise=0.1&init=placed&centres=-1.5,-0.8;0,1.1;1.5,-0.6"

LESSON = Lesson(
    path="gmm",
    title="Gaussian mixtures",
    section="Clustering",
    order=120,
    summary="Share each point among ellipses, and refit them until they settle.",
    theory=THEORY,
    timelines=[rounds.TIMELINE, rounds.ONE_FEATURE, choose.TYPES, choose.SWEEP, limit.TIMELINE],
    contenders=[model.CONTENDER],
    examples=[
        Example(
            "Four points by hand",
            "Work out each table before you step to it. The means end at 1.5 and 5.5.",
            "timeline=curves&data=two-pairs&init=placed&centres=1;4&point=2",
        ),
        Example(
            "A density above 1",
            "The narrow component's curve rises past 1. Only the area under p(x) must be 1.",
            "timeline=curves&data=iris&x=petal width (cm)&init=kmeans&point=0.2&step=last",
        ),
        Example(
            "An outlier",
            "One far point, in 101, stretches a whole component towards itself.",
            f"{_BLOBS}&n=100&extra=6,3&point=6,3&step=last",
        ),
        Example(
            "A collapse",
            "Component 4 shrinks onto one point, until the floor holds it. Under More, try a floor of 0.",
            f"{_BLOBS};3,2&n=100&extra=3.5,2.5&point=3.5,2.5",
        ),
        Example(
            "Stretched clusters",
            "Full and tied ellipses find the three strips. Those that cannot tilt do not.",
            "timeline=types&data=stretched",
        ),
        Example(
            "Against k-means",
            "k-means gives the big cluster's edge to the small ones. Step on, and the mixture becomes k-means.",
            "timeline=kmeans&data=uneven",
        ),
    ],
    cover="step=last",
)
