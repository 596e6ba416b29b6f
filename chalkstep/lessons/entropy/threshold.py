"""A threshold slides along one feature, and both children and the gain follow."""

from dataclasses import replace

import numpy as np

from algorithms import DecisionTreeClassifier
from algorithms.trees import impurity, tables
from algorithms.trees.criteria import IMPURITIES
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, dots, line
from chalkstep.figures.panels import Across, Down, Handles, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import exact, num
from chalkstep.figures.trees import formulas
from chalkstep.figures.trees.words import ROUNDING_NOTE, amount, contents, shortened
from chalkstep.lessons.entropy.split import MEASURE, NAMES
from chalkstep.lessons.kit.lesson import SWEEP_PACE, Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Values

MOST_CUTS = 100
NEARBY = 9  # Thresholds listed round the current one.


def play(data: Dataset, values: Values) -> Run[int]:
    feature, name = data.numeric[data.axes[0]], NAMES[values["measure"]]
    model = DecisionTreeClassifier(criterion=values["measure"], max_depth=1)
    tree = model.fit(data.table[[feature]], data.y).tree_
    cuts = tables.thresholds(tree, 0, 0)
    if not len(cuts.gain):
        raise Unsuitable(f"{feature} has one value in every row, so no threshold can split it.")
    is_best = cuts.gain >= cuts.gain.max() - 1e-10
    best = int(is_best.argmax())
    spaced = np.linspace(0, len(cuts.gain) - 1, MOST_CUTS).round().astype(int)
    shown = np.union1d(spaced, [best]).tolist()
    before, plane = tree.impurity.item(0), Plane(data)
    xs, gains = cuts.threshold[shown], cuts.gain[shown].round(6)
    top = 1.15 * gains.max() or 1
    curve = chart(
        [line(xs, gains, style.TEST, 2), dots(xs, gains, style.TEST, 7 if len(xs) < 40 else 4)],
        axis(f"threshold on {feature}", plane.low[0], plane.high[0], showgrid=False),
        axis("gain", -0.05 * top, top),
        handles=[Handles(xs.tolist(), gains.tolist(), {"step": "{i}"}, drag=False)],
    )
    listed = [
        Row(
            [
                exact(cuts.threshold[i]),
                *(contents(tree, side) for side in cuts.sums[i]),
                amount(cuts.after[i]),
                amount(cuts.gain[i]),
                "best" * int(is_best[i]),
            ],
            send={"step": str(step)},
        )
        for step, i in enumerate(shown)
    ]
    classes = [style.key(c, shortened(label, 12)) for c, label in enumerate(data.classes)]

    def frame(step: int) -> Frame:
        i = shown[step]
        at, gain, sizes, each = (
            cuts.threshold.item(i),
            cuts.gain.item(i),
            cuts.sizes[i],
            cuts.impurities[i],
        )
        sides = [("Parent", tree.sums[0], before)]
        sides += zip([f"≤ {exact(at)}", f"> {exact(at)}"], cuts.sums[i], each, strict=True)
        children = Table(
            ["Node", *classes, "Rows", name.capitalize()],
            [
                Row([side, *map(num, [*sums, sums.sum()]), amount(value)])
                for side, sums, value in sides
            ],
            size=0,
        )
        working = formula(
            formulas.weighted_latex(sizes.tolist(), each.tolist(), cuts.after[i]),
            formulas.gain_latex(before, cuts.after[i], gain),
            size=0,
        )
        first = max(0, min(step - NEARBY // 2, len(shown) - NEARBY))
        rows = [
            replace(row, mark="best") if place == step else row
            for place, row in enumerate(listed[first : first + NEARBY], first)
        ]
        (x0, y0), y1 = plane.low, plane.high[1]
        shade = style.see_through(style.TEST, 0.1)
        left = line([x0, at, at, x0], [y0, y0, y1, y1], width=0, fill="toself", fillcolor=shade)
        mark = dots([at], [gain], style.ACCENT, 13)
        remark = "No threshold gains more."
        if not is_best[i]:
            remark = f"The best, {exact(cuts.threshold[best])}, gains {amount(cuts.gain[best])}."
        return Frame(
            f"{shortened(feature, 60)} ≤ {exact(at)} sends {num(sizes[0])} of {len(data.y):,} rows "
            f"left, and takes {name} from {amount(before)} to {amount(cuts.after[i])}: "
            f"a gain of {amount(gain)}. {remark}",
            Across(
                [
                    Down(
                        [
                            plane.figure([left, *plane.points], cursor=at),
                            replace(curve, traces=[*curve.traces, mark], cursor=at),
                        ],
                        size=1.25,
                    ),
                    Down(
                        [
                            children,
                            working,
                            Table(["Threshold", "Left", "Right", "Weighted", "Gain", ""], rows),
                        ]
                    ),
                ]
            ),
            move="Move the threshold",
            code=[IMPURITIES[values["measure"]], impurity.weighted_impurity, impurity.gain],
            label=f"≤ {exact(at)}",
        )

    def script() -> Script:
        measure = IMPURITIES[values["measure"]]
        return Script(
            f"""x = X[:, 0]
values = np.unique(x)
before = {measure.__name__}(np.bincount(y))
for threshold in (values[:-1] + values[1:]) / 2:
    sides = [y[x <= threshold], y[x > threshold]]
    sizes = [len(side) for side in sides]
    each = [{measure.__name__}(np.bincount(side)) for side in sides]
    print(f"x <= {{threshold:.12g}} gains {{gain(before, sizes, each):.3f}}")""",
            uses=[measure, impurity.gain],
        )

    notes = [
        "Thresholds lie midway between neighbouring values.",
        ROUNDING_NOTE,
        *plane.notes(painted=False),
    ]
    if len(shown) < len(cuts.gain):
        notes.append(f"{len(shown)} of the {len(cuts.gain):,} are shown, the best among them.")
    return Run(
        range(len(shown)),
        frame,
        notes=notes,
        start=shown.index(best),
        pace=SWEEP_PACE,
        script=script,
    )


TIMELINE = Timeline(
    "threshold",
    "Slide a threshold",
    Needs(("classify",), "hours-studied", axes=(1, 1), split=False, scale=False),
    [MEASURE],
    play,
)
