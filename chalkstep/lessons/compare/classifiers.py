"""Classifiers on the same folds: regions, where they disagree, scores, confusions and fit times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.agreement import disagree
from algorithms.base import Classifier, Floats, Ints
from algorithms.classification_metrics import confusion_matrix
from algorithms.cross_validation import Model, Score, share_right, summarise
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.panels import Across, Down, Figure, Panel, Row, Table
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, fixed, listing
from chalkstep.figures.trees.words import shortened
from chalkstep.lessons.compare import lineup
from chalkstep.lessons.judging.entrants import refit_remark, stop_notes, troubles
from chalkstep.lessons.judging.preparing import grid_of
from chalkstep.lessons.judging.sampling import within_limits
from chalkstep.lessons.judging.scripting import trial_script
from chalkstep.lessons.judging.trial import (
    NEEDS,
    Trial,
    fold_settings,
    plane_for,
    score_list,
    splitter_for,
)
from chalkstep.lessons.kit.asking import Ask, Pick
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Setting, Values

LINEUP = lineup.Lineup("m", Classifier, ["knn", "cart", "logistic"])
WITH_AXES = 3  # The pictures of more models than this have no room for axes.
MOST_DISPUTED = 40
CELLS = 100  # Each plot is a quarter of the stage's width, or less.


@dataclass(frozen=True, eq=False)
class Record:
    """`said` holds each row's answer from the fit that held it out."""

    number: int
    trial: Trial
    fits: list[Score]
    said: Ints
    seconds: Floats

    @property
    def name(self) -> str:
        return f"{self.number}. {self.trial.entrant.title}"


def settings(data: Dataset) -> list[Setting]:
    folds = fold_settings(data, ["stratified", "plain"])
    return [*LINEUP.settings, *(replace(s, folded=s.name != "folds") for s in folds)]


def play(whole: Dataset, values: Values) -> Run[int]:
    entrants = LINEUP.entrants(values)
    data, notes = within_limits(whole, entrants.values())
    splitter, rows = splitter_for(data, values), lineup.fingerprint(data)
    records = [
        _record(number, Trial(data, entrant, splitter, values["scaling"]), rows)
        for number, entrant in watched(entrants.items(), len(entrants))
    ]
    k, plane = len(records[0].fits), plane_for(data, CELLS)
    said = np.array([record.said for record in records])
    split, crowded = disagree(said), len(records) > WITH_AXES
    # A narrow confusion matrix shows each class by its mark alone, and a legend names them.
    brief = plane is not None and (len(records) + 1) * (len(data.classes) + 3) > 28

    def frame(fold: int) -> Frame:
        last = fold == k
        held = data.train if last else records[0].fits[fold].test
        tables = [*(_confusion(r, held, brief) for r in records), _agreement(data, said, held)]
        panels: list[Panel] = [
            Across(tables, size=0 if len(data.classes) <= 4 else 0.6),
            _scores(records, fold),
        ]
        refits = [r.trial.refit() for r in watched(records, len(records))] if plane and last else []
        if plane:
            figures = _figures(
                plane, records, refits or [r.fits[fold] for r in records], held[split[held]]
            )
            figures[-1] = replace(figures[-1], legend=plane.legend * brief)
            panels.insert(0, Across(lineup.without_axes(figures) if crowded else figures))
        else:
            panels.append(_disputed(data, records, held[split[held]]))
        if last:
            caption = (
                f"{_verdict(records)} In all, the {len(records)} models disagree on "
                f"{split.sum():,} of the {len(split):,} rows."
            )
            return Frame(
                caption + refit_remark(refits),
                Down(panels),
                move="Summarise",
                code=[summarise],
                label="All folds",
                ask=_question(records, fold),
            )
        rights = listing(f"{np.sum(answers[held] == data.y[held]):,}" for answers in said)
        return Frame(
            f"Fold {fold + 1}: each model learns from the same {count(len(data.y) - len(held), 'row')}. "
            f"Of the {len(held):,} held out, they get {rights} right, and disagree on {split[held].sum():,}.",
            Down(panels),
            move=f"Score fold {fold + 1}",
            code=[share_right, disagree],
            label=f"Fold {fold + 1}",
            ask=_question(records, fold) if fold else None,
        )

    notes += stop_notes({r.name: troubles(fit.model for fit in r.fits) for r in records})
    if plane:
        notes += [*plane.notes(painted=True), *[lineup.axes_note(data)] * crowded]
        notes.append(
            "Rings: held-out rows that are wrong, or disputed. The last step's regions are fitted on all rows."
        )
    notes += ["Confusions have a row for each true class."] * brief
    notes.append(lineup.TIME_NOTE)
    return Run(range(k + 1), frame, notes=notes, start=-1, script=lambda: _script(whole, records))


def _script(whole: Dataset, records: list[Record]) -> Script:
    as_it_is = [record.trial.entrant.contender.text for record in records]
    models = "".join(
        f"    ({written(record.trial.entrant.model)}, {None if text else 'prepare'}),\n"
        for record, text in zip(records, as_it_is, strict=True)
    )
    lines = f"""models = [
{models}]
for model, preparation in models:
    scores = cross_val_score(model, X, y, cv=folds, prepare=preparation)
    print(type(model).__name__, scores.round(3), f"mean {{scores.mean():.3f}}")"""
    return trial_script(whole, records[int(np.argmin(as_it_is))].trial, lines)


def _record(number: int, trial: Trial, rows: str) -> Record:
    fits, said = list(trial.scores()), np.zeros(len(trial.y), np.intp)
    for fit in fits:
        said[fit.test] = fit.predicted
    what = f"{rows} {trial.entrant.model} {trial.splitter} {trial.scaling}"
    seconds = [lineup.first_reading(f"{what} {fit.fold}", fit.fit_time) for fit in fits]
    return Record(number, trial, fits, said, np.array(seconds))


