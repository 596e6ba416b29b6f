"""Questions on a tree's bootstrap sample, and on the rows that it missed."""

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.trees.forest import Plant
from chalkstep.data.dataset import Dataset
from chalkstep.figures.rounding import equals
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, num
from chalkstep.lessons.ensembles.quiz import running_mean
from chalkstep.lessons.kit.asking import Amount, Ask


def miss_chance(n: int, size: int) -> Amount:
    """That `size` draws from n rows all miss a given one."""
    chance = (1 - 1 / n) ** int(size)
    slips = {
        "That is the chance that it is drawn at least once.": 1 - chance,
        "That is the chance that one draw misses it. All the draws must.": 1 - 1 / n,
    }
    return Amount(chance, slips)


def sample_question(plant: Plant) -> Ask | None:
    """Before a tree draws its sample. With one draw, or one row, there is nothing to work out."""
    n, size = len(plant.counts), int(plant.counts.sum())
    if size < 2 or len(plant.trees) == 1:
        return None
    return Ask(
        f"Tree {len(plant.trees)} will make {size:,} draws from {count(n, 'row')}, with replacement. "
        "What is the chance, from 0 to 1, that it misses a given row?",
        miss_chance(n, size),
    )


def rows_question(plant: Plant) -> Ask:
    """With the sample in view."""
    different, size = int((plant.counts > 0).sum()), int(plant.counts.sum())
    slips = {"That counts the draws, and some rows were drawn more than once.": size}
    return Ask(
        f"How many different rows will tree {len(plant.trees)} learn from?",
        Amount(different, slips if size > different else {}, slack=0),
    )


class Judging:
    """For each tree, a row whose out-of-bag answer it changes, to be worked out and asked for."""

    def __init__(self, data: Dataset, plants: list[Plant], drawn: Ints) -> None:
        """`drawn` holds the rows that are on the plot."""
        self.data, self.plants, self.drawn = data, plants, np.isin(data.train, drawn)
        self.judges = np.cumsum([plant.counts == 0 for plant in plants], axis=0)

    def by_tree(self, number: int) -> tuple[int, str, Ask | None] | None:
        """The row, its working in LaTeX, and the question. None if the tree changes no answer."""
        data, plant, judges = self.data, self.plants[number - 1], self.judges[number - 1]
        if number == 1:
            return None
        before, now = (self._own(each) for each in self.plants[number - 2 : number])
        moved = np.where((plant.counts == 0) & (judges > 1) & self.drawn, np.abs(now - before), 0)
        if not len(places := np.flatnonzero(moved > max(moved.max() / 4, 1e-9))):
            return None
        i = places[number % len(places)]
        row, n = data.train[i], int(judges[i])
        own = round(n * now[i] - (n - 1) * before[i], 9)
        mean = equals(now[i], lambda a, b: ((n - 1) * a + b) / n, before[i], own)
        what = "vote for its own class" if data.classes else "answer"
        worked = (
            rf"\text{{row {data.rows[row]}{', own class' * bool(data.classes)}: }} "
            rf"\frac{{{n - 1} \times {term(num(before[i]))} + {term(num(own))}}}{{{n}}} {mean}"
        )
        prompt = (
            f"Row {data.rows[row]} was out of bag for {count(n - 1, 'earlier tree')}, and has a mean "
            f"{what} of {num(before[i])}. Tree {number} misses it too, and gives {num(own)}. "
            "What is the mean now?"
        )
        return row, worked, running_mean(prompt, before[i], own, now[i], n)

    def _own(self, plant: Plant) -> Floats:
        """Each training row's out-of-bag number, or the share of the vote that its own class has."""
        answers, y = np.asarray(plant.oob_answers), self.data.y[self.data.train]
        return answers[np.arange(len(y)), y] if self.data.classes else answers
