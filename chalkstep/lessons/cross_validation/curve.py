"""The validation curve: cross-validate each value of a setting, choose one, then test it once."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, cast

import numpy as np

from algorithms import KNeighborsClassifier
from algorithms.base import Ints
from algorithms.cross_validation import (
    Model,
    Summary,
    best_setting,
    fit_afresh,
    share_right,
    summarise,
)
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, counting_axis, dots, line
from chalkstep.figures.panels import Across, Down, Figure, Panel, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, fixed, listing
from chalkstep.lessons.cross_validation import working
from chalkstep.lessons.cross_validation.folds import MODEL, WRONG
from chalkstep.lessons.judging.entrants import refit_remark, stop_notes, troubles
from chalkstep.lessons.judging.preparing import grid_of, rows_of
from chalkstep.lessons.judging.sampling import within_limits
from chalkstep.lessons.judging.scripting import trial_script
from chalkstep.lessons.judging.trial import (
    NEEDS,
    Trial,
    fold_settings,
    plane_for,
    splitter_for,
)
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Ladder, Number, Setting, Values

MOST_VALUES, HIGHEST = 12, 100
MOST_FITS, MOST_ENSEMBLES = 4000, 200
ALIKE = 0.01  # Training accuracies this close are no sign of overfitting or underfitting.


@dataclass(frozen=True)
class Result:
    value: float
    trial: Trial
    validation: Summary
    training: float
    stops: set[str]


def settings(data: Dataset) -> list[Setting]:
    return [MODEL.choice(), *MODEL.settings(first=1), *fold_settings(data)]


def candidates(setting: Setting) -> list[float]:
    """A ladder's rungs; or whole numbers, ever further apart if there are many."""
    if isinstance(setting, Ladder):
        return list(setting.rungs)
    assert isinstance(setting, Number)
    low, high = int(setting.low), min(int(setting.high), HIGHEST)
    if high - low <= MOST_VALUES + 2:
        return list(range(low, high + 1))
    return sorted({round(value) for value in np.geomspace(low, high, MOST_VALUES)})


