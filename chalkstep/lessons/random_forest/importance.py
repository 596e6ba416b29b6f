"""Feature importance: each feature's share of the impurity that the trees remove."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.base import Floats
from algorithms.trees.forest import importances
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style, tex
from chalkstep.figures.charts import axis, chart, dots, labels, line
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.rounding import equals
from chalkstep.figures.text import count, fixed, num, percent
from chalkstep.figures.trees.words import shortened
from chalkstep.lessons.ensembles.quiz import typed
from chalkstep.lessons.ensembles.scripts import script
from chalkstep.lessons.kit.lesson import SWEEP_PACE, Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.random_forest.model import NEEDS, grown, settings

MOST_FEATURES = 13
_LINES = """model.fit(X, y)
shares = np.array([tree.importances() for tree in model.trees_])
for name, mean, each in zip(X.columns, model.feature_importances_, shares.T):
    print(f"{name}: {mean:.3f} (single trees give {each.min():.3f} to {each.max():.3f})")"""
_LEGEND = [
    style.Key("the forest so far", style.colour(0), "square"),
    style.Key("this tree", style.INK, "diamond"),
]


def play(data: Dataset, values: Values) -> Run[int]:
    forest, plants = grown(data, values)
    names = [shortened(name, 40) for name in data.table.columns]
    top = np.argsort(-forest.feature_importances_, kind="stable")[:MOST_FEATURES]
    heights = -np.arange(len(top))
    longest = max(tree.importances().max() for tree in forest.trees_)
    axes = (
        axis("importance", 0, 1.04 * longest or 1, tickformat=".0%"),
        axis("", min(heights.item(-1), -3) - 0.5, 0.8, showticklabels=False, showgrid=False),
    )
    written = labels(0 * heights, heights + 0.15, [names[f] for f in top], style.INK, 13)

    def frame(number: int) -> Frame:
        plant = plants[number - 1]
        tree, so_far = plant.tree, plant.importances()
        removed, own, first = tree.savings(), tree.importances(), int(so_far.argmax())
        traces = [
            _bars(so_far[top], heights),
            dots(own[top], heights, style.INK, 9, "diamond"),
            written,
        ]
        lines = [
            Row(
                [names[f], *map(fixed, [removed[f], own[f], so_far[f]])], mark="best" * (f == first)
            )
            for f in top.tolist()
        ]
        columns = ["Feature", f"Removed in tree {number}", "Its share", "Forest's mean"]
        worked = (
            rf"\text{{share of }} {tex.name(names[first])} = "
            rf"\frac{{{num(removed[first])}}}{{{num(removed.sum())}}} "
            + equals(own[first], np.divide, removed[first], removed.sum())
        )
        verb = "ties for" if np.isclose(so_far, so_far[first]).sum() > 1 else "has"
        caption = (
            f"Over {count(number, 'tree')}, {names[first]} {verb} the largest share of the "
            f"{'Gini impurity' if data.classes else 'variance'} removed: {percent(so_far[first])}."
        )
        caption += f" In tree {number} alone its share is {percent(own[first])}." * (number > 1)
        if not removed.any():
            caption, worked = (
                f"Tree {number} removes no impurity, so it has no say in the shares.",
                r"\text{removed} = 0",
            )
        return Frame(
            caption,
            Across(
                [
                    chart(traces, *axes, legend=_LEGEND),
                    Down([formula(worked, size=0), Table(columns, lines)]),
                ]
            ),
            move=f"Go to tree {number}",
            code=[Tree.savings, importances],
            label=count(number, "tree"),
            ask=typed(
                f"Tree {number} removes {num(removed.sum())} of impurity, {num(removed[first])} of it by "
                f"splits on {names[first]}. What is that feature's share, from 0 to 1, in this tree?",
                own[first],
                np.divide,
                [removed[first], removed.sum()],
            ),
        )

    notes = [
        "A split removes its node's draws × its gain. This measure flatters features with many "
        "different values, and features that say the same thing share the credit."
    ]
    notes += [f"The top {len(top)} of {len(names)} features are shown."] * (len(top) < len(names))
    steps, repeat = thinned(range(1, len(plants) + 1), 30, 12), partial(script, forest, _LINES)
    return Run(steps, frame, notes=notes, start=-1, pace=SWEEP_PACE, script=repeat)


def _bars(lengths: Floats, heights: np.ndarray) -> dict[str, object]:
    x = np.outer(lengths.round(4), [0, 1, 1, 0, np.nan]).ravel()
    y = (heights[:, None] + [-0.17, -0.17, 0.17, 0.17, np.nan]).ravel()
    return line(x, y, width=0, fill="toself", fillcolor=style.colour(0), meta={"glide": "bars"})


TIMELINE = Timeline(
    "importance",
    "Importance",
    replace(NEEDS, default="penguins", axes=(0, 0), use=("all",)),
    settings,
    play,
)
