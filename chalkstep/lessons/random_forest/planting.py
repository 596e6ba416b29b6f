"""One tree at a time: its sample, its features, its regions, and the forest that it joins."""

from dataclasses import replace

import numpy as np

from algorithms.trees.forest import (
    Plant,
    average_answer,
    bootstrap_counts,
    offer_to_each_split,
    offer_to_each_tree,
)
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, counting_axis, line
from chalkstep.figures.panels import Across, Down, Figure, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import equals
from chalkstep.figures.text import count, num, percent
from chalkstep.lessons.ensembles.member import opener
from chalkstep.lessons.ensembles.scripts import judged, script
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.random_forest.model import NEEDS, Forest, error_name, grown, settings
from chalkstep.lessons.random_forest.picture import BAG_KEYS, ForestPicture, bag_marks, error_text
from chalkstep.lessons.random_forest.quiz import Judging, rows_question, sample_question

SLOW_TREES = 3  # These draw their samples in a frame of their own.
MOST_FEATURES = 40
_COLOURS = {"out-of-bag": style.colour(2), "test": style.TEST}


def play(data: Dataset, values: Values) -> Run[tuple[int, bool]]:
    forest, plants = grown(data, values, oob=True)
    plane, errors = Plane(data), _errors(data, forest, plants)
    picture, curves = ForestPicture(plane, forest.trees_), _curves(data, errors)
    offer = offer_to_each_tree if forest.features_per == "tree" else offer_to_each_split
    judging = Judging(data, plants, plane.shown)

    def frame(step: tuple[int, bool]) -> Frame:
        number, planted = step
        plant, size = plants[number - 1], number if planted else number - 1
        whole = {"title": f"The forest of {count(size, 'tree')}" if size else "No trees yet"}
        marks, missed = bag_marks(plane, plant.counts), int((plant.counts == 0).sum())
        if planted:
            ask = rows_question(plant) if number <= SLOW_TREES else None
            lines = [_oob_formula(data, plant)]
            if followed := judging.by_tree(number):
                row, worked, question = followed
                marks, lines, ask = [*marks, plane.rings([row])], [*lines, worked], question or ask
            own = picture.of_tree(number, marks, title=f"Tree {number} alone", legend=BAG_KEYS)
            now = [
                f"{error_text(data, e[number - 1])} on {name} rows"
                for name, e in errors.items()
                if not np.isnan(e[number - 1])
            ]
            caption = (
                f"Tree {number} grows {count(len(plant.tree.leaves()), 'leaf', 'leaves')} from "
                f"{count(len(data.train) - missed, 'different row')}, and joins the forest."
            )
            caption += f" The forest's {error_name(data)} is now {' and '.join(now)}." * bool(now)
        else:
            ask, lines = sample_question(plant), [_miss_formula(plant)]
            own = plane.figure(marks, title=f"Tree {number}'s bootstrap sample", legend=BAG_KEYS)
            caption = (
                f"Tree {number} draws {count(plant.counts.sum(), 'row')} at random, with replacement, "
                f"and gets one as often as {count(plant.counts.max(), 'time')}. It misses {missed:,} of "
                f"the {len(data.train):,} ({percent(missed / len(data.train))}): those are out of bag."
            )
        joined = (
            picture.of_first(size, plane.points, **whole)
            if size
            else plane.figure(plane.points, **whole)
        )
        working = Down(
            [
                Across([formula(*lines), opener(number)], size=0),
                _features(plant) if planted else _draws(data, plant),
            ]
        )
        return Frame(
            caption,
            Down(
                [
                    Across([joined, own], size=1.8),
                    Across([replace(curves, cursor=size or None), working]),
                ]
            ),
            move=f"Grow tree {number}" if planted else f"Draw sample {number}",
            code=[offer, average_answer] if planted else [bootstrap_counts],
            label=f"tree {number}",
            ask=ask,
        )

    numbers = thinned(range(1, len(plants) + 1), 32, 14)
    steps = [
        (n, planted) for n in numbers for planted in (False, True) if planted or n <= SLOW_TREES
    ]
    notes = [
        *plane.notes(painted=True),
        "A row's out-of-bag answer comes from the trees that never drew it; a ringed row is worked out.",
    ]
    if data.classes:
        notes.append(
            "Paler colour means a closer vote. A tied vote goes to the class listed first."
        )
    return Run(steps, frame, notes=notes, start=1, script=lambda: _script(data, forest))