def play(whole: Dataset, values: Values) -> Run[int]:
    data, notes = within_limits(whole, [MODEL.entrant(values)])
    trial = Trial(data, MODEL.entrant(values), splitter_for(data, values), values["scaling"])
    setting = trial.entrant.contender.settings[0]
    results, refused = _results(trial, candidates(setting))
    best = best_setting(np.array([result.validation.mean for result in results]))
    curves, plane = _curves(setting, results, best), plane_for(data)

    def named(i: int) -> str:
        return f"{setting.label} = {setting.write(results[i].value)}"

    grids: dict[int, Ints] = {}

    def painted(plane: Plane, i: int, model: Model) -> Ints:
        """After the frame in view, one search for the grid's neighbours serves every k."""
        if i not in grids and grids and isinstance(model, KNeighborsClassifier):
            rows, ks = trial.as_seen(grid_of(plane), slice(None)), [int(r.value) for r in results]
            grids.update(enumerate(model.predict_for_each_k(rows, ks)))
        if i not in grids:
            grids[i] = results[i].trial.answers(grid_of(plane), model)
        return grids[i]

    @cache
    def refitted(i: int) -> tuple[str, Ints, str]:
        """Its regions, its answers for the test rows if it is the winner, and any remark on the fit."""
        tried = results[i].trial
        model, tested = tried.refit(), i == best and len(data.test)
        image = plane.regions(painted(plane, i, model)) if plane else ""
        said = tried.answers(rows_of(data, data.test), model) if tested else data.test[:0]
        return image, said, refit_remark([model])

    def frame(i: int) -> Frame:
        last, i = i == len(results), best if i == len(results) else i
        result, wrong = results[i], data.test[:0]
        image, said, remark = refitted(i)
        caption = (
            f"With {named(i)}, accuracy is {fixed(result.training)} on the training folds and "
            f"{working.plus_minus(result.validation)} on the held-out ones. "
            f"{_diagnosis(result, results[best])}"
        )
        sums, move, label = working.mean_formula(result.validation), "Try the next value", named(i)
        code: list[Any] = [summarise]
        if last:
            caption = f"Cross-validation chose {named(i)}, with {fixed(result.validation.mean)}. "
            move, label, code = "Choose the best", "chosen", [best_setting]
            if len(data.test):
                wrong, tested = data.test[said != data.y[data.test]], len(data.test)
                caption += (
                    f"Refitted on all {len(data.train):,} training rows, it scores "
                    f"{fixed(share_right(said, data.y[data.test]))} on the {count(tested, 'test row')}, "
                    "which had no say in the choice. That is the figure to report."
                )
                sums = working.accuracy_formula(tested - len(wrong), tested, "test accuracy")
                move, code = "Choose, then test", [best_setting, fit_afresh, share_right]
            else:
                caption += (
                    "The winner's score tends to flatter it: raise the test share to check it."
                )
        side: list[Panel] = [
            replace(curves, cursor=result.value),
            formula(sums, size=0.5),
            _table(setting, results, i, best),
        ]
        panels: list[Panel] = [Down(side)]
        if plane:
            traces, legend = (
                [*plane.labelled(data.train)],
                [*plane.legend, *[WRONG] * bool(len(data.test))],
            )
            if last:
                traces = [*plane.points, plane.rings(np.intersect1d(wrong, plane.shown))]
            title = f"Fitted on all the training rows, with {named(i)}"
            panels.insert(
                0, plane.figure(traces, image=image, legend=legend, title=title, size=1.1)
            )
        return Frame(caption + remark, Across(panels), move=move, code=code, label=label)

    notes += plane.notes(painted=True) if plane else []
    if len(data.test):
        notes.append("The test rows stay hidden until the last step.")
    if refused:
        notes.append(f"These rows cannot be fitted at {listing(map(setting.write, refused))}.")
    notes += stop_notes({trial.entrant.title: {stop for r in results for stop in r.stops}})
    notes.append("The band is ± 1 sd of the folds. A tie goes to the lowest value.")
    return Run(
        range(len(results) + 1),
        frame,
        notes=notes,
        pace=0.8,
        script=lambda: _script(whole, trial, results),
    )


class Varied:
    """Stands in a model for the setting that a script's loop varies."""

    def __repr__(self) -> str:
        return "value"


def _script(whole: Dataset, trial: Trial, results: list[Result]) -> Script:
    raw, model = trial.entrant.contender.text, written(trial.tried_at(Varied()).entrant.model)
    lines = f"""means = {{}}
for value in {written([result.value for result in results])}:
    scores = cross_val_score({model}, X, y, cv=folds{", prepare=prepare" * (not raw)})
    means[value] = round(scores.mean(), 12)
    print(f"{{value}}: {{scores.mean():.3f}} ± {{scores.std():.3f}}")
value = max(means, key=means.get)
print("Chosen:", value)"""
    if len(trial.data.test):
        lines += "\nX, X_test = prepare(X, y, X_test)" * (not raw)
        lines += f"\nmodel = {model}.fit(X, y)"
        lines += '\nprint(f"Test accuracy: {model.score(X_test, y_test):.3f}")'
    return trial_script(whole, trial, lines)


def _results(trial: Trial, values: list[float]) -> tuple[list[Result], list[float]]:
    """Those of each value that can be fitted, and the values that cannot."""
    folds = getattr(trial.splitter, "n_splits", len(trial.data.train))
    most = MOST_ENSEMBLES if hasattr(trial.entrant.model, "n_estimators") else MOST_FITS
    if folds * len(values) > most:
        raise Unsuitable(
            f"This curve would fit {folds * len(values):,} models, and this page fits {most:,} "
            "of this kind at most. Use stratified folds."
        )
    if isinstance(trial.entrant.model, KNeighborsClassifier):
        return _results_for_each_k(trial, [int(k) for k in values])
    results, refusals = [], {}
    for value in watched(values, len(values)):
        tried = trial.tried_at(value)
        try:
            held, trained, stops = zip(
                *(
                    (step.score, step.train_score, troubles([step.model]))
                    for step in tried.scores(train_scores=True)
                ),
                strict=True,
            )
        except Unsuitable as reason:
            refusals[value] = reason
        else:
            summary, training = summarise(np.array(held)), float(np.mean(trained))
            results.append(Result(value, tried, summary, training, set().union(*stops)))
    if not results:
        raise refusals[values[0]]
    return results, list(refusals)


