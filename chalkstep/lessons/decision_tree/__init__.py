"""Decision trees: ID3, C4.5 and CART."""

from chalkstep.lessons.decision_tree import build, depth, grow, model, prune, resample, trace
from chalkstep.lessons.kit.lesson import Example, Lesson

THEORY = r"""
A tree is grown **greedily**. Look at a node; score each feature's best test; split on the winner;
repeat in each branch. A leaf predicts its commonest class or, for a number, its mean, and then
variance stands in for impurity. A node **stops** when it is pure, too small or too deep, has no
feature left, or has no split that gains enough and leaves enough rows in each branch.

| | ID3 | C4.5 | CART |
|---|---|---|---|
| Score | information gain | gain ratio, given at least average gain | Gini or entropy |
| Categories | a branch each | a branch each | two subsets |
| Numbers | midpoints | most gain, less $\log_2(\text{cuts}) / \text{rows}$ | midpoints |
| Missing values | commonest category, or better side | down every branch, by weight | better side |
| Pruning | none of its own | estimated errors | cost-complexity |

**C4.5 is more than another formula.** Here it runs as Weka's J48 does. Two branches must have two
rows each, and a cut is named by the largest training value not above its midpoint. Gain ratio
alone favours *uneven* splits, whose split information is small, and it does not cure an ID column.

**No split raises weighted entropy**, so gain is never negative. It can be zero and still be
needed: on XOR the first split gains nothing and the second everything.

**Pruning.** CART judges a tree by $R + \alpha \cdot \text{leaves}$, where $R$ sums each leaf's
impurity times its share of the rows, and cuts the split with the lowest break-even $\alpha$. C4.5
takes a leaf with $e$ errors in $n$ rows to make $n \cdot U$, the top of a confidence interval. With
$e = 0$, $U = 1 - c^{1/n}$ for confidence $c$. Otherwise, with $f = (e + \tfrac12)/n$ and $z$ the
normal score of $1 - c$ (0.674 for 0.25),

$$U = \frac{f + z^2/2n + z\sqrt{f(1 - f)/n + z^2/4n^2}}{1 + z^2/n}$$

**Limits.** A deep tree learns the noise (Depth). A slightly different sample gives a different
tree (Resample). Curves and diagonals become staircases. The best split now need not give the best
tree (Build). A dominant class takes the doubtful leaves, unless the classes are weighted
(Class weights, under More).
"""

LESSON = Lesson(
    path="decision-tree",
    title="Decision trees",
    section="Trees",
    order=30,
    summary="Ask the most telling question, and repeat in each branch.",
    theory=THEORY,
    timelines=[view.TIMELINE for view in (grow, trace, depth, prune, resample, build)],
    contenders=model.CONTENDERS,
    cover="step=last",
    examples=[
        Example(
            "Play tennis by hand",
            "Work out the four gains, then step. Outlook wins with 0.247, and the tree ends with five leaves.",
            "data=play-tennis&method=id3&step=0",
        ),
        Example(
            "C4.5 is not just gain ratio",
            "Gain ratio likes uneven splits: temperature ≤ 84 cuts off one day and scores 0.305. "
            "Switch to C4.5, and outlook wins.",
            "data=weather&method=ratio&step=1",
        ),
        Example(
            "An ID column fools gain ratio",
            "The ID predicts nothing about a new day, yet it scores 0.247 against Outlook's 0.156.",
            "data=play-tennis&method=ratio&ids=on&step=1",
        ),
        Example(
            "CART meets a tie",
            "Marital status and income both reach 0.300. Open the income row for its nine thresholds.",
            "data=loan-default&method=cart&step=1",
        ),
        Example(
            "Stopping early fails on XOR",
            "Both first splits gain exactly 0, so the tree gives up and gets half wrong. "
            "Under More, set Least gain to 0, and it gets all four right.",
            "data=xor-table&method=cart&min_gain=0.01&step=1",
        ),
        Example(
            "A staircase for a curve",
            "Each level can double the stairs. Training error keeps falling after test error has stopped.",
            "timeline=depth&data=wave&step=2",
        ),
    ],
)
