"""An RBF machine's surface, built up one support vector at a time."""

from dataclasses import replace

import numpy as np

from algorithms import SVC
from algorithms.base import Floats, Ints
from algorithms.kernels import Kernel, rbf_kernel
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.distance import sum_of_gaps
from chalkstep.figures.margins import Surface
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import as_shown
from chalkstep.figures.scene import Room
from chalkstep.figures.text import count, fixed, num, point
from chalkstep.lessons.kit.asking import Ask, Pick
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.query import QUERY_KEY, query_mark, query_moves, query_row, query_setting
from chalkstep.lessons.kit.quizzing import worked_ask
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.kit.solving import taming_large_values
from chalkstep.lessons.svm.model import GAMMA, PAIRS, C, needs, solved, trouble

KNOTS = 29
LISTED = 3
UNSQUARED = "That uses the distance itself. The RBF kernel has its square."
OPENS_AT = 4  # Enough bumps to show the idea, with more to add.


def in_turns(model: SVC) -> Ints:
    """An order for the support vectors in which neither class swamps the surface on the way."""
    turn = np.concatenate([(np.arange(n) + 0.5) / n for n in model.n_support_])
    return np.argsort(turn, kind="stable")


@taming_large_values
def play(data: Dataset, values: Values) -> Run[int]:
    model, place = solved(data, values, kernel="rbf"), query_row(data, values)
    order = in_turns(model)
    rows, betas, bias = model.support_[order], model.dual_coef_[0, order], model.intercept_[0]
    vectors, query, kernel = data.Z[rows], data.scaler.apply(place), model.kernel_
    alike = kernel(query[None], vectors)[0]
    totals = bias + np.append(0, np.cumsum(betas * alike))

    plane = Plane(data, equal=True, cells=70, include=place)
    ticks = data.scaler.apply(np.linspace(plane.low, plane.high, KNOTS)).T
    counts = thinned(range(len(rows) + 1), 36, 16)
    nets = {
        k: kernel.weighted_sum_on_grid(ticks[0], ticks[1], vectors[:k], betas[:k]) + bias
        for k in counts
    }
    every_net = np.array(list(nets.values()))
    room = Room(plane, min(every_net.min(), -1), max(every_net.max(), 1), "f")
    floor = room.floor_grid(KNOTS)
    faint, moves = (
        plane.labelled(data.train, size=4, opacity=0.35),
        query_moves(plane, place, place),
    )
    sides = [
        style.Key(f"f {sign} 0: {data.classes[c]}", style.colour(c)) for c, sign in enumerate("<>")
    ]

    def caption(k: int) -> str:
        if not k:
            return (
                f"The surface starts flat, at the bias b = {num(bias)}. Each of the {len(rows):,} support "
                "vectors will add a bump, up or down according to its class."
            )
        if k == len(rows):
            return (
                f"With all {k:,} bumps, the surface is the machine's f(x), and the boundary is where it "
                f"crosses 0. At the query f = {num(totals[k])}, which means "
                f"{data.classes[int(totals[k] > 0)]}.{trouble(model)}"
            )
        return (
            f"Support vector {k:,} of {len(rows):,} is row {data.rows[rows[k - 1]]}, of class "
            f"{data.classes[data.y[rows[k - 1]]]}. It adds a bump of height αy = {num(betas[k - 1])}, "
            f"of which {num(betas[k - 1] * alike[k - 1])} reaches the query."
        )

    def table(k: int) -> Table:
        first = max(0, k - LISTED + 1)
        start = Row(
            [f"b and {count(first, 'bump')}" if first else "b", "", "", "", fixed(totals[first])],
            mark="faint",
        )
        lines = [
            Row(
                [
                    style.key(data.y[rows[i]], f"Row {data.rows[rows[i]]}"),
                    *map(fixed, (betas[i], alike[i], betas[i] * alike[i], totals[i + 1])),
                ],
                mark="best" * (i == k - 1),
                links=[data.rows[rows[i]]],
            )
            for i in range(first, k)
        ]
        return Table(["At the query", "αy", "K", "αy K", "f so far"], [start, *lines], size=1.7)

    def ask(i: int) -> Ask | None:
        """K or the bump's share, if much of it reaches the query; otherwise only its direction."""
        ends = as_shown([vectors[i], query])
        by_hand, beta = kernel(ends[:1], ends[1:])[0, 0], betas[i]
        lead = (
            f"Row {data.rows[rows[i]]} is at {point(ends[0])} and the query at {point(ends[1])}, with "
            f"γ = {kernel.gamma:g}."
        )
        if i % 2:
            prompt = f"{lead} Its αy is {num(beta)}. How much does its bump add at the query?"
            number = worked_ask(prompt, beta * alike[i], as_shown(beta) * by_hand)
        else:
            slips = {UNSQUARED: np.exp(-kernel.gamma * np.linalg.norm(vectors[i] - query))}
            number = worked_ask(f"{lead} What is K?", alike[i], by_hand, slips)
        return number or Ask(
            f"Row {data.rows[rows[i]]}, of class {data.classes[data.y[rows[i]]]}, adds a bump. Which way?",
            Pick(["up", "down"], ["up" if beta > 0 else "down"]),
        )

    def frame(k: int) -> Frame:
        scores = Surface(kernel, vectors[:k], betas[:k], bias).scores(plane)
        level = [np.column_stack([piece, np.zeros(len(piece))]) for piece in scores.at(0)]
        net = [
            room.mesh(floor, nets[k], style.colour(0), "below", 0.8),
            room.mesh(floor, np.where(nets[k] > 0, nets[k], np.nan), style.colour(1), "above", 1.3),
            room.lines(level, style.INK, 2),
        ]
        traces = [
            *scores.shading([1]),
            scores.boundary(),
            *faint,
            *plane.labelled(rows[:k], thin=False),
        ]
        traces += [plane.rings(rows[:k][-1:]), query_mark(place)]
        working = (
            rf"K = \exp({num(-kernel.gamma)} \times [{sum_of_gaps(query, vectors[k - 1])}])"
            if k
            else r"f(x) = b + \textstyle\sum \alpha y \, K(\text{vector}, x)"
        )
        side = [
            plane.figure(traces, legend=[QUERY_KEY], size=6, **moves),
            formula(working, size=0.6),
            table(k),
        ]
        return Frame(
            caption(k),
            Across([room.scene(net, legend=sides, title="Drag to turn", size=1.3), Down(side)]),
            move="Add a bump" if k - 1 in nets or not k else "Add more bumps",
            code=[rbf_kernel, Kernel.weighted_sum],
            label=count(k, "bump"),
            ask=ask(k - 1) if k else None,
        )

    notes = [
        *plane.notes(painted=False),
        "The machine is already trained, so the bumps may come in any order.",
    ]
    notes += ["Distances are in scaled units."] * data.scaled
    start = min(OPENS_AT, len(counts) - 2)
    return Run(
        counts, frame, notes=notes, start=start, pace=0.8, script=lambda: _script(model, query)
    )


def _script(model: SVC, query: Floats) -> Script:
    return Script(
        f"""model = {written(model)}.solve(X, y)
query = np.array([{written(query)}])
K = rbf_kernel(query, model.support_vectors_, model.gamma)[0]
bumps, b = model.dual_coef_[0] * K, model.intercept_[0]
print("Support vectors:", len(bumps))
print("b =", round(b, 3))
print("f at the query:", round(b + bumps.sum(), 3))""",
        uses=[rbf_kernel],
    )


TIMELINE = Timeline(
    "bumps",
    "RBF bumps",
    needs("moons"),
    lambda data: [replace(GAMMA, default=2), C, query_setting(data), PAIRS],
    play,
)
