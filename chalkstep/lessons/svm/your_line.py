"""A line of the user's own, and its margin against the widest."""

from typing import Any

import numpy as np

from algorithms import SVC
from algorithms.base import Floats
from algorithms.smo import half_width, line_margins, line_through
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import dots
from chalkstep.figures.contours import Scores
from chalkstep.figures.linear import worked_sum
from chalkstep.figures.margins import Surface
from chalkstep.figures.panels import Across, Buttons, Down, Handles, Panel, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import count, fixed, num, percent, point
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Points, Values
from chalkstep.lessons.kit.solving import taming_large_values
from chalkstep.lessons.svm import quiz
from chalkstep.lessons.svm.margin import MOST_LISTED, SOFTEN, no_hard_margin
from chalkstep.lessons.svm.model import PAIRS, needs, solved

LINE = Points(
    "line", "Your line", (), 2, 2, per_data=True,
    help="Two points that it passes through, like this: 1, 1; 4, 3. Or drag its ends on the plot.",
)  # fmt: skip
KEYS = [style.Key("your line", style.TEST), style.Key("the best line", style.INK)]


def facing_line(X: Floats, y: Floats, ends: Floats) -> tuple[Floats, float]:
    """w and b of the line through the ends, signed so that most rows are on their own side."""
    w, b = line_through(*ends)
    return (-w, -b) if np.sign(line_margins(X, y, w, b)).sum() < 0 else (w, b)


