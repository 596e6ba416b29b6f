"""The leak: on pure noise, features chosen before the split score well, and those chosen inside do not."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.cross_validation import (
    Score,
    StratifiedKFold,
    best_features,
    cross_val_steps,
    fit_afresh,
    share_right,
    summarise,
)
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, dots
from chalkstep.figures.panels import Across, Down, Figure, Row, Table, formula
from chalkstep.figures.text import count, fixed
from chalkstep.lessons.cross_validation import working
from chalkstep.lessons.cross_validation.folds import MODEL
from chalkstep.lessons.judging.entrants import Entrant, fitting, stop_notes, troubles
from chalkstep.lessons.judging.trial import score_list
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Ladder, Number, Setting, Values

FOLDS, FRESH, REACH = 5, 1000, 4
CLASSES = ("A", "B")
LEGEND = [
    *(style.key(c, name) for c, name in enumerate(CLASSES)),
    style.Key("held out", style.MUTED, "circle-open"),
]
AXES = (
    axis("one feature", -REACH, REACH, showgrid=False, mirror=True),
    axis("another", -REACH, REACH, showgrid=False, mirror=True),
)


def settings(_: object) -> list[Setting]:
    return [
        Ladder("features", "Features of noise", 2000, (20, 50, 100, 200, 500, 1000, 2000, 5000)),
        Number("keep", "Features kept", 20, 2, 20),
        Number("rows", "Rows", 50, 20, 200, 10),
        Number("draw", "Noise seed", 0, 0, 9999, typed=True),
        MODEL.choice(),
        *MODEL.settings(),
    ]


@dataclass(frozen=True, eq=False)
class Experiment:
    X: Floats
    y: Ints
    chosen: Ints  # The features that look best on all the rows.
    inside: list[Ints]  # Those that look best on each fold's training rows.
    leaky: list[Score]
    honest: list[Score]
    fresh: float  # The accuracy on new rows of a model fitted on all of these.
    stops: set[str]


def experiment(entrant: Entrant, values: Values) -> Experiment:
    rng, keep = np.random.default_rng(values["draw"]), values["keep"]
    X, y = rng.normal(size=(values["rows"], values["features"])), np.arange(values["rows"]) % 2
    chosen, inside = best_features(X, y, keep), []

    def choose_inside(train: Floats, labels: Ints, held: Floats) -> tuple[Floats, Floats]:
        inside.append(best_features(train, labels, keep))
        return train[:, inside[-1]], held[:, inside[-1]]

    def scores(rows: Floats, **prepare: Any) -> list[Score]:
        steps = cross_val_steps(
            entrant.model, rows, y, cv=StratifiedKFold(FOLDS), warn=False, **prepare
        )
        return [step for step in watched(steps, 2 * FOLDS + 2) if isinstance(step, Score)]

    with fitting(entrant):
        leaky, honest = scores(X[:, chosen]), scores(X, prepare=choose_inside)
        model = fit_afresh(entrant.model, X[:, chosen], y, warn=False)
    stops = troubles([model, *(fit.model for fit in [*leaky, *honest])])
    # New rows are noise in every feature, so only the chosen ones need be drawn.
    fresh = share_right(model.predict(rng.normal(size=(FRESH, keep))), np.arange(FRESH) % 2)
    return Experiment(X, y, chosen, inside, leaky, honest, fresh, stops)


def play(_: None, values: Values) -> Run[int]:
    run = experiment(MODEL.entrant(values), values)
    (n, d), keep = run.X.shape, len(run.chosen)
    leaky, honest = summarise(score_list(run.leaky)), summarise(score_list(run.honest))

    def frame(i: int) -> Frame:
        """-2 is the data, -1 the choice, then come the folds, the means and the new rows."""
        fold = i if 0 <= i < FOLDS else None
        held = run.y[:0] if i < 0 else run.leaky[min(i, FOLDS - 1)].test
        left = _picture(run, run.chosen, held, "Chosen on all rows")
        right = _picture(run, np.arange(2, 4), held, "Not chosen")
        code: list[Any] = [best_features]
        if i == -2:
            left = _picture(run, np.arange(2), held, "Not chosen")
            caption = (
                f"Here are {n} rows, each with {d:,} random numbers and a label that has nothing to "
                "do with them. No model can beat 0.5 on new rows."
            )
            move, sums, code = "Start", r"\text{true accuracy} = 0.5", []
        elif i == -1:
            column = run.X[:, run.chosen[0]]
            a, b = (fixed(column[run.y == c].mean()) for c in (0, 1))
            gap = fixed(abs(column[run.y == 1].mean() - column[run.y == 0].mean()))
            caption = (
                f"Keep the {keep} features whose class means lie furthest apart, judged on all {n} rows. "
                f"Among {d:,}, some look good by luck: feature {run.chosen[0] + 1} has means {a} and {b}."
            )
            move, sums = "Choose on all rows", rf"\text{{gap}} = |{a} - ({b})| \approx {gap}"
        elif fold is not None:
            right = _picture(run, run.inside[fold], held, f"Chosen without fold {fold + 1}")
            rights = [round(each[fold].score * len(held)) for each in (run.leaky, run.honest)]
            same = len(np.intersect1d(run.chosen, run.inside[fold]))
            caption = (
                f"Fold {fold + 1}: with features that these rows helped to choose, {rights[0]} of "
                f"{len(held)} are right. Choosing again without them keeps {same} of the {keep} "
                f"features, and gets {rights[1]} right."
            )
            move, sums = (
                f"Score fold {fold + 1}",
                working.accuracy_formula(rights[0], len(held), "leaky"),
            )
            code = [best_features, share_right]
        else:
            right = _picture(run, run.inside[-1], held, f"Chosen without fold {FOLDS}")
            move, sums, code = "Summarise", working.mean_formula(leaky), [summarise]
            caption = (
                f"Choosing before the split reports {working.plus_minus(leaky)} on pure noise. "
                f"Choosing inside each fold reports {working.plus_minus(honest)}. Which is nearer the truth?"
            )
            if i > FOLDS:
                caption = (
                    f"On {count(FRESH, 'new row')} the model scores {fixed(run.fresh)}, against the "
                    f"{fixed(leaky.mean)} that the leak reported. Whatever learns from data, be it choosing, "
                    "scaling or filling, belongs inside the fold."
                )
                move, code = "Try new rows", [fit_afresh, share_right]
                sums = working.accuracy_formula(round(run.fresh * FRESH), FRESH, "on new rows")
        below = Across([_table(run, i), formula(sums, size=0.8)])
        view = Down([Across([left, right], size=4), below])
        label = "" if fold is None else f"Fold {fold + 1}"
        return Frame(caption, view, move=move, code=code, label=label, ask=_ask(run, i))

    def script() -> Script:
        return Script(
            f"""noise = np.random.default_rng({values["draw"]}).normal(size=({n}, {d}))
