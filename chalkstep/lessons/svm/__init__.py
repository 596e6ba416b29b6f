"""Support vector machines."""

from chalkstep.lessons.kit.lesson import Example, Lesson
from chalkstep.lessons.svm import margin, model, solver, sweeps, your_line

THEORY = r"""
A **hyperplane** $f(x) = w \cdot x + b = 0$ is a line in two dimensions. Give the classes $y = -1$ and
$y = +1$. The **maximal margin** minimises $\frac{1}{2}\lVert w \rVert^2$ while every row keeps
$y\,f(x) \ge 1$. The margin then reaches $1 / \lVert w \rVert$ to each side.

That **hard margin** exists only if a line separates the classes. A **soft margin** lets a row fall short by
its **slack** $\xi = \max(0, 1 - y\,f(x))$, and minimises $\frac{1}{2}\lVert w \rVert^2 + C \sum \xi$.
**$C$ is a penalty**: a larger $C$ tolerates less slack. Some books use the same letter for a budget of
slack, which runs the other way.

The **dual** gives each row a multiplier $\alpha$ from $0$ to $C$, with $\sum \alpha y = 0$, and maximises
$\sum_i \alpha_i - \frac{1}{2} \sum_i \sum_j \alpha_i \alpha_j y_i y_j K(x_i, x_j)$.
Then $f(x) = \sum \alpha_i y_i K(x_i, x) + b$, so only the rows with $\alpha > 0$ matter. They are the
**support vectors**, and there are at least two.

| Row | $\alpha$ |
|---|---|
| Outside the margin | $0$ |
| On its edge | from $0$ to $C$ |
| Inside, or on the wrong side | $C$ |

**SMO** solves the dual two rows at a time, the fewest that can keep $\sum \alpha y = 0$. The dual never falls,
and is never above the first objective, the **primal**. The **duality gap** between them closes at the answer.

The **kernel** $K$ is $x \cdot z$ for a line. $(x \cdot z + 1)^d$ and the RBF kernel
$\exp(-\gamma \lVert x - z \rVert^2)$ bend it, as the next page explains.
"""

LESSON = Lesson(
    path="svm",
    title="Support vector machines",
    section="Lines and margins",
    order=50,
    summary="Find the widest street between two classes.",
    theory=THEORY,
    timelines=[margin.TIMELINE, your_line.TIMELINE, solver.TIMELINE, *sweeps.TIMELINES],
    cover="step=last",
    contenders=[model.CONTENDER],
    examples=[
        Example(
            "More than two support vectors",
            "Rows 2, 3, 5 and 6 all lie on the margin, 0.3536 from the line. Two alone cannot hold it.",
            "data=maximal-margin&margin=hard&step=last",
        ),
        Example(
            "Only support vectors matter",
            "Row 4 has been dragged down from (1, 4), and nothing changed. Now drag row 2.",
            "data=maximal-margin&margin=hard&moved=3,1,3&step=last",
        ),
        Example(
            "No hard margin",
            "The two blobs overlap, so no line keeps every row on its own side.",
            "data=two-blobs&margin=hard",
        ),
        Example(
            "SMO by hand",
            "Work out each step t from the table. The primal and the dual meet at 4.",
            "timeline=smo&data=maximal-margin&C=10&step=1",
        ),
        Example(
            "A larger C allows less",
            "Slide to the right: the margin narrows, and fewer rows violate it.",
            "timeline=C&data=two-blobs&step=2",
        ),
        Example(
            "Too large a γ",
            "The boundary shrinks to islands round the rows. Training error is 0, and test error rises.",
            "timeline=gamma&data=moons&noise=0.3&C=10&step=last",
        ),
    ],
)