def _results_for_each_k(trial: Trial, ks: list[int]) -> tuple[list[Result], list[float]]:
    """The same, but quicker: one search for a fold's neighbours serves every k."""
    data, y = trial.data, trial.y
    fewest = len(y) - np.bincount(trial.splitter.deal(y, y)).max()
    usable, held, trained = [k for k in ks if k <= fewest], [], []
    for fit in trial.tried_at(1).scores():
        rows = trial.as_seen(rows_of(data, data.train), fit.train)
        right = cast(KNeighborsClassifier, fit.model).predict_for_each_k(rows, usable) == y
        held.append(right[:, fit.test].mean(axis=1))
        trained.append(right[:, fit.train].mean(axis=1))
    results = [
        Result(k, trial.tried_at(k), summarise(scores), training, set())
        for k, scores, training in zip(
            usable, np.transpose(held), np.mean(trained, axis=0), strict=True
        )
    ]
    return results, [k for k in ks if k > fewest]


def _diagnosis(result: Result, best: Result) -> str:
    behind = best.validation.mean - result.validation.mean
    if behind < 1e-12:
        return "No value does better on held-out rows."
    if behind <= best.validation.std / 2:
        return f"That is only {fixed(behind)} behind the best, which is little beside the spread."
    if result.training > best.training + ALIKE:
        return "It overfits: better than the best value on rows it has seen, and worse on new ones."
    if result.training < best.training - ALIKE:
        return "It underfits: worse than the best value even on rows it has seen."
    return f"That is {fixed(behind)} behind the best value, which fits the training rows about as well."


def _curves(setting: Setting, results: list[Result], best: int) -> Figure:
    xs = [result.value for result in results]
    mean, sd, training = np.transpose(
        [(r.validation.mean, r.validation.std, r.training) for r in results]
    ).round(4)
    low, high = np.maximum(mean - sd, 0), np.minimum(mean + sd, 1)
    tint = style.see_through(style.TEST, 0.15)
    traces = [
        line([*xs, *xs[::-1]], [*low, *high[::-1]], style.TEST, 0, fill="toself", fillcolor=tint),
        line(xs, training, style.TRAIN, 2.5, "dot"),
        line(xs, mean, style.TEST, 2.5),
        dots(xs, mean, style.TEST, 7),
        dots([xs[best]], [mean[best]], style.INK, 16, "circle-open", edge_width=2),
    ]
    across = counting_axis(setting.label, int(xs[0]), int(xs[-1]))
    if xs[-1] >= 20 * xs[0]:
        ticks = xs[:: 2 if isinstance(setting, Ladder) else 1]
        named = {"tickvals": ticks, "ticktext": [setting.write(x) for x in ticks]}
        across = axis(setting.label, xs[0] / 1.15, xs[-1] * 1.15, log=True, showgrid=False, **named)
    floor = min(low.min(), training.min(), 0.95)
    legend = [
        style.Key("training folds", style.TRAIN, "dash"),
        style.Key("held-out fold", style.TEST),
        style.Key("best", style.INK, "circle-open"),
    ]
    up = axis("accuracy", floor - 0.05 * (1 - floor), 1 + 0.07 * (1 - floor))
    return chart(traces, across, up, legend=legend, size=2.4)


def _table(setting: Setting, results: list[Result], current: int, best: int) -> Table:
    lines = [
        Row(
            [
                setting.write(result.value),
                *map(fixed, [result.training, result.validation.mean, result.validation.std]),
                "best" * (i == best),
            ],
            mark="best" if i == current else "",
            send={"step": str(i)},
        )
        for i in working.around(current, len(results), 5)
        for result in [results[i]]
    ]
    return Table([setting.label, "Training", "Held out", "sd", ""], lines, size=0)


TIMELINE = Timeline(
    "curve", "Choose a setting", replace(NEEDS, default="xor", split=True), settings, play
)
