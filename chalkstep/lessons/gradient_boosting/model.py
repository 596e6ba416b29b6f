"""The settings that the views share, the model that they describe, and its arithmetic."""

from typing import Any

import numpy as np

from algorithms import GradientBoostingClassifier, GradientBoostingRegressor
from algorithms.base import Floats
from algorithms.trees.boosting import Round, _Boosting, negative_gradient
from algorithms.trees.criteria import Variance
from algorithms.trees.gradient_boosting import NewtonLeaves, newton_step
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures.rounding import equals
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, exact, num
from chalkstep.lessons.ensembles.arithmetic import Arithmetic, Code, Stage
from chalkstep.lessons.ensembles.boosted import RATE, Boosted
from chalkstep.lessons.ensembles.inputs import needs
from chalkstep.lessons.ensembles.quiz import MEAN_LEAF, NO_FACTOR, typed
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Contender
from chalkstep.lessons.kit.settings import Choice, Number, Setting, Values

NEEDS = needs("wave")
ROUNDS = Number("rounds", "Rounds", 40, 1, 500)
DEPTH = Number("depth", "Depth of each tree", 2, 1, 6)
LEAVES = Choice(
    "leaves", "Leaf values", "newton", {"newton": "Newton step", "mean": "Mean residual"},
    help="A Newton step allows for the curve of the loss, so it needs fewer rounds.",
)  # fmt: skip


def tree_settings(data: Dataset) -> list[Setting]:
    return [DEPTH] if data.task == "regress" else [DEPTH, LEAVES]


def model_for(data: Dataset, values: Values, rounds: int, **more: Any) -> _Boosting:
    chosen = {"learning_rate": values.get("rate"), "max_depth": values["depth"], **more}
    if data.task == "regress":
        return GradientBoostingRegressor(n_estimators=rounds, **chosen)
    return GradientBoostingClassifier(n_estimators=rounds, leaves=values["leaves"], **chosen)


def fitted(data: Dataset, values: Values, rounds: int, **more: Any) -> Boosted:
    return Boosted(data, model_for(data, values, rounds, **more))


class Residuals(Arithmetic):
    slopes, height = "residuals", "residual"

    def slope_columns(self, step: Round) -> dict[str, Floats]:
        return {"Residual r": step.residuals}

    def slope_formula(self, step: Round) -> str:
        y, guess = self.boosted.begin.Y[self.at], step.predictions[self.at]
        return (
            f"r = y - {'F' if self.boosted.regress else 'p'} = {exact(y)} - {term(num(guess))} "
            + equals(step.residuals[self.at], lambda shown: y - shown, guess)
        )

    def slope_words(self) -> str:
        guess = "its prediction" if self.boosted.regress else "the chance p that the model gives it"
        return f"A row's residual is y less {guess}: the negative gradient of its loss."

    def leaf_formula(self, tree: Tree, leaf: int) -> str:
        (rows, total, *curvature), value = tree.sums[leaf], tree.value[leaf]
        if not curvature:
            mean = equals(value, np.divide, total, rows)
            return rf"\text{{leaf}} = \frac{{\sum r}}{{n}} = \frac{{{num(total)}}}{{{rows:.0f}}} {mean}"
        if curvature[0] < 1e-9:
            return rf"\sum p(1 - p) \text{{ is too small to write; leaf}} = {num(value)}"
        many = self.boosted.width
        step = equals(value, newton_step, total, curvature[0], many)
        factor = rf"\frac{{{many - 1}}}{{{many}}} \times " if many > 1 else ""
        return (
            rf"\text{{leaf}} = {factor}\frac{{\sum r}}{{\sum p(1 - p)}} = "
            rf"{factor}\frac{{{num(total)}}}{{{num(curvature[0])}}} {step}"
        )

    def slope_question(self, opening: str, y: float, guess: float) -> Ask | None:
        return typed(f"{opening} What is its residual?", y - guess, np.subtract, [y, guess])

    def leaf_question(self, opening: str, tree: Tree, leaf: int) -> Ask | None:
        (rows, total, *curvature), value, many = (
            tree.sums[leaf],
            tree.value[leaf],
            self.boosted.width,
        )
        opening += f" holds {count(round(rows), 'row')}, with Σr = {num(total)}"
        if not curvature:
            prompt = f"{opening}. What is its value?"
            return typed(prompt, value, np.divide, [total, rows], stale=total)
        return typed(
            f"{opening} and Σp(1 − p) = {num(curvature[0])}. What is its value"
            f"{f', with K = {many} classes' * (many > 1)}?",
            value,
            newton_step,
            [total, curvature[0], many],
            {MEAN_LEAF: total / rows, NO_FACTOR: value * many / max(many - 1, 1)},
        )

    def leaf_words(self) -> str:
        if self._newton:
            return "Each leaf takes a Newton step, which turns residuals into a change of score."
        return "Each leaf answers with the mean residual of its rows."

    def code(self, stage: Stage) -> Code:
        if stage == Stage.SLOPES:
            return [*self.link_code, negative_gradient]
        return [newton_step if self._newton else Variance.value]

    @property
    def _newton(self) -> bool:
        return isinstance(self.boosted.rounds[0].new_trees[0].task.criterion, NewtonLeaves)


CONTENDER = Contender(
    "gradient-boosting",
    "Gradient boosting",
    [ROUNDS, RATE, DEPTH],
    lambda values: GradientBoostingClassifier(
        n_estimators=values["rounds"], learning_rate=values["rate"], max_depth=values["depth"]
    ),
    text=True,
)
