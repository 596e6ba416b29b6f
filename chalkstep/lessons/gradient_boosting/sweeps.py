"""Two sweeps, each of which fits a model a frame: the learning rate, and a stretch of one feature."""

from dataclasses import replace
from functools import cache

import numpy as np

from algorithms.trees.boosting import shrunken_step
from algorithms.trees.search import sort_entries
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, num
from chalkstep.figures.trees.words import question
from chalkstep.lessons.ensembles.arithmetic import Stage
from chalkstep.lessons.ensembles.boosted import RATE, RATES, Boosted, BoostedPicture, when
from chalkstep.lessons.ensembles.inputs import with_first_feature
from chalkstep.lessons.ensembles.scripts import script, sweep_script
from chalkstep.lessons.gradient_boosting.model import (
    NEEDS,
    ROUNDS,
    Residuals,
    fitted,
    model_for,
    tree_settings,
)
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values

POWERS = (0.25, 0.5, 1.0, 2.0, 4.0)


def play_rates(data: Dataset, values: Values) -> Run[float]:
    plane = Plane(data)

    def frame(rate: float) -> Frame:
        boosted = fitted(data, values, values["rounds"], learning_rate=rate)
        last, sums = len(boosted.rounds), Residuals(boosted)
        name, losses = list(boosted.losses.items())[-1]
        best = int(losses.argmin())
        remark = f"was lowest {when(best)}" if best < last else "is still falling"
        ending = f" {boosted.stop_words()}" * (last < values["rounds"])
        row = data.rows[data.train[sums.rows[0]]]
        working = [
            boosted.loss_curves(),
            formula(
                sums.formula(boosted.rounds[0], Stage.STEP), title=f"Row {row}'s first step", size=0
            ),
            boosted.loss_table(last),
        ]
        return Frame(
            f"At a rate of {num(rate)}, after {count(last, 'round')} {boosted.loss_words(last)}. "
            f"The {name} loss {remark}.{ending}",
            Across([BoostedPicture(boosted, plane).after(last, size=1.1), Down(working)]),
            move=f"Try a rate of {num(rate)}",
            code=[shrunken_step],
            label=f"rate {num(rate)}",
            ask=sums.ask_step(boosted.rounds[0], sums.rows[0], row),
        )

    def repeat() -> Script:
        model = model_for(data, values, values["rounds"], learning_rate=0.1)
        return sweep_script(data, model, "learning_rate", list(RATES))

    notes = plane.notes(painted=True)
    return Run(RATES, frame, notes=notes, start=RATES.index(0.1), pace=0.7, script=repeat)


def play_stretch(data: Dataset, values: Values) -> Run[float]:
    name, x = data.numeric[data.axes[0]], data.X[:, data.axes[0]]
    low, span = np.nanmin(x), np.nanmax(x) - np.nanmin(x)
    if not span:
        raise Unsuitable(f"{name} has only one value, so it cannot be stretched.")
    new = name + " (stretched)"
    while new in data.table:
        new += "′"
    plain = cache(lambda: fitted(data, values, values["rounds"]))

    def frame(power: float) -> Frame:
        stretched = with_first_feature(data, ((x - low) / span) ** power, new)
        boosted, original = fitted(stretched, values, values["rounds"]), plain()
        last = len(boosted.rounds)
        pairs = zip(boosted.rounds, original.rounds, strict=False)
        moved = sum(int((ours.leaves != theirs.leaves).sum()) for ours, theirs in pairs)
        rule = rf"\left(\frac{{x - {term(num(low))}}}{{{num(span)}}}\right)^{{{num(power)}}}"
        working = [
            formula(rf"\text{{stretched}} = {rule}", size=0),
            _first_splits(original, boosted),
        ]
        return Frame(
            f"Raising the feature to the power {num(power)} moved {count(moved, 'training row')} "
            f"to another leaf in {count(last, 'round')}. The training loss is "
            f"{num(boosted.rounds[-1].loss)}, against {num(original.rounds[-1].loss)} unstretched.",
            Across(
                [BoostedPicture(boosted, Plane(stretched)).after(last, size=1.1), Down(working)]
            ),
            move=f"Try the power {num(power)}",
            code=[sort_entries],
            label=f"power {num(power)}",
        )

    note = (
        "A split depends only on the order of the values. A threshold is a midpoint, so a new row "
        "that falls between two training values can change sides."
    )
    lines = f"""name, low, span = {written(name)}, {written(low)}, {written(span)}
for power in {written(POWERS)}:
    stretched = X.copy()
    stretched[name] = ((X[name] - low) / span) ** power
    *_, last = model.steps(stretched, y)
    print(f"Power {{power}}: training loss {{last.loss:.3f}}")"""
    return Run(
        POWERS,
        frame,
        notes=[*Plane(data).notes(painted=True), note],
        start=POWERS.index(1),
        script=lambda: script(model_for(data, values, values["rounds"]), lines),
    )


def _first_splits(*models: Boosted) -> Table:
    lines = []
    for steps in list(zip(*(model.rounds for model in models), strict=False))[:15]:
        cells = []
        for tree in (step.new_trees[0] for step in steps):
            split = tree.split(0)
            if split and not split.groups:
                split = replace(split, threshold=float(f"{split.threshold:.6g}"))
            sizes = " | ".join(map(str, tree.n_rows[tree.children(0)]))
            cells += [question(tree, split) if split else "no split", sizes]
        lines.append(Row([str(steps[0].n_estimators), *cells]))
    return Table(
        ["Tree", "Before", "Rows", "After", "Rows"], lines, title="Each tree's first split"
    )


RATE_SWEEP = Timeline(
    "rate", "Slide rate", NEEDS, lambda data: [ROUNDS, *tree_settings(data)], play_rates
)
STRETCH = Timeline(
    "stretch",
    "Stretch",
    NEEDS,
    lambda data: [replace(ROUNDS, default=15), RATE, *tree_settings(data)],
    play_stretch,
)