def _question(records: list[Record], fold: int) -> Ask | None:
    """Which model leads on this fold, or after the last, on the mean. None if they all tie."""
    scores = np.array([score_list(record.fits) for record in records])
    last, names = fold == scores.shape[1], [record.name for record in records]
    leads = (scores.mean(axis=1) if last else scores[:, fold]).round(12)
    best = [name for name, lead in zip(names, leads, strict=True) if lead == leads.max()]
    prompt = (
        "Which model has the best mean accuracy over the folds?"
        if last
        else f"Going by the folds so far, which model will get most of fold {fold + 1} right?"
    )
    return Ask(prompt, Pick(names, best)) if best != names else None


def _verdict(records: list[Record]) -> str:
    summaries = [summarise(score_list(record.fits)) for record in records]
    means = np.array([summary.mean for summary in summaries]).round(12)
    first, second = np.argsort(-means, kind="stable")[:2]
    if means[first] == means[second]:
        tied = listing(str(records[i].number) for i in np.flatnonzero(means == means[first]))
        return f"Models {tied} share the best mean accuracy, {fixed(means[first])}."
    wins = np.sum(summaries[first].scores > summaries[second].scores)
    return (
        f"Model {records[first].number}, {records[first].trial.entrant.title}, has the best mean "
        f"accuracy, {fixed(means[first])}. It beats the next, model {records[second].number} with "
        f"{fixed(means[second])}, on {wins} of the {len(summaries[first].scores)} folds."
    )


def _figures(
    plane: Plane, records: list[Record], fits: Sequence[Score | Model], split: Ints
) -> list[Figure]:
    data, grid = plane.data, grid_of(plane)
    held, points = data.train, plane.points
    if isinstance(fold := fits[0], Score):
        held, others = fold.test, plane.labelled(fold.train, opacity=0.25)
        points = [*others, *plane.labelled(held, hollow=True)]
    surfaces = np.array([r.trial.answers(grid, fit) for r, fit in zip(records, fits, strict=True)])

    def figure(image: str, ringed: Ints, title: str) -> Figure:
        rings = plane.rings(np.intersect1d(ringed, plane.shown))
        return plane.figure([*points, rings], image=image, legend=[], title=title)

    each = [
        figure(plane.regions(surface), held[r.said[held] != data.y[held]], r.name)
        for r, surface in zip(records, surfaces, strict=True)
    ]
    contested = plane.regions(
        np.where(disagree(surfaces), -1, surfaces[0]), disagree(surfaces).astype(float)
    )
    return [*each, figure(contested, split, "Grey: they disagree")]


def _confusion(record: Record, held: Ints, brief: bool) -> Table:
    data = record.trial.data
    classes, true, said = range(len(data.classes)), data.y[held], record.said[held]
    counts = confusion_matrix(true, said, labels=list(classes))
    lines = [
        Row(
            [style.key(c, "" if brief else shortened(data.classes[c], 12)), *map(str, counts[c])],
            links=data.rows[held[(true == c) & (said != c)]][:200].tolist(),
        )
        for c in classes
    ]
    short = not brief and max(map(len, data.classes)) <= 3
    heads = [style.key(c, name * short) for c, name in enumerate(data.classes)]
    return Table(["" if brief else "True ↓ said →", *heads], lines, title=record.name)


def _agreement(data: Dataset, said: Ints, held: Ints) -> Table:
    right = said[:, held] == data.y[held]
    groups = {
        "All right": right.all(axis=0),
        "Some right": right.any(axis=0) & ~right.all(axis=0),
        "All wrong": ~right.any(axis=0),
    }
    lines = [
        Row([name, str(among.sum())], links=data.rows[held[among]][:200].tolist())
        for name, among in groups.items()
    ]
    return Table(["Models", "Rows"], lines, title="Together")


def _disputed(data: Dataset, records: list[Record], rows: Ints) -> Table:
    """For data that cannot be plotted."""
    answers = np.transpose([data.y, *(record.said for record in records)])
    lines = [
        Row(
            [str(data.rows[row]), *(style.key(c, data.classes[c]) for c in answers[row].tolist())],
            links=[int(data.rows[row])],
        )
        for row in rows[:MOST_DISPUTED]
    ]
    title = "Where they disagree" + f" (the first {MOST_DISPUTED})" * (len(rows) > MOST_DISPUTED)
    return Table(["Row", data.label, *(record.name for record in records)], lines, title=title)


def _scores(records: list[Record], fold: int) -> Table:
    k = len(records[0].fits)
    summaries = [summarise(score_list(record.fits)) for record in records]
    leading = [s.mean if fold == k else s.scores[fold] for s in summaries]
    lines = [
        Row(
            [
                record.name,
                ", ".join(record.trial.entrant.described[: None if k <= 6 else 1]),
                *(fixed(score) * (i <= fold) for i, score in enumerate(summary.scores)),
                *(fixed(number) * (fold == k) for number in (summary.mean, summary.std)),
                lineup.milliseconds(record.seconds[: fold + 1].mean()),
            ],
            mark="best" if np.isclose(lead, max(leading)) else "",
        )
        for record, summary, lead in zip(records, summaries, leading, strict=True)
    ]
    folds = [f"Fold {i + 1}" if k <= 5 or not i else str(i + 1) for i in range(k)]
    return Table(["Accuracy of", "Settings", *folds, "Mean", "sd", "ms a fit"], lines, size=0)


TIMELINE = Timeline("classifiers", "Classifiers", NEEDS, settings, play)
