"""Exercises on decision trees."""

from algorithms.trees.by_hand import bare_root
from algorithms.trees.tree import Tree
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Score, Topic
from chalkstep.exercises.topics.decision_tree import cart, id3
from chalkstep.figures.scores import error
from chalkstep.figures.text import count, percent
from chalkstep.lessons.decision_tree import build, model
from chalkstep.lessons.decision_tree.scene import Scene
from chalkstep.lessons.kit.setup import Setup


def _scored(setup: Setup, tree: Tree, most_leaves: int) -> Score:
    data = setup.data
    assert data
    answers, leaves = Scene(data, setup.link.values, tree).answers(tree), len(tree.leaves())
    right = 1 - float(error(data, answers, data.test))
    says = f"{percent(right)} of the test rows are right, with {count(leaves, 'leaf', 'leaves')}."
    return Score(right >= 0.95 and leaves <= most_leaves, says)


def _six_leaves(setup: Setup) -> Score:
    assert setup.data
    return _scored(setup, model.fitted(setup.data, setup.link.values, setup.data.train), 6)


def _four_by_hand(setup: Setup) -> Score:
    assert setup.data
    root = bare_root(model.grown(setup.data, setup.link.values))
    return _scored(setup, build.replay(root, setup.link.values["splits"])[0], 4)


KINDS = [
    Kind("id3", "Grow an ID3 tree", id3.grow_id3, whole_run=True),
    Kind("grouping", "Group the categories, as CART does", cart.group_categories),
    Kind("regression", "Split to predict a number", cart.regression_split),
    Kind("pruning", "Find the weakest link", cart.weakest_link),
]
CLAIMS = [
    Claim(
        "raise-entropy", "A badly chosen split can leave more weighted entropy than the node had.", False,
        "At worst it leaves the same. These labels are pure noise, and the gain is never below 0 at "
        "any threshold.",
        "entropy?timeline=threshold&data=uniform&n=60&step=0",
    ),
    Claim(
        "zero-gain", "Once the best split gains nothing, growing further cannot help.", False,
        "On XOR both first splits gain exactly 0. Step on: the next level gets all four rows right.",
        "decision-tree?data=xor-table&method=cart&step=1",
    ),
    Claim(
        "another-formula", "Give ID3 gain ratio as its score, and it grows C4.5's tree.", False,
        "C4.5 also has safeguards and pruning. Plain gain ratio starts with temperature ≤ 84 here; "
        "switch the algorithm to C4.5, and it starts with outlook.",
        "decision-tree?data=weather&method=ratio&step=1",
    ),
    Claim(
        "balanced", "Gain ratio steers a tree towards branches of equal size.", False,
        "Uneven branches have less split information, so a higher ratio. Here a test that cuts off "
        "one day in 14 wins, with less than half of outlook's gain.",
        "decision-tree?data=weather&method=ratio&step=1",
    ),
    Claim(
        "id-column", "With gain ratio as its score, a tree can be trusted not to choose an ID column.", False,
        "It lowers the ID's score, but not enough: 0.247 against Outlook's 0.156.",
        "decision-tree?data=play-tennis&method=ratio&ids=on&step=1",
    ),
    Claim(
        "deeper", "Letting a tree grow one level deeper never raises its training error.", True,
        "Each new leaf can do at least as well as its parent. The training curve only falls, "
        "though the test curve turns up again.",
        "decision-tree?timeline=depth&data=moons&noise=0.35&seed=3&step=last",
    ),
    Claim(
        "unstable", "Resampling the same rows can change which feature the root asks about.",
        True, "The best few splits are often close. Step through the resamples, and watch the root test.",
        "decision-tree?timeline=resample&data=wine&step=3",
    ),
    Claim(
        "twice", "A numeric feature that a node has tested is still on offer to all the nodes below it.", True,
        "A number can be cut again at another threshold. Here every node asks about x, and the "
        "cuts make a staircase.",
        "decision-tree?timeline=depth&data=wave&step=2",
    ),
    Claim(
        "greedy", "Taking the best split at each node can miss a far better tree of the same depth.", True,
        "Two cuts near 0 would part these four corners. Neither gains much alone, so the greedy tree "
        "of depth 2 cuts elsewhere, and gets almost half the test rows wrong.",
        "decision-tree?data=xor&noise=0.1&seed=2&depth=2&step=last",
    ),
    Claim(
        "dominant", "A tree that is right about 80% of the time must predict every class somewhere.", False,
        "Adelies outnumber the Chinstraps that they mix with, so no leaf says Chinstrap. Under More, set "
        "Class weights to Balanced: it finds every Chinstrap, and loses most Adelies.",
        "decision-tree?data=penguins&use=plotted&x=bill_depth_mm&y=body_mass_g&depth=2&step=last",
    ),
]  # fmt: skip
CHALLENGES = [
    Challenge(
        "six-leaves", "Small and right",
        "Get 95% of the test rows right, with six leaves at most.",
        "decision-tree?data=moons&noise=0.15&seed=1&method=cart&depth=2&step=last",
        ["depth", "min_leaf", "alpha"], _six_leaves,
        "A limit on depth stops good and bad branches alike. Grow deep, then raise Pruning α.",
    ),
    Challenge(
        "beat-greedy", "Beat the greedy tree",
        "Choose the splits yourself, and get 95% of the test rows right with four leaves at most.",
        "decision-tree?timeline=build&data=xor&noise=0.05&seed=1&method=cart&depth=2&step=0",
        ["splits", "listed"], _four_by_hand,
        "Look at the plot, not at the gains: the first cut that you need gains almost nothing.",
    ),
]  # fmt: skip
TOPIC = Topic("decision-tree", KINDS, CLAIMS, CHALLENGES)
