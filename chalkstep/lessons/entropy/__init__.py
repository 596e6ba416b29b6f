"""Entropy and the other measures of how mixed a node is."""

from chalkstep.lessons.entropy import node, split, threshold
from chalkstep.lessons.kit.lesson import Example, Lesson

THEORY = r"""
A class with share $p$ brings a **surprise** of $\log_2(1/p)$ bits. **Entropy** is the surprise to
expect: 1 bit for a fair coin, 0 for a rigged one, 0.88129 for seven to three.

| Measure | Formula | Greatest, with $K$ equal classes |
|---|---|---|
| Entropy | $-\sum p \log_2 p$ | $\log_2 K$, which passes 1 from three classes on |
| Gini | $\sum p(1 - p) = 1 - \sum p^2$ | $1 - 1/K$ |
| Error rate | $1 - \max p$ | $1 - 1/K$ |

**Gini is not the error rate.** It is the chance of being wrong when guessing at random in the
node's own proportions. The error rate is for always guessing the commonest class.

A split's children are **weighted by size**, not simply averaged. With $n_b$ of the $n$ rows in
branch $b$:

$$\text{gain} = I(\text{parent}) - \sum_b \frac{n_b}{n} I(b)$$

With entropy for $I$, this is the **information gain**. It is never negative. **Split information**
is the entropy of the branch sizes, and **gain ratio** is gain divided by it. That holds back splits
with many branches, and favours uneven ones.
"""

LESSON = Lesson(
    path="entropy",
    title="Entropy and impurity",
    section="Trees",
    order=20,
    summary="Measure how mixed a group is, and how much a split helps.",
    theory=THEORY,
    timelines=[node.TIMELINE, split.TIMELINE, threshold.TIMELINE],
    cover="step=7",
    examples=[
        Example(
            "Gini is not the error rate",
            "Seven to three: Gini is 0.420 and the error rate 0.300. Slide to a fair coin, then a rigged one.",
            "pair=10&step=7",
        ),
        Example(
            "Entropy can pass 1",
            "Three equal classes give 1.585 bits. Add five rows of D, and it is 2.",
            "pair=10&c=5&step=5",
        ),
        Example(
            "Weigh, do not average",
            "One pure row would halve a plain average, to 0.499. Weighted by size, it is 0.948.",
            "timeline=split&branches=1,0;9,10&step=3",
        ),
        Example(
            "Loan default by hand",
            "Check the weighted Gini at all nine midpoints. 97.5 is the lowest, at 0.300.",
            "timeline=threshold&data=loan-default&measure=gini&step=0",
        ),
        Example(
            "Gain is never negative",
            "These labels are pure noise, yet no threshold raises the weighted entropy.",
            "timeline=threshold&data=uniform&n=60&step=0",
        ),
    ],
)
