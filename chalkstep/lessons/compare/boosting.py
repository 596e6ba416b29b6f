"""Gradient boosting beside XGBoost, with the same rounds, rate and depth."""

from dataclasses import replace

import numpy as np

from algorithms.base import Floats
from algorithms.trees.boosting import Round
from chalkstep.data.dataset import Dataset
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import num
from chalkstep.lessons.compare import splits
from chalkstep.lessons.compare.lockstep import Side, Verdict, lockstep
from chalkstep.lessons.ensembles.arithmetic import Stage
from chalkstep.lessons.ensembles.boosted import RATE, Boosted
from chalkstep.lessons.ensembles.rounds import play_rounds
from chalkstep.lessons.ensembles.scripts import judged
from chalkstep.lessons.gradient_boosting import model as plain
from chalkstep.lessons.kit.asking import Ask, Pick
from chalkstep.lessons.kit.lesson import Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.xgboost import model as extreme

TITLES = "Gradient boosting", "XGBoost"
TIES = "A tie between two splits can part them too: each has its own way to break one."
SETTINGS = [
    replace(plain.ROUNDS, default=12, high=100),
    RATE,
    plain.DEPTH,
    *(
        replace(setting, label=f"XGBoost: {setting.label}")
        for setting in (extreme.LAMBDA, extreme.ALPHA, extreme.GAMMA, extreme.WEIGHT)
    ),
]


def play(data: Dataset, values: Values) -> Run[int]:
    one = plain.fitted(data, {**values, "leaves": "newton"}, values["rounds"])
    other = extreme.fitted(data, values, values["rounds"])
    runs = play_rounds(plain.Residuals(one, 0)), play_rounds(extreme.Gradients(other, 0))
    rounds = list(zip(one.rounds, other.rounds, strict=False))
    differences = [_difference(data, a, b) for a, b in rounds]
    # The lessons skip some later rounds, and the first that differs must not be one of those.
    first = next((n for n, words in enumerate(differences, 1) if words), len(rounds))
    steps = [step for step in runs[0].steps if step[0] <= len(rounds)]
    if all(number != first for number, _ in steps):
        steps = sorted([*steps, (first, Stage.WHOLE)])

    def judge(i: int) -> Verdict:
        number, stage = steps[i]
        a, b = rounds[number - 1]
        if stage == Stage.START:
            return _starts(one, other)
        if stage == Stage.SLOPES:
            gap = _gap(a.residuals, b.residuals)
            if not gap:
                return Verdict(
                    False,
                    f"Round {number}: each row's residual is the same in both, and XGBoost's "
                    f"gradient g is its negative.",
                )
            return Verdict(
                True, f"Round {number}: the residuals and XGBoost's −g differ, by up to {num(gap)}."
            )
        if stage == Stage.STEP:
            gap = _gap(a.scores, b.scores)
            how = f"differ by up to {num(gap)}" if gap else "are the same"
            return Verdict(
                gap > 0,
                f"After round {number}, the two models' scores for the training rows {how}.",
            )
        words = differences[number - 1]
        return Verdict(
            bool(words),
            words or f"Round {number} has the same splits and the same leaf values in both.",
        )

    notes = [*Plane(data).notes(painted=True), splits.RULE, TIES]
    sides = [Side(title, run, steps) for title, run in zip(TITLES, runs, strict=True)]
    return lockstep(
        sides,
        judge,
        notes,
        agreeing="Will the two still have exactly the same numbers after the next step?",
        ask=lambda _, i: _question(steps[i][1], *rounds[steps[i][0] - 1]),
        script=lambda: _script(data, one, other),
        pictures=2,
    )


def _question(stage: Stage, one: Round, other: Round) -> Ask | None:
    number = one.n_estimators
    if stage == Stage.TREE and len(one.new_trees) == 1:
        same = not splits.first_difference(one.new_trees[0], other.new_trees[0])
        prompt = f"Will tree {number} make the same splits in both?"
        return Ask(prompt, Pick(["yes", "no"], ["yes" if same else "no"]))
    if stage < Stage.STEP:
        return None
    options = [*TITLES, "the same"]
    lower = 2 if not _gap(one.scores, other.scores) else int(other.loss < one.loss)
    prompt = f"Which will have the lower training loss after round {number}?"
    clear = lower == 2 or num(one.loss) != num(other.loss)
    return Ask(prompt, Pick(options, [options[lower]])) if clear else None


def _script(data: Dataset, one: Boosted, other: Boosted) -> Script:
    part, rows = judged(data)
    return Script(
        f"""plain = {written(one.model)}
extreme = {written(other.model)}
losses = [model.fit(X, y).staged_losses({rows}) for model in (plain, extreme)]
for number, (a, b) in enumerate(zip(*losses), 1):
    print(f"Round {{number}}: {part} loss {{a:.3f}} for gradient boosting, {{b:.3f}} for XGBoost")""",
        table=True,
    )


def _gap(one: Floats, other: Floats) -> float:
    """The largest difference, or 0 if it is only rounding error."""
    gap = float(np.abs(one - other).max())
    return gap if gap > 1e-9 * np.abs([one, other]).max() else 0.0


def _starts(one: Boosted, other: Boosted) -> Verdict:
    a, b = one.begin.start, other.begin.start
    if _gap(a, b) > 1e-12:
        c = int(np.abs(a - b).argmax())
        return Verdict(
            True,
            f"{TITLES[0]} starts from a score of {num(a[c])}, and {TITLES[1]} from {num(b[c])}.",
        )
    return Verdict(False, f"Both start every row from the same score, {num(a[0])}.")


def _difference(data: Dataset, one: Round, other: Round) -> str:
    """How a round's trees first differ, in their splits or else in their leaves. Empty if not."""
    for column, (a, b) in enumerate(zip(one.new_trees, other.new_trees, strict=True)):
        tree = f"tree {one.n_estimators}"
        tree += f" for {data.classes[column]}" if len(one.new_trees) > 1 else ""
        if nodes := splits.first_difference(a, b):
            where = f"at depth {a.depth[nodes[0]]}" if nodes[0] else "at the root"
            return (
                f"In {tree}, {where}, gradient boosting {splits.decided(a, nodes[0])}, but "
                f"XGBoost {splits.decided(b, nodes[1])}."
            )
        mine, theirs = one.leaf_values[:, column], other.leaf_values[:, column]
        if _gap(mine, theirs):
            row = np.abs(mine - theirs).argmax()
            return (
                f"In {tree} the splits are the same, but the leaf of row {data.rows[data.train[row]]} is "
                f"{num(mine[row], 4)} in gradient boosting and {num(theirs[row], 4)} in XGBoost."
            )
    return ""


TIMELINE = Timeline("boosting", "Boosting", replace(extreme.NEEDS, default="wave"), SETTINGS, play)
