"""SMO, pair by pair."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np

from algorithms import SVC
from algorithms.base import Step
from algorithms.smo import (
    LEAP_EVERY,
    best_partner,
    best_together,
    dual_objective,
    pair_step,
    primal_objective,
    rooms,
)
from algorithms.svm import Optimise
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, counting_axis, dots, line
from chalkstep.figures.margins import MARGIN_KEY, Surface
from chalkstep.figures.panels import Across, Down, Formula, Row, Table, formula
from chalkstep.figures.rounding import as_shown, sign_after
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, fixed, num
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.quizzing import worked_ask
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.kit.solving import solving, taming_large_values
from chalkstep.lessons.svm import quiz
from chalkstep.lessons.svm.board import MOVED, Board
from chalkstep.lessons.svm.model import KERNEL_SETTINGS, PAIRS, C, machine, needs

Move = tuple[Optimise, Optimise]  # Before and after one pair.
EARLY, GROWTH = 20, 1.15
CURVE_KEYS = [style.Key("primal", style.ACCENT), style.Key("dual", style.TEST)]


def kept_moves(steps: Iterable[Step]) -> Iterator[Move]:
    """The start, the early pairs, ever fewer later ones, the first leap, and the last pair."""
    machine_steps = (step for step in steps if isinstance(step, Optimise))
    first, due, seen_leap = next(machine_steps), 0.0, False
    for before, step in pairwise(chain([first, first], machine_steps)):
        if step.n_iter >= due or step.stop or (step.leapt and not seen_leap):
            due, seen_leap = step.n_iter * GROWTH * (step.n_iter >= EARLY), seen_leap or step.leapt
            yield before, step


@taming_large_values
def play(original: Dataset, values: Values) -> Run[int]:
    board, model = Board(original, values), machine(values)
    plane, data = board.plane, board.data
    with solving(data):
        moves = list(kept_moves(watched(model.steps(board.Z, data.y), model.max_iter)))
    largest = max(step.alphas.max() for _, step in moves) or 1
    pairs, primals, duals = np.transpose([(s.n_iter, s.primal, s.dual) for _, s in moves])
    floor = max(duals[min(1, len(duals) - 1)], 1e-9 * primals[0]) / 2
    axes = (
        counting_axis("pairs moved", 0, max(int(pairs[-1]), 1)),
        axis("objective", floor, 1.5 * primals.max(), log=True, dtick=1, exponentformat="power"),
    )

    def frame(k: int) -> Frame:
        before, step = moves[k]
        support, pair = np.flatnonzero(step.alphas), list(step.pair or ())
        betas = (step.alphas * step.y)[support]
        surface = Surface(model.kernel_, board.Z[support], betas, step.bias)
        sizes = plane.point_size * (0.75 + 1.35 * np.sqrt(step.alphas / largest))
        idle = np.flatnonzero(step.alphas == 0)
        traces = [
            *(surface.scores(plane).with_margin() if len(support) else []),
            plane.paths([plane.xy[pair]], style.ACCENT, 2),
            *plane.labelled(idle, size=0.75 * plane.point_size, opacity=0.55 if k else 1),
            *plane.labelled(support, size=sizes),
            dots(
                plane.xy[pair, 0],
                plane.xy[pair, 1],
                style.ACCENT,
                2.1 * plane.point_size + 9,
                "circle-open",
                edge_width=2,
            ),
        ]
        curves = []
        for key, heights in zip(CURVE_KEYS, (primals, np.maximum(duals, floor)), strict=True):
            so_far = pairs[: k + 1], heights[: k + 1]
            curves += [
                line(*so_far, key.colour),
                dots(pairs[k : k + 1], heights[k : k + 1], key.colour, 10),
            ]
        sign = sign_after(step.primal, step.dual).replace(r"\approx", "≈")
        gap = f"Duality gap: {num(step.primal)} − {num(step.dual)} {sign} {num(step.gap)}"
        side = [
            _table(data, before, step, model.C),
            _working(before, step, model.C),
            chart(curves, *axes, legend=CURVE_KEYS, title=gap, size=1.45),
            *board.buttons(),
        ]
        keys = [style.Key("the chosen pair", style.ACCENT, "circle-open"), MARGIN_KEY]
        code: list[Any] = [best_partner, rooms, pair_step, *[best_together] * step.leapt]
        return Frame(
            _caption(data, step),
            Across([board.figure(traces, keys), Down(side)]),
            move="Move a pair"
            if k < 1 or step.n_iter == pairs[k - 1] + 1
            else f"Skip to pair {step.n_iter:,}",
            code=code if k else [dual_objective, primal_objective],
            label=f"Pair {step.n_iter:,}" if k else "Start",
            ask=_ask(data, before, step, model.C, k),
        )

    rule = "A point grows with its α. Ties go to the earlier row."
    return Run(
        range(len(moves)),
        frame,
        notes=[*board.notes, rule],
        pace=0.8,
        script=lambda: _script(board, model),
    )


def _script(board: Board, model: SVC) -> Script:
    lines = f"""model = {written(model)}
for step in model.steps(X, y):
    if isinstance(step, Optimise) and (step.n_iter <= 10 or step.stop):
        print(f"Pair {{step.n_iter}}: primal {{step.primal:.3f}}, dual {{step.dual:.3f}}")
