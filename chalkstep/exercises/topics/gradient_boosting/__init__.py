"""Exercises on gradient boosting."""

from chalkstep.exercises.kinds import Challenge, Claim, Kind, Score, Topic
from chalkstep.exercises.topics.gradient_boosting.questions import (
    PAGE,
    add_up_the_trees,
    newton_leaf,
    three_classes,
    two_rounds,
)
from chalkstep.figures.text import num
from chalkstep.lessons.gradient_boosting.model import fitted
from chalkstep.lessons.kit.setup import Setup


def _test_error(setup: Setup) -> Score:
    assert setup.data
    values = setup.link.values
    error = fitted(setup.data, values, values["rounds"]).losses["test"][-1]
    return Score(bool(error < 0.32), f"The mean squared error on test rows is {num(error)}.")


CLAIMS = [
    Claim(
        "gini",
        "When the label is a class, gradient boosting chooses its splits by Gini impurity or entropy.",
        False,
        "Its trees predict residuals, which are numbers, so they are regression trees. Here the "
        "label is yes or no, and the root's splits are judged by variance.",
        f"{PAGE}?timeline=tree&data=loan-default&use=all&step=0",
    ),
    Claim(
        "small-and-slow",
        "With stumps and a low learning rate, boosting can run for any number of rounds and never overfit.",
        False,
        "They only put it off. With stumps at a rate of 0.05, the test loss here turns upwards while "
        "the training loss goes on falling.",
        f"{PAGE}?timeline=loss&data=two-blobs&n=100&noise=0.6&depth=1&rate=0.05&most=1000&step=last",
    ),
    Claim(
        "stretch",
        "Replacing a positive feature by its fourth power leaves every training row in the same leaves.",
        True,
        "A split depends only on the order of the values. Here the thresholds move, and no row does.",
        f"{PAGE}?timeline=stretch&data=moons&step=4",
    ),
    Claim(
        "tree-a-class",
        "With three classes, 40 rounds of gradient boosting grow 120 trees.",
        True,
        "Each class has its own score and its own residuals, so each round grows a tree for each. "
        "Change the class to follow, and see the other two.",
        f"{PAGE}?data=penguins&step=2",
    ),
    Claim(
        "beyond-residuals",
        "A boosted classifier's leaf can be larger than every residual in it.",
        True,
        "A Newton step divides by Σp(1 − p), not by the number of rows. Here every residual is "
        "±0.5, and one leaf is 2.",
        f"{PAGE}?data=hours-studied&depth=1&step=2",
    ),
    Claim(
        "lower-rate",
        "For a given number of rounds, a lower learning rate gives a lower test error.",
        False,
        "A lower rate needs more rounds. After 40 at a rate of 0.01, the model is still far from the "
        "wave: slide to 0.1, and the test error falls by more than half.",
        f"{PAGE}?timeline=rate&data=wave&rounds=40&step=0",
    ),
]

TOPIC = Topic(
    PAGE,
    [
        Kind("add-up", "Add up the trees", add_up_the_trees),
        Kind("newton", "One round of a classifier", newton_leaf),
        Kind("three-classes", "Three classes", three_classes),
        Kind("two-rounds", "Two rounds by hand", two_rounds, whole_run=True),
    ],
    CLAIMS,
    [
        Challenge(
            "five-rounds",
            "Only five rounds",
            "With five rounds, bring the mean squared error on the wave's test rows below 0.32.",
            f"{PAGE}?data=wave&rounds=5&rate=0.1&depth=1&step=last",
            ["rate", "depth"],
            _test_error,
            "Five small steps do not get far, but deep trees at the full rate fit the noise.",
        )
    ],
)
