"""Instability: the same settings on resamples of the same rows give different trees."""

from functools import cache

import numpy as np

from algorithms.trees.search import choose_splits
from chalkstep.data.dataset import Dataset
from chalkstep.figures.panels import Row, Table
from chalkstep.figures.scores import error, error_formula, parts
from chalkstep.figures.text import num, percent
from chalkstep.figures.trees import words
from chalkstep.lessons.decision_tree import model
from chalkstep.lessons.decision_tree.scene import Scene, plane_for, stage
from chalkstep.lessons.judging.reporting import error_lines
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Setting, Values

RESAMPLES = 20


def settings(data: Dataset) -> list[Setting]:
    return model.settings_for(data, [model.depth_setting(data), *model.LIMITS, *model.PRUNING])


def play(data: Dataset, values: Values) -> Run[int]:
    n, plane = len(data.train), plane_for(data, values)
    draws = np.random.default_rng(data.seed).choice(data.train, (RESAMPLES, n))
    samples = [data.train, *np.sort(draws)]
    model.require_categories(data, samples)
    judged, judged_rows = list(parts(data).items())[-1]

    @cache
    def scene_of(number: int) -> Scene:
        tree = model.fitted(data, values, samples[number])
        return Scene(data, values, tree, trained=samples[number], plane=plane)

    @cache
    def summary(number: int) -> list[str]:
        scene, first = scene_of(number), scene_of(0)
        tree = scene.tree
        answers, original = scene.answers(tree), first.answers(first.tree)
        wrong = float(error(data, answers, judged_rows))
        if data.task == "regress":
            figures = [num(wrong), num(np.abs(answers - original).mean())]
        else:
            figures = [percent(wrong), f"{(answers != original).sum():,} of {len(answers):,}"]
        root = words.question(tree, split) if (split := tree.split(0)) else "nothing"
        name = f"Resample {number}" if number else "Original"
        return [name, root, f"{len(tree.leaves()):,}", *figures]

    def frame(number: int) -> Frame:
        scene, used = scene_of(number), np.unique(samples[number])
        _, root, _, _, change = summary(number)
        caption = (
            f"This tree is grown on all {n:,} training rows, and its root asks {root}. "
            "How much of that is luck of the sample?"
        )
        if number:
            moved = (
                f"move by {change} on average"
                if data.task == "regress"
                else f"change for {change} rows"
            )
            caption = (
                f"Resample {number} draws {n:,} rows with replacement, and misses {n - len(used):,}. "
                f"The root asks {root}, and the answers {moved}."
            )
        lines = [0, *range(max(1, number - 2), number + 1)]
        columns = ["Sample", "Root test", "Leaves", f"{judged.capitalize()} error"]
        table = Table(
            [*columns, "Mean change" if data.task == "regress" else "Answers changed"],
            [Row(summary(line), mark="best" if line == number else "") for line in lines],
        )
        return Frame(
            caption,
            stage(
                scene.rows_panel(scene.tree, inside=used),
                error_formula(data, scene.answers(scene.tree)),
                scene.picture.panel(),
                table,
            ),
            move="Resample",
            code=[choose_splits],
            label=f"resample {number}" if number else "original",
            downloads=scene.downloads_if_small(scene.tree),
        )

    def script() -> Script:
        lines = f"""draws = np.random.default_rng({data.seed}).choice(len(y), ({RESAMPLES}, len(y)))
for number, rows in enumerate(np.sort(draws), 1):
    model.fit(X.iloc[rows], y[rows])
    print(f"Resample {{number}}: {{model.get_n_leaves()}} leaves")
{error_lines(data, indent=True)}"""
        return model.script_for(data, values, lines)

    notes = [
        "Faded rows are not in the sample. A row drawn twice counts twice. Errors are on the original rows.",
        *scene_of(0).notes(),
    ]
    return Run(range(len(samples)), frame, notes=notes, pace=0.6, script=script)


TIMELINE = Timeline("resample", "Resample", model.NEEDS, settings, play)
