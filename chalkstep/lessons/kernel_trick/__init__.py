"""The kernel trick."""

from chalkstep.lessons.kernel_trick import bumps, lift, two_points
from chalkstep.lessons.kit.lesson import Example, Lesson

THEORY = r"""
No line parts one ring from another. But a **map** $\varphi$ can give each row more features, and a flat cut
among those is a curve among the first. **The map must suit the data.** The height $x_1^2 + x_2^2$ lifts the
outer ring clear of the inner one. The height $x_1^2 x_2^2$ does not: both rings touch the floor at the axes.

A support vector machine only ever needs **dot products** of rows. A **kernel** gives the dot product of two
images without making them: $K(x, z) = \varphi(x) \cdot \varphi(z)$. That is the trick.

| Kernel | $K(x, z)$ | Its map, from two features |
|---|---|---|
| Linear | $x \cdot z$ | the same two |
| Polynomial | $(x \cdot z + 1)^d$ | for $d = 2$: $1, \sqrt2 x_1, \sqrt2 x_2, x_1^2, \sqrt2 x_1 x_2, x_2^2$ |
| RBF | $\exp(-\gamma \lVert x - z \rVert^2)$ | endless: a term for every $x_1^i x_2^j$ |

The machine's score is $f(x) = b + \sum \alpha_i y_i K(x_i, x)$. With the RBF kernel, each support vector adds
a round **bump** of height $\alpha_i y_i$, and a larger $\gamma$ makes the bumps narrower.
"""

LESSON = Lesson(
    path="kernel-trick",
    title="The kernel trick",
    section="Lines and margins",
    order=60,
    summary="Lift the points until a flat cut parts them.",
    theory=THEORY,
    timelines=[lift.TIMELINE, two_points.TIMELINE, bumps.TIMELINE],
    cover="step=3",
    examples=[
        Example(
            "Lift the rings",
            "The outer ring rises clear of the inner one. Turn the view to see the plane edge on.",
            "data=circles&map=radius&step=2",
        ),
        Example(
            "Not any third feature will do",
            "With x₁² × x₂², both rings touch the floor at the axes, and no plane separates them.",
            "data=circles&map=product&step=2",
        ),
        Example(
            "A kernel by hand",
            "For (1, 2) and (2, 1), six products add up to 25, and so does (4 + 1)².",
            "timeline=pair&data=circles&kernel=poly&degree=2&pair=1,2;2,1&step=0",
        ),
        Example(
            "An endless map",
            "Raise the number of terms, and the table's sum closes in on the RBF kernel's 0.7788.",
            "timeline=pair&data=circles&kernel=rbf&gamma=0.5&terms=2&pair=1,1;1.5,0.5&step=last",
        ),
        Example(
            "Bump by bump",
            "Each support vector pushes the surface its own way, until the boundary rings the middle.",
            "timeline=bumps&data=circles&gamma=1&step=1",
        ),
    ],
)
