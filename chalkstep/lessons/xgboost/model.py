"""The settings that the views share, the model that they describe, and its arithmetic."""

from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from algorithms import XGBClassifier, XGBRegressor
from algorithms.base import Floats
from algorithms.trees.boosting import Round, negative_gradient
from algorithms.trees.tree import Tree
from algorithms.trees.xgboost_rules import (
    SecondOrder,
    before_pruning,
    leaf_weight,
    similarity,
    soft_threshold,
    softmax_hessians,
)
from chalkstep.data.dataset import Dataset
from chalkstep.figures.rounding import equals
from chalkstep.figures.tex import term
from chalkstep.figures.text import exact, num
from chalkstep.lessons.ensembles.arithmetic import Arithmetic, Code, Stage
from chalkstep.lessons.ensembles.boosted import RATE, Boosted
from chalkstep.lessons.ensembles.inputs import needs
from chalkstep.lessons.ensembles.quiz import typed
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Contender
from chalkstep.lessons.kit.settings import Ladder, Number, Values

NEEDS = needs("moons", text=False)
PENALTIES = (0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000)
ROUNDS = Number("rounds", "Rounds", 20, 1, 500)
DEPTH = Number("depth", "Depth of each tree", 3, 1, 6)
LAMBDA = Ladder(
    "lambda", "L2 penalty λ", 1, PENALTIES, help="Added to H, which shrinks small leaves most."
)
ALPHA = Ladder("alpha", "L1 penalty α", 0, PENALTIES, help="Taken off the size of G, down to zero.")
GAMMA = Ladder("gamma", "Least gain γ", 0, PENALTIES, help="A split that gains less is cut off.")
WEIGHT = Ladder(
    "weight", "Least child weight", 1, PENALTIES[:11],
    help="`min_child_weight`: the least H, not the fewest rows, that a branch may have.",
)  # fmt: skip
SETTINGS = [RATE, DEPTH, LAMBDA, ALPHA, GAMMA, WEIGHT]
ARGUMENTS = ["learning_rate", "max_depth", "reg_lambda", "reg_alpha", "gamma", "min_child_weight"]


def arguments(values: Values, rounds: int) -> dict[str, Any]:
    """By the library's own names."""
    chosen = {name: values[setting.name] for name, setting in zip(ARGUMENTS, SETTINGS, strict=True)}
    return {"n_estimators": rounds, **chosen}


def model_for(data: Dataset, values: Values, rounds: int) -> XGBRegressor | XGBClassifier:
    return (XGBRegressor if data.task == "regress" else XGBClassifier)(**arguments(values, rounds))


def fitted(data: Dataset, values: Values, rounds: int) -> Boosted:
    return Boosted(data, model_for(data, values, rounds))


def penalties(tree: Tree) -> SecondOrder:
    return cast(SecondOrder, tree.task.criterion)


def shrunk(tree: Tree, G: float) -> str:
    """G in LaTeX, less what the L1 penalty takes off it."""
    alpha = penalties(tree).reg_alpha
    if not alpha:
        return num(G)
    return f"{num(G)} {'-' if G > 0 else '+'} {num(alpha)}" if abs(G) > alpha else "0"


def weight_formula(tree: Tree, leaf: int) -> str:
    (H, G), rules = tree.sums[leaf], penalties(tree)
    if not tree.value[leaf] and rules.min_child_weight > H:
        least = num(rules.min_child_weight)
        return rf"H = {num(H)} < {least} \text{{, the least child weight, so leaf}} = 0"
    top = r"G \text{ less } \alpha" if rules.reg_alpha else "G"
    weight = equals(tree.value[leaf], leaf_weight, G, H, rules.reg_lambda, rules.reg_alpha)
    return (
        rf"\text{{leaf}} = -\frac{{{top}}}{{H + \lambda}} = "
        rf"-\frac{{{shrunk(tree, G)}}}{{{num(H)} + {num(rules.reg_lambda)}}} {weight}"
    )


def weight_slips(tree: Tree, leaf: int) -> dict[str, float]:
    (H, G), rules = tree.sums[leaf], penalties(tree)
    slips = {}
    if rules.reg_lambda:
        slips["That leaves λ out of the denominator."] = leaf_weight(G, H, 0, rules.reg_alpha)
    if rules.reg_alpha:
        slips["That leaves out α, which comes off the size of G."] = leaf_weight(
            G, H, rules.reg_lambda, 0
        )
    return {says: float(weight) for says, weight in slips.items()}


def gain_of(rules: SecondOrder, *sums: float) -> float:
    """From H and G on the left, the same on the right, and the same for the parent."""
    H, G = np.reshape(sums, (3, 2)).T
    return float(similarity(G, H, rules.reg_lambda, rules.reg_alpha) @ [1, 1, -1])


def with_parent(sides: Floats) -> Floats:
    """`sides` holds (H, G) for the left and the right."""
    return np.vstack([sides, sides.sum(axis=0)])


