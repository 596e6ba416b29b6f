"""One tree of the forest, node by node."""

from dataclasses import replace

import numpy as np

from algorithms.trees.criteria import Variance
from algorithms.trees.forest import Plant
from algorithms.trees.impurity import shares
from chalkstep.data.dataset import Dataset
from chalkstep.figures import tex
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import equals
from chalkstep.figures.text import count, elide, exact, listing, num
from chalkstep.figures.trees.words import shortened
from chalkstep.lessons.ensembles.arithmetic import Code
from chalkstep.lessons.ensembles.member import Member, tree_setting
from chalkstep.lessons.ensembles.scripts import EACH_NODE, script
from chalkstep.lessons.kit.lesson import Run, Timeline
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.random_forest.model import GROWTH, NEEDS, TREES, feature_settings, grown
from chalkstep.lessons.random_forest.picture import bag_marks


class _Member(Member):
    unit = "draws"

    def __init__(self, data: Dataset, plant: Plant) -> None:
        plane, self.counts = Plane(replace(data, test=data.test[:0])), plant.counts
        super().__init__(
            plane, plant.tree, f"Tree {len(plant.trees)}", bag_marks(plane, plant.counts)
        )

    def row_cells(self, rows: np.ndarray) -> dict[str, list[str]]:
        data = self.data
        y = [
            data.classes[value] if data.classes else exact(value)
            for value in data.y[data.train[rows]]
        ]
        return {"Label": y, "Times drawn": list(map(str, self.counts[rows]))}

    def leaf_formula(self, leaf: int) -> str:
        sums, value = self.tree.sums[leaf], self.tree.value[leaf]
        if not self.data.classes:
            mean = equals(value, np.divide, sums[1], sums[0])
            return rf"\text{{mean of the draws}} = \frac{{{num(sums[1])}}}{{{num(sums[0])}}} {mean}"
        best = int(sums.argmax())
        name = tex.name(self.data.classes[best])
        return (
            rf"\text{{share of }} {name} = \frac{{{num(sums[best])}}}{{{num(sums.sum())}}} "
            rf"= {num(value[best])}"
        )

    def leaf_code(self) -> Code:
        return [shares if self.data.classes else Variance.value]

    def holding(self, node: int) -> str:
        return (
            f"{super().holding(node)}, drawn {count(round(self.tree.weight[node]), 'time')} in all"
        )

    def remark(self, node: int) -> str:
        names, offered = self.tree.task.data.names, self.tree.offered[node]
        if not self.tree.children(node) or len(offered) == len(names):
            return ""
        some = elide([shortened(names[feature], 24) for feature in offered], 5)
        return f"Of the {len(names)} features, it was offered only {listing(some)}."


def play(data: Dataset, values: Values) -> Run[int]:
    forest, plants = grown(data, {**values, "trees": values["tree"]})
    return _Member(data, plants[-1]).run(
        lambda: script(forest, "tree = model.fit(X, y).trees_[-1]", EACH_NODE),
        "A row counts once for each time that it was drawn; hollow rows are out of bag.",
        "Of equal gains, the feature drawn first and the lowest threshold win.",
    )


TIMELINE = Timeline(
    "tree",
    "Inside a tree",
    NEEDS,
    lambda data: [tree_setting(int(TREES.high)), *feature_settings(data), *GROWTH],
    play,
)
