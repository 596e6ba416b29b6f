"""A whole run of SMO, by hand."""

from itertools import pairwise

import numpy as np

from algorithms import SVC
from algorithms.base import Floats
from algorithms.smo import (
    pair_step,
)
from algorithms.svm import Optimise
from chalkstep.exercises.kinds import Block, Part, Question
from chalkstep.exercises.linear import (
    SVM_OWN,
    is_neat,
    products,
    sheet,
    squares,
    table_of,
    weight_boxes,
)
from chalkstep.exercises.points import places
from chalkstep.exercises.slips import telling
from chalkstep.figures.linear import signed_sum
from chalkstep.figures.tex import term
from chalkstep.figures.text import num, point
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask
from chalkstep.lessons.svm.quiz import AGAINST_Y, NO_ROOM
from chalkstep.lessons.svm.solver import room_for


def smo_by_hand(rng: np.random.Generator) -> Question | None:
    X, y, C = places(rng, 4, 0, 3), rng.permutation([-1, -1, 1, 1]), rng.choice([0.3, 1, 1, 3])
    model, steps = SVC(C=C, kernel="linear", max_iter=3), []
    for step in model.steps(X, y):
        if isinstance(step, Optimise):
            if not is_neat(step.alphas):
                return None
            steps.append(step)
    alphas = steps[-1].alphas.round(2)
    free, w = np.flatnonzero((alphas > 0) & (alphas < C)), alphas * y @ X
    if model.stop_ != "converged" or len(steps) < 3 or not len(free) or np.abs(w).max() < 0.1:
        return None
    parts = [_pair(X, C, before, step) for before, step in pairwise(steps)]
    row = free[0]
    b = y[row] - w @ X[row]
    task = "What are w and b? A row with 0 < α < C has f(x) = w·x + b = y."
    last = Part(
        Ask(
            f"No pair is now worth moving, and α = {point(alphas)}. {task}",
            weight_boxes(np.append(w, b)),
        ),
        "Add up α y x over the rows. Then find b from a row that lies on the margin.",
        [
            _sum_of_rows(X, alphas * y),
            f"Row {row + 1} has 0 < α < C, so b = y − w·x = {num(y[row])} − ({products(w, X[row])}) = {num(b)}",
        ],
        f"{SVM_OWN}&margin=soft&C={C:g}&step=0",
        on_paper=f"No pair is now worth moving. {task}",
    )
    given = (
        f"Run SMO with a linear kernel and C = {C:g}, from every α at 0. At any time w = Σ α y x, and "
        "a row's error is E = y − w·x, since the bias would cancel. For a pair of rows i and j, yα "
        "rises by t at i and falls by t at j. Take t = (Eᵢ − Eⱼ) / |xᵢ − xⱼ|², or as much of that as "
        "keeps both αs from 0 to C."
    )
    return Question([given], [*parts, last], table=table_of(X, y=y), label="y")


def _pair(X: Floats, C: float, before: Optimise, step: Optimise) -> Part:
    assert step.pair
    pair, y, room = list(step.pair), step.y, room_for(before, step.pair, C)
    (i, j), t = np.add(pair, 1), pair_step(step.residual_gap, step.curvature, *room)
    w = before.alphas * y @ X
    errors = (y - X @ w)[pair]
    slips = {
        NO_ROOM: step.residual_gap / step.curvature,
        "That divides by the distance between the rows. It needs the square of that.": pair_step(
            step.residual_gap, np.sqrt(step.curvature), *room
        ),
    }
    slips = telling(round(t, 6), {says: round(slip, 6) for says, slip in slips.items()})
    old, new = before.alphas[pair], step.alphas[pair].round(2)
    boxes = [
        Amount(now, {AGAINST_Y: 2 * was - now}, name=f"α of row {row}")
        for row, was, now in zip((i, j), old, new, strict=True)
    ]
    task = f"Pair {step.n_iter} has row {i} as i and row {j} as j. What are t and their new αs?"
    state = f"So far α = {point(before.alphas)}. " * bool(before.n_iter)
    working: list[Block] = [
        _sum_of_rows(X, before.alphas * y),
        sheet(
            ["Row", "y", "w·x", "E", "α before", "Room", "α after"],
            (i, j), y[pair], [products(w, x) for x in X[pair]], errors, old, room, new,
        ),
        f"t = min(({num(errors[0])} − {term(num(errors[1]))}) / ({squares(X[pair[0]] - X[pair[1]])}), "
        f"{num(room[0])}, {num(room[1])}) = {num(t)}",
    ]  # fmt: skip
    return Part(
        Ask(state + task, Amounts([Amount(t, slips, name="t"), *boxes])),
        "Find w from the αs so far, then both errors. Check that neither α leaves the range 0 to C.",
        working,
        f"{SVM_OWN}&timeline=smo&C={C:g}&step={step.n_iter}",
        on_paper=task,
    )


def _sum_of_rows(X: Floats, betas: Floats) -> str:
    terms = [f"{num(beta)} × {point(x)}" for beta, x in zip(betas, X, strict=True) if beta]
    return f"w = Σ α y x = {f'{signed_sum(terms)} = ' if terms else ''}{point(betas @ X)}"
