"""The rows rise into a third dimension, a plane cuts them, and the cut falls back as a curve."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms import SVC
from algorithms.base import Floats
from algorithms.kernels import add_squared_product, add_squared_radius, linear_kernel
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.contours import Scores
from chalkstep.figures.linear import signed_sum
from chalkstep.figures.panels import Across, Down, Row, Table, Trace, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import as_shown, sign_after
from chalkstep.figures.scene import Room
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, fixed, num
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.quizzing import worked_ask
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Values
from chalkstep.lessons.kit.solving import solving, taming_large_values
from chalkstep.lessons.svm.model import PAIRS, line_of, machine, needs, tolerance, trouble


@dataclass(frozen=True)
class Map:
    words: str
    latex: str  # With a slot for each feature.
    lift: Callable[[Floats], Floats]


MAPS = {
    "radius": Map("x₁² + x₂²", "{}^2 + {}^2", add_squared_radius),
    "product": Map("x₁² × x₂²", r"{}^2 \times {}^2", add_squared_product),
}
MAP = Choice("map", "Third feature", "radius", {key: each.words for key, each in MAPS.items()})
MOVES = ["Lay the rows flat", "Lift the rows", "Cut with a plane", "Trace the cut", "Let it fall"]
FLAT, RISEN, CUT, TRACED, FALLEN = range(len(MOVES))


@taming_large_values
def play(data: Dataset, values: Values) -> Run[int]:
    chosen, plane = MAPS[values["map"]], Plane(data, equal=True, cells=70)
    lifted = chosen.lift(data.Z)
    with solving(data):
        model = machine({"C": np.inf}, tol=tolerance(data)).solve(lifted, data.y)
        hard = model.stop_
        if hard != "converged":
            model = machine({"C": 1.0}, tol=tolerance(data)).solve(lifted, data.y)
    weights, heights = line_of(model), lifted[:, 2]
    w, b = weights[:-1], weights[-1]
    decisions, wrong = model.decision_function(lifted), int(np.sum(model.predict(lifted) != data.y))
    room = Room(plane, 0, 1.05 * heights.max(), "x₃")

    def height_at(places: Floats) -> Floats:
        """Of the lifted sheet, which has a hole wherever it leaves the room."""
        sheet = chosen.lift(data.scaler.apply(places.reshape(-1, 2)))[:, 2]
        return np.where(sheet <= room.high[2], sheet, np.nan).reshape(places.shape[:-1])

    floor, scores = room.floor_grid(33), Scores(plane, chosen.lift(plane.grid) @ w + b)
    slopes = w[:2] / data.scaler.unit
    blade = room.cut(np.append(slopes, w[2]), b - slopes @ data.scaler.offset)
    lower, upper = sorted((0, 1), key=lambda c: heights[data.y == c].mean())
    worked = np.sort(np.concatenate([np.flatnonzero(data.y == c)[:2] for c in (0, 1)]))

    def scene_traces(stage: int) -> list[Trace]:
        up = FLAT < stage < FALLEN
        tint = style.see_through(style.TEST, 0.28)
        curve = [np.column_stack([p, height_at(p) if up else 0 * p[:, 0]]) for p in scores.at(0)]
        below, above = (
            room.points(np.flatnonzero(data.y == c), c, heights * up) for c in (lower, upper)
        )
        return [
            room.mesh(
                floor, height_at(floor) if up else 0 * floor[..., 0], style.FAINT, "sheet", 0.5
            ),
            below,
            room.lines(
                [blade] * (stage in (CUT, TRACED)), style.TEST, 1.5, fill="toself", fillcolor=tint
            ),
            room.lines(curve * (stage >= TRACED), style.INK, 3, meta={"glide": "cut"}),
            above,
        ]

    errs = f"{wrong:,} of {count(len(data.y), 'row')} on the wrong side"
    no_plane = "No plane separates the classes" if hard == "not_separable" else (
        f"No separating plane was found in {PAIRS.default:,} pairs"
    )  # fmt: skip
    captions = [
        f"The {len(data.y):,} rows lie flat, in two features. Could one straight line part the classes?",
        f"Each row rises to the height x₃ = {chosen.words}. On average, {data.classes[lower]} reaches "
        f"{num(heights[data.y == lower].mean(), 2)} and {data.classes[upper]} reaches "
        f"{num(heights[data.y == upper].mean(), 2)}.",
        "A flat plane now separates the classes. This is the one with the widest margin."
        if hard == "converged"
        else f"{no_plane}. This one, from a soft margin with C = 1, leaves {errs}.{trouble(model)}",
    ]
    round_cut = bool(
        scores.at(0) and values["map"] == "radius" and abs(w[2]) * np.ptp(heights) > 0.5
    )
    if scores.at(0):
        captions += [
            "The thick line is where the plane meets the lifted sheet: every place whose score f is 0.",
            f"Back on the floor, the flat cut is a {'circular' if round_cut else 'curved'} boundary, "
            f"with {errs}.",
        ]
    else:
        captions += [
            "The plane misses the lifted sheet here, so there is no cut to trace.",
            f"Every place in view is called {data.classes[int(decisions[0] > 0)]}, with {errs}.",
        ]
    a, c = (term(num(x)) for x in data.Z[worked[0]])
    rising = [
        f"x_3 = {chosen.latex.format('x_1', 'x_2')}",
        rf"\text{{row {data.rows[worked[0]]}:}}\ {chosen.latex.format(a, c)} "
        f"{sign_after(data.Z[worked[0]])} {num(heights[worked[0]])}",
    ]

    def ask(stage: int) -> Ask | None:
        if stage == RISEN:
            row = worked[-1]
            prompt = f"To what height x₃ does row {data.rows[row]} rise?"
            return worked_ask(prompt, heights[row], chosen.lift(as_shown(data.Z[[row]]))[0, 2])
        if stage == CUT and hard != "max_iter":
            answer = Pick(["yes", "no"], ["yes" if hard == "converged" else "no"])
            return Ask("Can a flat plane separate the classes now?", answer)
        if stage == TRACED and scores.at(0):
            prompt = (
                "Next comes the line where the plane meets the lifted sheet. What is f along it?"
            )
            return Ask(prompt, Amount(0, slack=0))
        if stage == FALLEN and round_cut:
            shapes = ["a straight line", "a circle, or part of one", "a parabola", "a hyperbola"]
            return Ask("What shape will the cut make on the floor?", Pick(shapes, shapes[1:2]))
        return None

    def frame(stage: int) -> Frame:
        third = f"({chosen.latex.format('x_1', 'x_2')})" if stage == FALLEN else "x_3"
        terms = [
            rf"{num(weight)} \, {name}"
            for weight, name in zip(w, ["x_1", "x_2", third], strict=True)
        ]
        lines = rising if stage < CUT else [rising[0], f"f = {signed_sum([*terms, num(b)])}"]
        rows = [
            Row(
                [
                    style.key(data.y[i], str(data.rows[i])),
                    *(num(x) for x in data.Z[i]),
                    fixed(heights[i]) if stage >= RISEN else "–",
                    fixed(decisions[i]) if stage >= CUT else "–",
                ],
                links=[data.rows[i]],
            )
            for i in worked
        ]
        under = [*scores.shading([1]), scores.boundary()] if stage == FALLEN else []
        side = [
            plane.figure([*under, *plane.points], legend=[], title="From above", size=4.6),
            formula(*lines[: stage + 1]),
            Table(["Row", "x₁", "x₂", "x₃", "f"], rows, size=0),
        ]
        scene = room.scene(scene_traces(stage), legend=plane.legend, title="Drag to turn", size=1.4)
        return Frame(
            captions[stage],
            Across([scene, Down(side)]),
            move=MOVES[stage],
            code=[linear_kernel if stage in (CUT, TRACED) else chosen.lift],
            ask=ask(stage),
        )

    notes = [*plane.notes(painted=False), f"A score f above 0 means {data.classes[1]}."]
    notes += ["x₁, x₂ and x₃ are in scaled units."] * data.scaled
    return Run(range(len(MOVES)), frame, notes=notes, pace=2, script=lambda: _script(chosen, model))


def _script(chosen: Map, model: SVC) -> Script:
    return Script(
        f"""lifted = {chosen.lift.__name__}(X)
for side in (0, 1):
    print("Mean height of class", side, "is", round(lifted[y == side, 2].mean(), 2))
model = {written(model)}.solve(lifted, y)
print("w =", model.coef_[0].round(3).tolist(), "b =", round(model.intercept_[0], 3))
print("Rows on the wrong side:", (model.predict(lifted) != y).sum())""",
        uses=[chosen.lift],
    )


TIMELINE = Timeline("lift", "Lift", needs("circles"), [MAP], play)
