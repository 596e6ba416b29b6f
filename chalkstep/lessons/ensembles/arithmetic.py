"""One round's arithmetic for a few rows, as a table and as formulas."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.log_loss import sigmoid, softmax
from algorithms.trees.boosting import Round, shrunken_step
from algorithms.trees.tree import Tree
from chalkstep.figures import style
from chalkstep.figures.panels import Row, Table
from chalkstep.figures.rounding import equals
from chalkstep.figures.tex import term
from chalkstep.figures.text import elide, exact, fixed, num
from chalkstep.lessons.ensembles.boosted import Boosted
from chalkstep.lessons.ensembles.quiz import NO_RATE, typed
from chalkstep.lessons.kit.asking import Ask

Code = list[Callable[..., Any]]
FOLLOWED, BY_HAND = 5, 20


class Stage(IntEnum):
    """How far a round has gone. WHOLE is all of it at once."""

    START, SLOPES, TREE, STEP, WHOLE = range(5)


class Arithmetic(ABC):
    """`rows` are places among the training rows. Formulas work out the first of them."""

    slopes: str  # What the trees are fitted to.
    height: str  # The same for one row, with the sign of the way that its score should move.

    def __init__(self, boosted: Boosted, column: int = 0) -> None:
        self.boosted, self.column = boosted, column
        self.rows = _rows_to_follow(boosted)
        self.at = self.rows[0], column

    @abstractmethod
    def slope_columns(self, step: Round) -> dict[str, Floats]: ...

    @abstractmethod
    def slope_formula(self, step: Round) -> str: ...

    @abstractmethod
    def slope_words(self) -> str: ...

    @abstractmethod
    def leaf_formula(self, tree: Tree, leaf: int) -> str: ...

    @abstractmethod
    def slope_question(self, opening: str, y: float, guess: float) -> Ask | None:
        """`opening` states a row's y, and its prediction or chance."""

    @abstractmethod
    def leaf_question(self, opening: str, tree: Tree, leaf: int) -> Ask | None:
        """`opening` names the leaf."""

    @abstractmethod
    def leaf_words(self) -> str: ...

    @abstractmethod
    def code(self, stage: Stage) -> Code:
        """For SLOPES and TREE."""

    @property
    def link_code(self) -> Code:
        """What turns scores into probabilities."""
        return [] if self.boosted.regress else [sigmoid if self.boosted.width == 1 else softmax]

    def as_grown(self, tree: Tree) -> Tree:
        """The tree before any pruning."""
        return tree

    def columns_before(self, step: Round) -> dict[str, Floats]:
        """What is known of each row before the round's tree is fitted."""
        chance = {} if self.boosted.regress else {"Chance p": step.predictions}
        return {"Score F": step.before} | chance | self.slope_columns(step)

    def table(self, step: Round, stage: Stage) -> Table:
        """Columns fill in as the round goes on."""
        boosted, data = self.boosted, self.boosted.data
        columns = self.columns_before(step) | {"Leaf": step.leaf_values, "New F": step.scores}
        known = [1, len(columns) - 2, len(columns) - 1, len(columns), len(columns)][stage]
        lines = []
        for i in self.rows:
            row, y = data.train[i], exact(boosted.begin.Y[i, self.column])
            name = str(data.rows[row])
            cells = [cell(values[i, self.column]) for values in columns.values()][:known]
            first = name if boosted.regress else style.key(data.y[row], name)
            blanks = [""] * (len(columns) - known)
            lines.append(Row([first, y, *cells, *blanks], links=[int(data.rows[row])]))
        title = (
            ""
            if boosted.regress
            else f"y = 1 where {data.label} is {boosted.class_name(self.column)}"
        )
        return Table(["Row", "y", *columns], lines, title=title)

    def formula(self, step: Round, stage: Stage) -> str:
        if stage == Stage.START:
            return self._start_formula()
        if stage == Stage.SLOPES:
            return self._chance_formula(step) + self.slope_formula(step)
        if stage == Stage.TREE:
            return self.leaf_formula(step.new_trees[self.column], step.leaves[self.at])
        before, rate, leaf = step.before[self.at], self.boosted.rate, step.leaf_values[self.at]
        after = equals(step.scores[self.at], lambda F, r, w: F + r * w, before, rate, leaf)
        return (
            rf"F + \text{{rate}} \times \text{{leaf}} = {num(before)} + {num(rate)} "
            rf"\times {term(num(leaf))} {after}"
        )

    def question(self, step: Round, stage: Stage) -> Ask | None:
        """About a row of the table. Whole rounds take the three kinds of question in turn."""
        data, number = self.boosted.data, step.n_estimators
        if stage == Stage.WHOLE:
            stage = Stage(1 + number % 3)
        asks = {
            Stage.SLOPES: self._ask_slope,
            Stage.TREE: self._ask_leaf,
            Stage.STEP: self.ask_step,
        }
        places = np.roll(self.rows, -number)[: FOLLOWED * (stage in asks)]
        found = (asks[stage](step, i, data.rows[data.train[i]]) for i in places)
        return next(filter(None, found), None)

    def ask_step(self, step: Round, i: int, row: int) -> Ask | None:
        """`i` is the row's place among the training rows, and `row` its number."""
        before, leaf = step.before[i, self.column], step.leaf_values[i, self.column]
        return typed(
            f"Row {row} has F = {num(before)}, and its leaf in tree {step.n_estimators} is {num(leaf)}. "
            f"At a learning rate of {num(self.boosted.rate)}, what is its new F?",
            step.scores[i, self.column],
            shrunken_step,
            [before, leaf, self.boosted.rate],
            {NO_RATE: before + leaf},
            stale=before,
        )

    def _ask_slope(self, step: Round, i: int, row: int) -> Ask | None:
        y, guess = self.boosted.begin.Y[i, self.column], step.predictions[i, self.column]
        if (number := step.n_estimators) > 1:
            last = self.boosted.rounds[number - 2].predictions[i, self.column]
            if abs(guess - last) < 0.02 * max(abs(y - guess), 0.5):  # The old one is in view.
                return None
        name = "F" if self.boosted.regress else "p"
        opening = f"In round {number}, row {row} has y = {num(y)} and {name} = {num(guess)}."
        return self.slope_question(opening, y, guess)

    def _ask_leaf(self, step: Round, i: int, row: int) -> Ask | None:
        opening = f"Row {row}'s leaf in tree {step.n_estimators}"
        return self.leaf_question(opening, step.new_trees[self.column], step.leaves[i, self.column])

    def _start_formula(self) -> str:
        boosted = self.boosted
        Y, start = boosted.begin.Y, num(boosted.begin.start[self.column])
        total, n = Y[:, self.column].sum(), len(Y)
        if boosted.regress:
            mean = equals(boosted.begin.start[0], np.divide, total, n)
            return rf"F = \frac{{\sum y}}{{n}} = \frac{{{num(total)}}}{{{n}}} {mean}"
        if boosted.width == 1:
            odds = r"\frac{\text{rows with } y = 1}{\text{rows with } y = 0}"
            return rf"F = \ln {odds} = \ln \frac{{{total:.0f}}}{{{n - total:.0f}}} = {start}"
        logs = " + ".join(elide([rf"\ln {size:.0f}" for size in Y.sum(axis=0)], 4, r"\cdots"))
        return rf"F = \ln {total:.0f} - \frac{{{logs}}}{{{boosted.width}}} = {start}"

    def _chance_formula(self, step: Round) -> str:
        if self.boosted.regress:
            return ""
        score, p = step.before[self.at], step.predictions[self.at]
        if self.boosted.width == 1:
            return rf"p = \frac{{1}}{{1 + e^{{{num(-score)}}}}} {equals(p, sigmoid, score)}, \quad "
        scores = step.before[self.rows[0]]
        powers = elide([f"e^{{{num(each)}}}" for each in scores], 3, r"\cdots")
        chance = equals(p, lambda *F: softmax(np.array([F]))[0, self.column], *scores)
        return rf"p = \frac{{e^{{{num(score)}}}}}{{{' + '.join(powers)}}} {chance}, \quad "


def cell(value: float) -> str:
    """Scores that have blown up would not fit a column in full."""
    return fixed(value) if abs(value) < 1e12 else num(value)


def _rows_to_follow(boosted: Boosted) -> Ints:
    """All of a small table. Otherwise a few, spread over the classes and across the plot."""
    data = boosted.data
    if len(data.train) <= BY_HAND:
        return np.arange(len(data.train))
    across, y = data.X[data.train, data.axes[0]], data.y[data.train]
    order = np.lexsort([across] if boosted.regress else [across, y])
    return order[(np.arange(FOLLOWED) * 2 + 1) * len(order) // (2 * FOLLOWED)]
