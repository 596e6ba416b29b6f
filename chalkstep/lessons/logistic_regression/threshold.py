"""One fitted model, and every threshold at which it might act."""

import math
from dataclasses import replace

import numpy as np

from algorithms import LogisticRegression
from algorithms.base import Ints
from algorithms.classification_metrics import (
    at_threshold,
    auc,
    confusion_matrix,
    false_positive_rate,
    precision,
    recall,
    roc_curve,
)
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, dots, line
from chalkstep.figures.linear import score_title
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.text import count, num
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import SWEEP_PACE, Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.kit.solving import solving, taming_large_values
from chalkstep.lessons.logistic_regression import quiz
from chalkstep.lessons.logistic_regression.model import L2, OPTIONAL_C, chosen_c, needs, trouble
from chalkstep.lessons.logistic_regression.picture import SHADING_NOTE, Picture

THRESHOLDS = [percent / 100 for percent in range(2, 100, 2)]


@taming_large_values
def play(data: Dataset, values: Values) -> Run[float]:
    with solving(data):
        model = LogisticRegression(C=chosen_c(values)).solve(data.Z[data.train], data.y[data.train])
    held_back = len(set(data.y[data.test])) == 2
    part, rows = ("test", data.test) if held_back else ("training", data.train)
    y, chances = data.y[rows], model.predict_proba(data.Z[rows])[:, 1]
    picture, weights = Picture(data), np.append(model.coef_, model.intercept_)
    z, title = picture.scores(weights), score_title(data, "z", weights)
    alarms, found, _ = roc_curve(y, chances)
    roc = chart(
        [line([0, 1], [0, 1], style.FAINT, 1, "dot"), line(alarms, found, style.TEST, 2.5)],
        axis("false positive rate", -0.04, 1.04),
        axis("recall", -0.04, 1.04),
        title=f"ROC curve, with an area of {num(auc(alarms, found))}",
    )
    keys = [style.key(c, name) for c, name in enumerate(data.classes)]

    def judged(threshold: float) -> tuple[Ints, Ints]:
        called = at_threshold(chances, threshold).astype(int)
        return called, confusion_matrix(y, called, labels=[0, 1])

    def ask(threshold: float) -> Ask | None:
        """When precision changes. The ROC curve is already drawn, but it does not show precision."""
        place = THRESHOLDS.index(threshold)
        if not place:
            return None
        return quiz.about_precision(
            threshold, judged(threshold)[1], judged(THRESHOLDS[place - 1])[1]
        )

    def script() -> Script:
        X, y = ("X_test", "y_test") if held_back else ("X", "y")
        return Script(
            f"""model = {written(model)}.solve(X, y)
p = model.predict_proba({X})[:, 1]
for threshold in [0.1, 0.3, 0.5, 0.7, 0.9]:
    confusion = confusion_matrix({y}, (p >= threshold).astype(int), labels=[0, 1])
    print(f"At {{threshold}}: precision {{precision(confusion):.3f}}, recall {{recall(confusion):.3f}}")
false_positive_rates, recalls, _ = roc_curve({y}, p)
print("Area under the ROC curve:", round(auc(false_positive_rates, recalls), 3))""",
            uses=[auc, confusion_matrix, precision, recall, roc_curve],
        )

    def frame(threshold: float) -> Frame:
        called, confusion = judged(threshold)
        (tn, fp), (fn, tp) = confusion
        wrong = [data.rows[rows[(y == c) & (called != c)]][:200].tolist() for c in (0, 1)]
        table = Table(
            ["True class", *(replace(key, label=f"Called {key.label}") for key in keys)],
            [
                Row([keys[0], f"TN = {tn}", f"FP = {fp}"], links=wrong[0]),
                Row([keys[1], f"FN = {fn}", f"TP = {tp}"], links=wrong[1]),
            ],
            title=f"Confusion matrix of the {count(len(rows), part + ' row')}",
            size=0,
        )
        working = formula(
            _ratio("precision", "TP", "FP", tp, fp, precision(confusion)),
            _ratio("recall", "TP", "FN", tp, fn, recall(confusion)),
            _ratio("false positive rate", "FP", "TN", fp, tn, false_positive_rate(confusion)),
            size=0,
        )
        here = dots([false_positive_rate(confusion)], [recall(confusion)], style.ACCENT, 15)
        mistakes = picture.plane.rings(np.intersect1d(rows[called != y], picture.plane.shown))
        return Frame(
            f"Calling a row “{data.classes[1]}” when p ≥ {threshold:g} finds {tp} of the {tp + fn} such "
            f"{part} rows, with {count(fp, 'false alarm')}.{trouble(model)}",
            Across(
                [
                    picture.figure(picture.chances(z, threshold), title, [mistakes], 1.3),
                    Down([table, working, replace(roc, traces=[*roc.traces, here])]),
                ]
            ),
            move=f"Act at {threshold:.0%}",
            code=[at_threshold, precision, recall, false_positive_rate],
            label=f"p ≥ {threshold:g}",
            ask=ask(threshold),
        )

    notes = [
        *picture.notes,
        f"Rings mark the wrong {part} rows. The model stays: only the threshold moves.",
        SHADING_NOTE,
    ]
    return Run(
        THRESHOLDS, frame, notes=notes, start=THRESHOLDS.index(0.5), pace=SWEEP_PACE, script=script
    )


def _ratio(name: str, top: str, other: str, part: int, rest: int, value: float) -> str:
    answer = r"\text{undefined}" if math.isnan(value) else num(value)
    return (
        rf"\text{{{name}}} = \frac{{\text{{{top}}}}}{{\text{{{top}}} + \text{{{other}}}}}"
        rf" = \frac{{{part}}}{{{part + rest}}} = {answer}"
    )


TIMELINE = Timeline("threshold", "Threshold", needs("two-blobs"), [L2, OPTIONAL_C], play)
