"""Logistic regression."""

from chalkstep.lessons.kit.lesson import Example, Lesson
from chalkstep.lessons.logistic_regression import descent, model, race, sweeps, threshold

THEORY = r"""
Each row gets a **score** $z = w \cdot x + b$, and the **sigmoid** turns it into a probability:
$p = 1 / (1 + e^{-z})$. The boundary, where $p = 0.5$, is the straight line $z = 0$.

The **loss** is the mean negative log-likelihood: $-\ln p$ for a row with $y = 1$, and $-\ln(1 - p)$ for
one with $y = 0$. Its **gradient** $g$ is the mean of $(p - y)\,x$, where the bias has $x = 1$.

**Gradient descent** repeats $w \leftarrow w - \text{rate} \times g$. Too small a rate crawls. Too large a
rate overshoots, so that the loss rises or swings and never settles: it **diverges**.

No formula gives the best weights, but descent is not the only way to them. **Newton's method** also uses
the curvature $H$, the mean of $p(1 - p)\,x x^\top$, and $w \leftarrow w - H^{-1} g$ arrives in a
handful of steps.

**If a line separates the classes**, larger weights always lower the loss, so they grow for ever. The
**L2 penalty** $\lVert w \rVert^2 / (2Cn)$ stops that. It adds $w / (Cn)$ to the gradient, and spares the bias.

**Polynomial features** such as $x_1^2$ and $x_1 x_2$ let the boundary bend, and let it overfit.

**The threshold is a choice.** A spam filter that acts only at 70% loses fewer real messages and lets more
spam through. **Precision** is the share of rows called positive that are; **recall** is the share of
positive rows found. The **ROC curve** plots recall against the false positive rate for every threshold.
"""

LESSON = Lesson(
    path="logistic-regression",
    title="Logistic regression",
    section="Lines and margins",
    order=40,
    summary="Walk downhill on the loss to a line of probabilities.",
    theory=THEORY,
    timelines=[
        descent.TIMELINE,
        race.RATES,
        race.NEWTON,
        threshold.TIMELINE,
        sweeps.PENALTY,
        sweeps.POLYNOMIAL,
    ],
    contenders=[model.CONTENDER],
    examples=[
        Example(
            "Hours studied",
            "The S-curve settles at z = 1.5046 × hours − 4.0777, so three hours give a 61% chance.",
            "data=hours-studied&solver=newton&step=last",
        ),
        Example(
            "Crawl, converge, diverge",
            "Rate 0.03 is still on its way at the limit, 1.5 arrives, and 3 swings for ever.",
            "timeline=rates&data=hours-studied&rate1=0.03&rate2=1.5&rate3=3&step=last",
        ),
        Example(
            "Descent is not the only way",
            "Newton's method is done in a handful of updates. Gradient descent needs over a hundred.",
            "timeline=newton&data=hours-studied&rate=1.5&step=6",
        ),
        Example(
            "Weights that grow for ever",
            "A line separates these rows, so every update lengthens the weights. Switch on L2 to stop it.",
            "data=maximal-margin&solver=newton&start=0,0,0&step=last",
        ),
        Example(
            "A spam filter at 70%",
            "Let B be spam. Acting at 70% rather than 50% raises precision, and lowers recall.",
            "timeline=threshold&data=two-blobs&noise=0.45&step=34",
        ),
        Example(
            "Bend until it overfits",
            "Degree 8 fits the training rows better than degree 3, and the test rows worse.",
            "timeline=polynomial&data=moons&n=100&noise=0.3&C=1000&step=last",
        ),
    ],
)