print("It stopped:", model.stop_)
print("Support vectors:", len(model.support_))"""
    return board.script(lines, Optimise)


def _ask(data: Dataset, before: Optimise, step: Optimise, penalty: float, turn: int) -> Ask | None:
    """In turn the step t, and an α after it. The prompt has all that is needed."""
    if not step.pair:
        return None
    pair, limits = list(step.pair), room_for(before, step.pair, penalty)
    moved, (i, j) = pair_step(step.residual_gap, step.curvature, *limits), data.rows[pair]
    lead = f"Pair {step.n_iter:,} has row {i} as i and row {j} as j."
    if turn % 2:
        gap, curvature, *room = as_shown([step.residual_gap, step.curvature, *limits], 4)
        return worked_ask(
            f"{lead} Eᵢ − Eⱼ is {num(gap, 4)}, the denominator is {num(curvature, 4)}, and the rooms are "
            f"{num(room[0], 4)} and {num(room[1], 4)}. What is t?",
            moved,
            pair_step(gap, curvature or step.curvature, *room),
            {quiz.NO_ROOM: step.residual_gap / step.curvature},
        )
    place = turn // 2 % 2
    alpha, y = before.alphas[pair[place]], step.y[pair[place]]
    change = y * (moved, -moved)[place]
    return worked_ask(
        f"{lead} Row {(i, j)[place]} has y = {'+' * bool(y > 0)}{num(y)} and α = {num(alpha, 4)}, "
        f"and t = {num(moved, 4)}. What is its α after this pair?",
        alpha + change,
        as_shown([alpha, change], 4).sum(),
        {quiz.AGAINST_Y: alpha - change},
    )


def _caption(data: Dataset, step: Optimise) -> str:
    vectors = count(int(np.count_nonzero(step.alphas)), "support vector")
    leap = (
        f" After this pair the free αs all moved together, as they may every {LEAP_EVERY}."
        * step.leapt
    )
    if step.stop == "converged":
        return (
            f"It converged after {count(step.n_iter, 'pair')}: no pair is worth moving, and the duality "
            f"gap is down to {num(step.gap)}, with {vectors}.{leap}"
        )
    if step.stop:
        return (
            f"It stopped at its limit of {count(step.n_iter, 'pair')}, before converging: the duality "
            f"gap is still {num(step.gap)}.{leap}"
        )
    if not step.pair:
        return (
            "Every α starts at 0, so there is no boundary yet. SMO changes two at a time, raising the "
            "dual until it meets the primal."
        )
    i, j = data.rows[list(step.pair)]
    return (
        f"Pair {step.n_iter:,} is rows {i} and {j}. Moving their αs lifts the dual to {num(step.dual)}, "
        f"and leaves {vectors}.{leap}"
    )


def room_for(before: Optimise, pair: tuple[int, int], penalty: float) -> tuple[float, float]:
    """The room at i, and the room at j."""
    to_rise, to_fall = rooms(before.alphas, before.y, penalty)
    return to_rise[pair[0]], to_fall[pair[1]]


def _table(data: Dataset, before: Optimise, step: Optimise, penalty: float) -> Table:
    """The αs after the pair alone, without any leap that followed it."""
    columns = ["", "Row", "y", "E = y − f(x)", "α before", "α after"]
    rows = [Row([name, *"–" * 5], mark="faint") for name in "ij"]
    title = "i has the largest E that can rise; j then gains the dual most"
    if not step.pair:
        return Table(columns, rows, title=title, size=0)
    moved = pair_step(step.residual_gap, step.curvature, *room_for(before, step.pair, penalty))
    for place, row in enumerate(step.pair):
        after = before.alphas[row] + step.y[row] * (moved, -moved)[place]
        numbers = (step.y[row] - before.decisions[row], before.alphas[row], after)
        name = style.key(data.y[row], str(data.rows[row]))
        side = "+1" if step.y[row] > 0 else "−1"
        rows[place] = Row(
            ["ij"[place], name, side, *(fixed(n, 4) for n in numbers)], links=[data.rows[row]]
        )
    return Table(columns, rows, title=title, size=0)


def _working(before: Optimise, step: Optimise, penalty: float) -> Formula:
    rule = r"t = \min\left(\frac{E_i - E_j}{K_{ii} + K_{jj} - 2K_{ij}},\ \text{room}_i,\ \text{room}_j\right)"
    title = "yα rises by t at i and falls by t at j; each α stays in 0 to C"
    if not step.pair:
        return formula(rule, title=title, size=0.8)
    (i, j), (to_rise, to_fall) = step.pair, room_for(before, step.pair, penalty)
    errors = step.y - before.decisions
    moved = pair_step(step.residual_gap, step.curvature, to_rise, to_fall)
    sign = "=" if moved in (to_rise, to_fall) else sign_after(errors[[i, j]], step.curvature)
    return formula(
        rule,
        rf"\phantom{{t}} = \min\left(\frac{{{num(errors[i], 4)} - {term(num(errors[j], 4))}}}"
        rf"{{{num(step.curvature, 4)}}},\ {num(to_rise, 4)},\ {num(to_fall, 4)}\right) {sign} {num(moved, 4)}",
        title=title,
        size=0.8,
    )


TIMELINE = Timeline("smo", "SMO", needs("two-blobs"), [C, *KERNEL_SETTINGS, MOVED, PAIRS], play)
