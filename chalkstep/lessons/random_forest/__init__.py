"""Random forests."""

from chalkstep.lessons.kit.lesson import Example, Lesson
from chalkstep.lessons.random_forest import importance, inside, model, planting, variety, votes

THEORY = r"""
A deep tree fits its rows closely, and changes a great deal when they do. A forest grows $m$ such trees,
makes them differ on purpose, and averages them: a **vote** for a class, or a **mean** for a number. More
than two classes need no change.

1. Each tree draws a **bootstrap sample**: rows taken at random, with replacement. With $n$ draws from
   $n$ rows it misses $(1 - 1/n)^n \approx 37\%$ of them.
2. Each **split** is offered only a few features, drawn afresh: by default $\sqrt d$ of the $d$ for a
   class, and all of them for a number.

Drawing the features once for a whole **tree** is not the same. Such a tree can never combine a feature
that it has with one that it lacks, so with one feature each, a forest cannot learn XOR.

The rows that a tree missed are **out of bag**. Judging each row by the trees that never saw it gives an
estimate of test error for free. It is too gloomy while trees are few, since only about a third judge each row.

If each tree's answer has variance $\sigma^2$ and any two have **correlation** $\rho$, their mean has variance

$$\rho\,\sigma^2 + \frac{1 - \rho}{m}\,\sigma^2 .$$

More trees remove only the second term. Offering fewer features lowers $\rho$, but weakens each tree.

A feature's **importance** is its share of the impurity that a tree's splits remove, averaged over the trees.
"""

LESSON = Lesson(
    path="random-forest",
    title="Random forests",
    section="Ensembles",
    order=80,
    summary="Grow many different trees, and let them vote.",
    theory=THEORY,
    timelines=[
        planting.TIMELINE,
        inside.TIMELINE,
        votes.TIMELINE,
        variety.TIMELINE,
        importance.TIMELINE,
    ],
    contenders=[model.CONTENDER],
    cover="step=last",
    examples=[
        Example(
            "Steps become a curve",
            "Play it. Each tree is a jagged staircase, and their mean errs less than the first one did.",
            "data=wave&leaf=8&step=1",
        ),
        Example(
            "Per tree is not per split",
            "With one feature for each split, the forest learns XOR. With one for each tree, it is guessing.",
            "timeline=variety&data=xor&noise=0.1&step=0",
        ),
        Example(
            "A close vote",
            "Where the moons meet, the trees disagree. Drag the star into a moon, and nearly all agree.",
            "timeline=votes&data=moons&noise=0.3&query=0.6,-0.2&step=last",
        ),
        Example(
            "A bootstrap by hand",
            "14 draws from 14 days. Count the hollow ones, then open the tree and check its counts.",
            "data=weather&use=all&step=0",
        ),
        Example(
            "Which measurements matter?",
            "Single trees disagree widely about the wines, but their mean settles down.",
            "timeline=importance&data=wine&step=0",
        ),
    ],
)