@taming_large_values
def play(data: Dataset, values: Values) -> Run[int]:
    best = solved(data, values, C=np.inf)
    separable, y = best.stop_ == "converged", 2.0 * data.y - 1
    plane = Plane(data, equal=True, cells=60, include=values["line"])
    ends = (
        np.array(values["line"])
        if values["line"]
        else _first_guess(plane, best if separable else None)
    )
    if len(ends) < 2:
        raise Unsuitable("A line needs two points, typed like this: 1, 1; 4, 3.")
    if np.array_equal(*ends):  # One end was dropped on the other.
        ends[1, 0] += 0.1 * (plane.high[0] - plane.low[0])
    w, b = facing_line(data.Z, y, data.scaler.apply(ends))
    margins, length = line_margins(data.Z, y, w, b), float(np.linalg.norm(w))
    order = np.argsort(margins.round(9), kind="stable")[:MOST_LISTED]
    nearest, wrong = order[0], int(np.sum(margins < -1e-9))
    yours, row = max(margins[nearest], 0), data.rows[nearest]

    distances = Scores(plane, (plane.grid @ w + b) / length)
    tint = style.see_through(style.TEST, 0.22)
    strip = distances.between(-yours, yours) if yours > 1e-9 else []
    feet = data.Z[order] - np.outer((y * margins)[order], w / length)
    drops = plane.place(np.stack([data.Z[order], feet], axis=1))
    measured = [
        plane.paths(strip, style.TEST, 0, fill="toself", fillcolor=tint),
        plane.paths(drops, style.MUTED, 1),
        plane.rings(np.union1d([nearest], plane.shown[margins[plane.shown] < -1e-9])),
    ]
    sends = ["{x},{y};" + LINE.write(ends[1:].tolist()), LINE.write(ends[:1].tolist()) + ";{x},{y}"]
    handles = [Handles([x], [y], {"line": send}) for (x, y), send in zip(ends, sends, strict=True)]
    grips = dots(ends[:, 0], ends[:, 1], style.PAPER, 17, "diamond", edge=style.TEST, edge_width=3)

    verdict = (
        f"Your line leaves {count(wrong, 'row')} on the wrong side, so it has no margin."
        if wrong
        else f"Your margin reaches {num(yours, 4)} to each side, where it meets row {row}."
    )
    columns = {"Your line": margins}
    rule = r"= y \, (w \cdot x + b) \,/\, \lVert w \rVert"
    working = [
        rf"\text{{row {row}'s distance}} {rule}",
        rf"= {'−' * bool(y[nearest] < 0)}({worked_sum(np.append(w, b), data.Z[nearest])})"
        rf" \,/\, {num(length)} {sign_after(w, b, data.Z[nearest], length)} {num(margins[nearest])}",
    ]
    captions = [
        "Drag the two diamonds to part the classes, with as much room on each side as you can.",
        verdict,
        no_hard_margin(best),
    ]
    if separable:
        columns["Best line"] = line_margins(data.Z, y, best.coef_[0], best.intercept_[0])
        widest = half_width(float(np.sum(best.coef_**2)))
        share = "" if wrong else f" That is {percent(min(yours / widest, 1), 0)} of the best."
        captions[2] = f"The widest margin reaches {num(widest, 4)} to each side. {verdict}{share}"

    code: list[Any] = [line_through, line_margins, half_width]

    def frame(stage: int) -> Frame:
        shown = dict(list(columns.items())[:stage])
        under = Surface.of(best).scores(plane).with_margin() if "Best line" in shown else []
        traces = [
            *under,
            *measured[: 3 * stage],
            distances.boundary(style.TEST, 3),
            *plane.points,
            grips,
        ]
        rows = [
            Row(
                [
                    style.key(data.y[i], str(data.rows[i])),
                    point(data.Z[i]),
                    *(fixed(d[i]) for d in shown.values()),
                ],
                mark="best" * bool(stage and i == nearest),
                links=[data.rows[i]],
            )
            for i in (order if stage else np.sort(order))
        ]
        side: list[Panel] = [
            formula(
                *(working if stage else [rf"\text{{a row's distance}} {rule}"]),
                title=f"Your line has w = {point(w)} and b = {num(b)}",
                size=0.22,
            ),
            Table(
                ["Row", "Point", *shown],
                rows,
                title="Distance from the line"
                if stage
                else "The nearest rows"
                if len(order) < len(y)
                else "The rows",
            ),
        ]
        side += [] if separable else [Buttons([SOFTEN], size=0)]
        legend = [*plane.legend, *KEYS[: max(len(shown), 1)]]
        return Frame(
            captions[stage],
            Across([plane.figure(traces, legend=legend, handles=handles, size=1.3), Down(side)]),
            move=["Draw a line", "Measure your margin", "Show the best line"][stage],
            code=code[stage : stage + 1],
            ask=quiz.about_your_line(data, margins) if stage == 1 else None,
        )

    def script() -> Script:
        *slopes, bias = (float(f"{weight:.12g}") for weight in [*w, b])
        return Script(
            f"""w, b = np.array({slopes}), {bias}  # Your line.
distances = line_margins(X, 2 * y - 1, w, b)
print("Rows on the wrong side:", (distances < -1e-9).sum())
print("Least distance:", round(distances.min(), 4))
best = {written(best)}.solve(X, y)
if best.stop_ == "converged":
    print("The widest margin:", round(half_width(np.sum(best.coef_**2)), 4))""",
            uses=[half_width, line_margins],
        )

    notes = [f"y is +1 for {data.classes[1]}. A distance is negative on the wrong side."]
    notes += ["Distances are in scaled units."] * data.scaled
    return Run(range(3), frame, notes=[*plane.notes(painted=False), *notes], script=script)


def _first_guess(plane: Plane, best: SVC | None) -> Floats:
    """A line between the classes that could be bettered."""
    data = plane.data
    middle, along = data.Z.mean(axis=0), np.array([1, 0.3])
    if best:
        w = best.coef_[0]
        middle -= best.decision_function([middle]) * w / (w @ w)
        along = np.array([w[1], -w[0]]) + 0.1 * w
    reach = 0.3 * ((plane.high - plane.low) / data.scaler.unit)[1] * along / np.linalg.norm(along)
    ends = plane.place(np.array([middle - reach, middle + reach]))
    return np.column_stack(
        [
            np.round(v, 1 - int(np.floor(np.log10(s / 3))))
            for v, s in zip(ends.T, plane.high - plane.low, strict=True)
        ]
    )


TIMELINE = Timeline("line", "Your line", needs("maximal-margin"), [LINE, PAIRS], play)