def _script(data: Dataset, forest: Forest) -> Script:
    part, rows = judged(data)
    return script(
        forest,
        """for number, plant in enumerate(model.steps(X, y), 1):
    missed, leaves = (plant.counts == 0).sum(), len(plant.tree.leaves())
    print(f"Tree {number}: {missed} rows out of bag, {leaves} leaves.", end=" ")
    print(f"Out-of-bag error {plant.oob_error:.3f}")""",
        f'print(f"{part.capitalize()} error {{model.staged_errors({rows})[-1]:.3f}}")',
    )


def _errors(data: Dataset, forest: Forest, plants: list[Plant]) -> dict[str, np.ndarray]:
    errors = {"out-of-bag": np.array([plant.oob_error for plant in plants], float)}
    if len(data.test):
        errors["test"] = forest.staged_errors(data.table.iloc[data.test], data.y[data.test])
    return errors


def _curves(data: Dataset, errors: dict[str, np.ndarray]) -> Figure:
    top = 1.08 * np.nanmax([0, *np.concatenate(list(errors.values()))]) or 1
    numbers = np.arange(len(errors["out-of-bag"])) + 1
    up = axis(
        "error", -0.03 * top, top, **({} if data.task == "regress" else {"tickformat": ".0%"})
    )
    return chart(
        [line(numbers, curve.astype("f4"), _COLOURS[name], 2.5) for name, curve in errors.items()],
        counting_axis("trees", 1, len(numbers)),
        up,
        legend=[style.Key(f"{name} {error_name(data)}", _COLOURS[name]) for name in errors],
    )


def _miss_formula(plant: Plant) -> str:
    n, size = len(plant.counts), plant.counts.sum()
    return rf"P(\text{{missed}}) = \left(1 - \frac{{1}}{{{n}}}\right)^{{{size}}} = {num((1 - 1 / n) ** size)}"


def _oob_formula(data: Dataset, plant: Plant) -> str:
    answers = np.reshape(np.asarray(plant.oob_answers), (len(plant.counts), -1))
    judged, error = int((~np.isnan(answers[:, 0])).sum()), plant.oob_error or 0
    if not judged:
        return r"\text{No row has been out of bag yet.}"
    top = r"\sum (y - \hat{y})^2" if data.task == "regress" else r"\text{wrong}"
    return (
        rf"\text{{out of bag: }} \frac{{{top}}}{{\text{{judged}}}} = "
        rf"\frac{{{num(error * judged)}}}{{{judged}}} {equals(error, np.divide, error * judged, judged)}"
    )


def _draws(data: Dataset, plant: Plant) -> Table:
    """How many rows were drawn never, once, twice and so on."""
    times = np.minimum(plant.counts, 3)
    lines = [
        Row([name, str(len(rows := data.rows[data.train[times == n]]))], links=rows[:200].tolist())
        for n, name in enumerate(["never: out of bag", "once", "twice", "three times or more"])
    ]
    return Table(["Drawn", "Rows"], lines)


def _features(plant: Plant) -> Table:
    tree = plant.tree
    names, splits = tree.task.data.names, tree.splits.n_branches > 0
    offered = np.bincount(tree.offered[splits].ravel(), minlength=len(names))
    chosen = np.bincount(tree.splits.feature[splits], minlength=len(names))
    at_root = tree.offered[0].tolist()
    order = sorted(range(len(names)), key=lambda f: (not offered[f], f not in at_root))[
        :MOST_FEATURES
    ]
    lines = [
        Row(
            [names[f], "offered" * (f in at_root), str(offered[f]), str(chosen[f])],
            mark="" if offered[f] else "faint",
        )
        for f in order
    ]
    return Table(["Feature", "At the root", "Splits offered it", "Splits that took it"], lines)


TIMELINE = Timeline("grow", "Grow", NEEDS, settings, play)