labels = np.arange({n}) % 2
model = {written(MODEL.entrant(values).model)}

def choose(train, y_train, held):
    chosen = best_features(train, y_train, {keep})
    return train[:, chosen], held[:, chosen]

leaked = noise[:, best_features(noise, labels, {keep})]
print(f"Chosen before the split: {{cross_val_score(model, leaked, labels, cv={FOLDS}).mean():.3f}}")
honest = cross_val_score(model, noise, labels, cv={FOLDS}, prepare=choose)
print(f"Chosen inside each fold: {{honest.mean():.3f}}")""",
            uses=[best_features],
        )

    notes = [
        f"Both sides use the same {FOLDS} stratified folds and the same model, on all {keep} kept "
        "features. The plots show two of them.",
        *stop_notes({MODEL.entrant(values).title: run.stops}),
    ]
    return Run(range(-2, FOLDS + 2), frame, notes=notes, pace=2.5, script=script)


def _ask(run: Experiment, i: int) -> Ask | None:
    leaky = score_list(run.leaky)
    if 0 <= i < FOLDS:
        options = [
            "Those chosen on all rows",
            "They do equally well",
            f"Those chosen without fold {i + 1}",
        ]
        better = options[1 - int(np.sign(leaky[i] - run.honest[i].score))]
        return Ask(f"Which features will score better on fold {i + 1}?", Pick(options, [better]))
    if i == FOLDS:
        prompt = "What mean accuracy will be reported for the features chosen before the split?"
        return Ask(prompt, Amount(leaky.mean(), slack=0.0055))
    if i > FOLDS and leaky.mean() > 0.65:
        options = [
            f"About {fixed(leaky.mean(), 2)}",
            "About 0.5",
            f"About {fixed(1 - leaky.mean(), 2)}",
        ]
        near = np.abs(np.array([leaky.mean(), 0.5, 1 - leaky.mean()]) - run.fresh).argmin()
        prompt = f"With the features chosen on all rows, what will it score on {FRESH:,} new rows?"
        return Ask(prompt, Pick(options, [options[near]]))
    return None


def _picture(run: Experiment, features: Ints, held: Ints, title: str) -> Figure:
    places = run.X[:, features[:2]].clip(-REACH, REACH).round(2)
    out = np.isin(np.arange(len(run.y)), held)
    traces = [
        dots(
            places[rows, 0],
            places[rows, 1],
            style.colour(c),
            13 if hollow else 9,
            style.symbol(c) + "-open" * hollow,
            edge_width=2.5 if hollow else 0.7,
            opacity=0.5 if len(held) and not hollow else 1,
            customdata=rows + 1,
            meta={"label": name},
        )
        for hollow in (False, True)
        for c, name in enumerate(CLASSES)
        for rows in [np.flatnonzero((run.y == c) & (out == hollow))]
    ]
    title = f"{title}: features {features[0] + 1} and {features[1] + 1}"
    return chart(traces, *AXES, legend=LEGEND, title=title)


def _table(run: Experiment, reached: int) -> Table:
    lines = []
    for name, scores in [("Before the split (leaky)", run.leaky), ("Inside each fold", run.honest)]:
        summary = summarise(score_list(scores))
        cells = [fixed(score, 2) for score in [*summary.scores, summary.mean]]
        lines.append(Row([name, *(cell * (i <= reached) for i, cell in enumerate(cells))]))
    return Table(
        ["Features are chosen", *(f"Fold {f + 1}" for f in range(FOLDS)), "Mean"], lines, size=1.2
    )


TIMELINE = Timeline("leak", "The leak", None, settings, play)