def gain_formula(tree: Tree, sides: Floats, gain: float) -> str:
    rules, nodes = penalties(tree), with_parent(sides)
    left, right, whole = (
        rf"\frac{{({shrunk(tree, G)})^2}}{{{num(H)} + {num(rules.reg_lambda)}}}" for H, G in nodes
    )
    result = equals(gain, partial(gain_of, rules), *nodes.flat)
    return rf"\text{{gain}} = {left} + {right} - {whole} {result}"


def gain_slips(tree: Tree, sides: Floats, gain: float) -> dict[str, float]:
    rules, nodes = penalties(tree), with_parent(sides)
    slips = {"That has the paper's factor of ½, which the library leaves out.": gain / 2}
    if rules.reg_lambda:
        unpenalised = gain_of(replace(rules, reg_lambda=0), *nodes.flat)
        slips["That leaves λ out of the denominators."] = unpenalised
    if (parent := float(rules.impurity(nodes[2]))) > 1e-9:
        slips["That is left + right. Take away the parent's similarity."] = gain + parent
    return slips


def gain_question(opening: str, tree: Tree, sides: Floats, gain: float) -> Ask | None:
    left, right = (f"G = {num(G)}, H = {num(H)}" for H, G in sides)
    rules = penalties(tree)
    return typed(
        f"{opening} has {left} on the left, and {right} on the right. "
        f"With {_penalty_words(rules)}, what is its gain?",
        gain,
        lambda *sums: gain_of(rules, *with_parent(np.reshape(sums, (2, 2))).flat),
        sides.ravel().tolist(),
        gain_slips(tree, sides, gain),
    )


def _penalty_words(rules: SecondOrder) -> str:
    return f"λ = {num(rules.reg_lambda)}" + f" and α = {num(rules.reg_alpha)}" * bool(
        rules.reg_alpha
    )


class Gradients(Arithmetic):
    slopes, height = "gradients", "negative gradient"

    def slope_columns(self, step: Round) -> dict[str, Floats]:
        return {"g": step.gradients, "h": step.hessians}

    def slope_formula(self, step: Round) -> str:
        y, guess = self.boosted.begin.Y[self.at], step.predictions[self.at]
        g = equals(step.gradients[self.at], lambda shown: shown - y, guess)
        if self.boosted.regress:
            return rf"g = F - y = {num(guess)} - {term(exact(y))} {g}, \quad h = 1"
        if self._softmax:
            h = equals(step.hessians[self.at], lambda p: abs(p - y), guess)
            return rf"g = p - y {g}, \quad h = \lvert g \rvert {h}"
        h = equals(step.hessians[self.at], lambda p: p * (1 - p), guess)
        return rf"g = p - y {g}, \quad h = p(1 - p) {h}"

    def slope_words(self) -> str:
        if self._softmax:
            return "Each row's loss has a slope, the gradient g = p − y, and h = |g| stands in for the Hessian."
        g, h = ("F − y", "1") if self.boosted.regress else ("p − y", "p(1 − p)")
        return f"Each row's loss has a slope, the gradient g = {g}, and a curvature, the Hessian h = {h}."

    def leaf_formula(self, tree: Tree, leaf: int) -> str:
        return weight_formula(tree, leaf)

    def slope_question(self, opening: str, y: float, guess: float) -> Ask | None:
        residual = {"That is the residual. The gradient has the other sign.": y - guess}
        prompt = f"{opening} What is its gradient g?"
        return typed(prompt, guess - y, np.subtract, [guess, y], residual)

    def leaf_question(self, opening: str, tree: Tree, leaf: int) -> Ask | None:
        (H, G), rules = tree.sums[leaf], penalties(tree)
        return typed(
            f"{opening} has G = {num(G)} and H = {num(H)}. With {_penalty_words(rules)}, "
            "what is its weight?",
            tree.value[leaf],
            leaf_weight,
            [G, H, rules.reg_lambda, rules.reg_alpha],
            weight_slips(tree, leaf),
        )

    def leaf_words(self) -> str:
        return "A leaf adds up its rows' g and h as G and H, and its weight comes from those."

    def code(self, stage: Stage) -> Code:
        if stage == Stage.SLOPES:
            hessians = softmax_hessians if self._softmax else type(self.boosted.loss).hessians
            return [*self.link_code, negative_gradient, hessians]
        return [leaf_weight, soft_threshold]

    def as_grown(self, tree: Tree) -> Tree:
        return before_pruning(tree)

    @property
    def _softmax(self) -> bool:
        return self.boosted.width > 1


_UNTUNED = {setting.name: setting.default for setting in SETTINGS}
CONTENDER = Contender(
    "xgboost",
    "XGBoost",
    [ROUNDS, RATE, DEPTH, LAMBDA, GAMMA],
    lambda values: XGBClassifier(**arguments({**_UNTUNED, **values}, values["rounds"])),
)
