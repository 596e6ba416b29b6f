"""Exercises on random forests."""

from chalkstep.exercises.kinds import Challenge, Claim, Kind, Score, Topic
from chalkstep.exercises.topics.random_forest.questions import (
    PAGE,
    bootstrap,
    importance,
    out_of_bag,
    vote,
)
from chalkstep.figures.text import fixed, percent
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.random_forest.model import grown


def _unlike(setup: Setup) -> Score:
    data = setup.data
    assert data
    forest, _ = grown(data, setup.link.values)
    X, y = data.table.iloc[data.test], data.y[data.test]
    rho, error = forest.tree_correlation(X, y), forest.staged_errors(X, y)[-1]
    says = f"ρ is {fixed(rho)}, and the forest's test error is {percent(error)}."
    return Score(bool(rho < 0.25 and error < 0.09), says)


CLAIMS = [
    Claim(
        "per-tree",
        "Drawing features once for each tree gives as good a forest as drawing them for each split.",
        False,
        "A tree that draws once can never combine its feature with another. With one feature on "
        "offer, the left forest learns XOR and the right one is guessing.",
        f"{PAGE}?timeline=variety&data=xor&noise=0.1&step=0",
    ),
    Claim(
        "all-variance",
        "Adding trees can bring a forest's variance as close to zero as you like.",
        False,
        "More trees remove only (1 − ρ)/m. With 300 trees here, the share left is hardly below what "
        "50 leave, because the correlation ρ stays.",
        f"{PAGE}?timeline=variety&data=moons&noise=0.3&trees=300&step=0",
    ),
    Claim(
        "sees-all",
        "A tree that draws as many rows as the table has will learn from nearly all of them.",
        False,
        "It draws with replacement, so it misses about 37% of them: the hollow points here.",
        f"{PAGE}?data=moons&step=0",
    ),
    Claim(
        "weaker-trees",
        "Offering each split fewer features can make the trees worse without making the forest worse.",
        True,
        "The trees also become less alike. Slide from 1 feature to all 13: a tree's test error "
        "halves, ρ rises, and the forest is no better.",
        f"{PAGE}?timeline=variety&data=wine&use=all&step=0",
    ),
    Claim(
        "free-estimate",
        "A forest needs only its training rows to estimate its error on new ones.",
        True,
        "Each row is judged by the trees that never drew it. Here the out-of-bag curve settles "
        "within two percentage points of the test curve.",
        f"{PAGE}?data=moons&noise=0.4&trees=300&step=last",
    ),
]

TOPIC = Topic(
    PAGE,
    [
        Kind("bootstrap", "A bootstrap sample", bootstrap),
        Kind("vote", "Let the trees vote", vote),
        Kind("out-of-bag", "Out-of-bag error", out_of_bag),
        Kind("importance", "Feature importance", importance),
    ],
    CLAIMS,
    [
        Challenge(
            "unlike",
            "Different, and still right",
            "With one feature for each split, bring the trees' correlation ρ below 0.25, and the "
            "forest's test error below 9%.",
            f"{PAGE}?timeline=variety&data=moons&noise=0.3&step=0",
            ["sample", "depth", "leaf"],
            _unlike,
            "Trees that share few rows make different mistakes. Each still has to fit its own rows.",
        )
    ],
)
