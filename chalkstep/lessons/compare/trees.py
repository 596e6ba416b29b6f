"""Two of ID3, C4.5 and CART, a decision at a time."""

from dataclasses import replace
from typing import Any

from algorithms.trees.steps import Divide, Done, Stop
from chalkstep.data.dataset import Dataset
from chalkstep.figures.text import count
from chalkstep.figures.trees.words import contents, shortened
from chalkstep.lessons.compare import splits
from chalkstep.lessons.compare.lockstep import Side, Verdict, lockstep, values_for
from chalkstep.lessons.decision_tree import grow, model
from chalkstep.lessons.kit.asking import Ask, Pick
from chalkstep.lessons.kit.lesson import Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Setting, Values

METHODS = {"id3": "ID3", "c45": "C4.5", "cart": "CART"}


def settings(data: Dataset) -> list[Setting]:
    return [
        Choice("left", "On the left", "id3", METHODS),
        Choice("right", "On the right", "cart", METHODS),
        replace(model.DEPTH, default=3, high=6),
        replace(model.CRITERION, label="CART's impurity", when=()),
    ]


def play(data: Dataset, values: Values) -> Run[int]:
    sides = [_side(data, values, values[place]) for place in ("left", "right")]
    left, right = (side.title for side in sides)
    opening = f"Both start with the same {count(len(data.train), 'training row')} at the root."

    def judge(i: int) -> Verdict:
        if not i:
            return Verdict(False, opening)
        a, b = (side.steps[min(i, len(side.steps) - 1)] for side in sides)
        if isinstance(a, Done) and isinstance(b, Done):
            if not (nodes := splits.first_difference(a.tree, b.tree)):
                return Verdict(False, f"Both end with the same tree, of {_leaves(a)}.")
            return Verdict(
                True,
                f"{left} ends with {_leaves(a)} and {right} with {_leaves(b)}. Where they first differ, "
                f"{left} {splits.decided(a.tree, nodes[0])} and {right} {splits.decided(b.tree, nodes[1])}.",
            )
        same = _decision(a) == _decision(b)
        joint = "and" if same or (isinstance(a, Stop) and isinstance(b, Stop)) else "but"
        return Verdict(not same, f"{left} {_did(a)}, {joint} {right} {_did(b)}.")

    theirs = dict.fromkeys(note for side in sides for note in side.run.notes)
    notes = [splits.RULE, "Once apart, they may be at different nodes.", *theirs]
    return lockstep(
        sides,
        judge,
        notes,
        agreeing="Will both make the same decision next?",
        ask=lambda _, i: _question(sides, i, values["depth"]),
        script=lambda: _script(data, values),
        pictures=2,
        keep=lambda steps: thinned(steps, 40),
    )


def _question(sides: list[Side], i: int, depth: int) -> Ask | None:
    """About the side whose turn it is, if that side is still deciding."""
    for side in sides[:: 1 if i % 2 else -1]:
        if i < len(side.steps) and not isinstance(step := side.steps[i], Done):
            tree, node = step.tree, step.node
            counts = shortened(contents(tree, tree.sums[node]), 40)
            return Ask(
                f"{side.title}'s next node has the class counts {counts}, at depth {tree.depth[node]} "
                f"with a limit of {depth}. What will it do?",
                Pick(["split", "make a leaf"], ["split" if tree.children(node) else "make a leaf"]),
            )
    return None


def _script(data: Dataset, values: Values) -> Script:
    methods = values["left"], values["right"]
    left, right = (written(model.model_for(data.task, _values(data, values, m))) for m in methods)
    return Script(
        f"""left = {left}
right = {right}
for model in (left, right):
    tree = model.fit(X, y).tree_
    asked = [X.columns[split.feature] for split in map(tree.split, tree.nodes()) if split]
    print(type(model).__name__, "has", model.get_n_leaves(), "leaves, and splits on", asked)""",
        table=True,
    )


def _values(data: Dataset, values: Values, method: str) -> Values:
    return values_for(grow.TIMELINE, data, values, method=method)


def _side(data: Dataset, values: Values, method: str) -> Side:
    run = grow.TIMELINE.play(data, _values(data, values, method))
    decisions = [step for step in run.steps if isinstance(step, Divide | Stop | Done)]
    return Side(METHODS[method], run, [run.steps[0], *decisions])


def _decision(step: Any) -> object:
    if isinstance(step, Done):
        return "finished"
    return step.rows.tolist(), splits.decision(step.tree, step.node)


def _did(step: Any) -> str:
    return "has finished" if isinstance(step, Done) else splits.decided(step.tree, step.node)


def _leaves(step: Done) -> str:
    return count(len(step.tree.leaves()), "leaf", "leaves")


TIMELINE = Timeline("trees", "Trees", replace(model.NEEDS, tasks=("classify",)), settings, play)
