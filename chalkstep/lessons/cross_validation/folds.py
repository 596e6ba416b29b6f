"""Cross-validation itself: shuffle, deal, then hold out, fit and score each fold in turn."""

from dataclasses import replace
from functools import cache
from typing import Any, cast

import numpy as np

from algorithms.base import Classifier, Ints
from algorithms.cross_validation import (
    Deal,
    HoldOut,
    Score,
    count_rows,
    deal_by_class,
    deal_in_blocks,
    fit_afresh,
    line_up,
    line_up_by_class,
    share_right,
    summarise,
)
from algorithms.scaling import Scaler
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style, tex
from chalkstep.figures.panels import Across, Down, Figure, Panel, formula
from chalkstep.figures.text import count, elide, fixed, listing, num
from chalkstep.lessons.cross_validation import working
from chalkstep.lessons.cross_validation.deck import FEW_FOLDS, Deck
from chalkstep.lessons.judging.entrants import Slot, stop_notes, troubles
from chalkstep.lessons.judging.preparing import grid_of, prepared, rows_of
from chalkstep.lessons.judging.sampling import within_limits
from chalkstep.lessons.judging.scripting import trial_script
from chalkstep.lessons.judging.trial import (
    MOST_FOLDS,
    NEEDS,
    Trial,
    fold_settings,
    plane_for,
    splitter_for,
)
from chalkstep.lessons.kit.asking import Amount, Ask, DataRow
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Setting, Values

MODEL = Slot("model", Classifier, "knn")
SLOW_FOLDS = 3  # Of more than MOST_FOLDS, only these are taken in three moves each.
FEW_ROWS = 12  # In a fold, to be counted by eye.
NO_ROWS = np.zeros(0, np.intp)
WRONG = style.Key("ringed: wrong", style.INK, "circle-open")
LEGEND = [style.Key("held out", style.MUTED, "circle-open"), WRONG]


def settings(data: Dataset) -> list[Setting]:
    return [MODEL.choice(), *MODEL.settings(), *fold_settings(data)]


def play(whole: Dataset, values: Values) -> Run[tuple[str, int]]:
    data, notes = within_limits(whole, [MODEL.entrant(values)])
    story = _Story(data, values)
    slow = story.k if story.k <= MOST_FOLDS else SLOW_FOLDS
    reordered = values["scheme"] == "stratified" or story.shuffled
    steps = [("start", 0), *[("line_up", 0)] * reordered, ("deal", 0)]
    for fold in story.told:
        steps += [(move, fold) for move in ("hold_out", "fit", "score")[0 if fold < slow else 2 :]]
    notes += story.plane.notes(painted=True) if story.plane else []
    if story.deck.stride > 1:
        notes.append(f"The folds are drawn with one row in {story.deck.stride}.")
    if len(story.told) < story.k:
        notes.append(f"All {story.k} folds are scored, and {len(story.told)} of them are shown.")
    notes += [*stop_notes({story.title: story.stops}), story.preparation_note()]
    return Run(
        [*steps, ("summarise", 0)],
        lambda step: getattr(story, step[0])(step[1]),
        notes=notes,
        start=steps.index(("score", 0)),
        script=lambda: _script(whole, story.trial),
    )


def _script(whole: Dataset, trial: Trial) -> Script:
    prepare = ", prepare=prepare" * (not trial.entrant.contender.text)
    lines = f"""model = {written(trial.entrant.model)}
scores = cross_val_score(model, X, y, cv=folds{prepare})
for fold, score in enumerate(scores, 1):
    print(f"Fold {{fold}}: {{score:.3f}}")
print(f"Mean accuracy: {{scores.mean():.3f}} ± {{scores.std():.3f}}")"""
    return trial_script(whole, trial, lines)


class _Story:
    """A method for each move, which takes the fold and makes the frame."""

    def __init__(self, data: Dataset, values: Values) -> None:
        self.data, self.scheme, self.n = data, values["scheme"], len(data.y)
        self.shuffled = values["shuffle"] and self.scheme != "loo"
        self.trial = Trial(
            data, MODEL.entrant(values), splitter_for(data, values), values["scaling"]
        )
        self.title, steps = self.trial.entrant.title, self.trial.steps()
        self.dealt = cast(Deal, next(steps))
        self.folds, self.deck, self.plane = (
            self.dealt.folds,
            Deck(data, self.dealt),
            plane_for(data),
        )
        self.k = self.deck.k
        self.told = thinned(range(self.k), 20, 14)
        self.fits: dict[int, Score] = {}  # Only those that are told: a model can be large.
        self.scores, self.said = np.zeros(self.k), np.zeros(self.n, np.intp)
        self.stops: set[str] = set()
        for step in steps:
            if isinstance(step, Score):
                self.scores[step.fold], self.said[step.test] = step.score, step.predicted
                self.stops |= troubles([step.model])
                self.fits |= {step.fold: step} if step.fold in self.told else {}
        self._regions = cache(self._paint)

    def start(self, _: int) -> Frame:
        return self._frame(
            f"A score on the rows that a model learned from flatters it. So each of these {self.n:,} "
            "rows will be judged by a model that never saw it.",
            self.deck.lined_up(np.arange(self.n), "The rows, in the table's order"),
            [rf"\text{{rows}} = {self.n}, \quad \text{{folds}} = {self.k}"],
            move="Start",
            code=[count_rows],
        )

    def line_up(self, _: int) -> Frame:
        first = ", ".join(elide([str(row) for row in self.data.rows[self.dealt.order]], 7))
        how = "Shuffle the rows, so that the table's order cannot matter"
        if self.scheme == "stratified":
            how = "Line the rows up class by class" + ", and shuffle each class" * self.shuffled
        return self._frame(
            f"{how}. They now run {first}.",
            self.deck.lined_up(self.dealt.order, "The rows, lined up"),
            [rf"\text{{rows}} = {self.n}, \quad \text{{folds}} = {self.k}"],
            move="Shuffle" if self.shuffled else "Sort by class",
            code=[line_up_by_class if self.scheme == "stratified" else line_up],
        )

    def deal(self, _: int) -> Frame:
        *smaller, largest = np.unique(np.bincount(self.folds)).tolist()
        sizes = " or ".join([*map(str, smaller), count(largest, "row")])
        caption = {
            "loo": f"Each row is a fold of its own, so there are {self.k} folds and nothing is left to chance.",
            "plain": f"Cut the line into {self.k} folds of {sizes}, whatever their classes.",
            "stratified": f"Cut each class into {self.k}, so that every fold of {sizes} has its share.",
        }[self.scheme]
        return self._frame(
            caption,
            self.deck.cut(f"{self.k} folds"),
            [rf"\text{{rows in a fold}} = \frac{{{self.n}}}{{{self.k}}} = {num(self.n / self.k)}"],
            dealt=True,
            ask=Ask(
                f"The {self.n:,} rows are dealt into {self.k} folds. How many does the largest get?",
                Amount(largest, slack=0),
            ),
            move="Deal into folds",
            code=[deal_by_class if self.scheme == "stratified" else deal_in_blocks],
        )  # fmt: skip

    def hold_out(self, fold: int) -> Frame:
        step, y = self.fits[fold], self.data.y
        unseen = [self.data.classes[c] for c in np.setdiff1d(y[step.test], y[step.train])]
        warning = f" None of them is {unseen[0]}, so it cannot give that answer." if unseen else ""
        return self._frame(
            f"Hold out fold {fold + 1}, with its {count(len(step.test), 'row')}. The model gets "
            f"only the other {len(step.train):,}.{warning}",
            self.deck.cut(f"Fold {fold + 1} is held out", fold),
            [rf"\text{{training rows}} = {self.n} - {len(step.test)} = {len(step.train)}"],
            fold=fold,
            ask=Ask(
                f"Fold {fold + 1} is held out next. How many rows will the model learn from?",
                Amount(len(step.train), slack=0),
            ),
            move=f"Hold out fold {fold + 1}",
            code=[cast(Any, HoldOut.train).fget, cast(Any, HoldOut.test).fget],
        )

    def fit(self, fold: int) -> Frame:
        step, data, scaling = self.fits[fold], self.data, self.trial.scaling
        caption = f"Fit a new model on the {count(len(step.train), 'training row')}."
        lines, code = [rf"\text{{training rows}} = {len(step.train)}"], [fit_afresh]
        if not self.trial.entrant.contender.text:
            ready = prepared(rows_of(data, step.train), rows_of(data, step.test), scaling)
            if scaling != "none":
                name = (ready.names or data.numeric)[0]
                offset, unit = num(ready.scaler.offset[0]), num(ready.scaler.unit[0])
                caption += (
                    " Scaling learns from them alone: "
                    f"in the first feature, subtract {offset} and divide by {unit}."
                )
                lines = [
                    rf"\text{{scaled}} = \frac{{{tex.name(name)} - {tex.term(offset)}}}{{{unit}}}"
                ]
                code = [cast(Any, Scaler.learn), fit_afresh]
            caption = " ".join([caption, *(note for note in ready.notes[:1] if len(note) < 170)])
        return self._frame(
            caption,
            self.deck.cut(f"Fold {fold + 1} is held out", fold),
            lines,
            fold=fold,
            fitted=True,
            move="Fit on the rest",
            code=code,
        )

    def score(self, fold: int) -> Frame:
        rows = self.fits[fold].test
        wrong = rows[self.said[rows] != self.data.y[rows]]
        right = len(rows) - len(wrong)
        caption = (
            f"Fold {fold + 1}: the model gets {right:,} of the {len(rows):,} held-out rows right, "
            f"an accuracy of {fixed(self.scores[fold])}."
        )
        if len(rows) == 1:
            said, true = (self.data.classes[y[rows[0]]] for y in (self.said, self.data.y))
            verdict = "which is right" if right else f"but it is {true}"
            row = self.data.rows[rows[0]]
            caption = (
                f"Fold {fold + 1}: for row {row}, a model of the others says {said}, {verdict}."
            )
        return self._frame(
            caption,
            self.deck.cut(f"Fold {fold + 1} is scored", fold, self._wrong(fold + 1)),
            [working.accuracy_formula(right, len(rows))],
            fold=fold,
            fitted=True,
            done=fold + 1,
            wrong=wrong,
            ask=self._ask_score(fold, rows, wrong),
            move=f"Score fold {fold + 1}",
            code=[share_right],
        )

    def summarise(self, _: int) -> Frame:
        summary, wrong = summarise(self.scores), self._wrong(self.k)
        mean = Ask("What is the mean accuracy of the folds?", Amount(summary.mean))
        spread = f"The folds run from {fixed(self.scores.min())} to {fixed(self.scores.max())}."
        if not np.ptp(self.scores):
            spread = "Every fold scores the same."
        elif self.k == self.n:
            spread = "Each fold scores 0 or 1, so the spread says little."
        return self._frame(
            f"Every row has been held out once, and {len(wrong):,} of the {self.n:,} got a wrong "
            f"answer. The mean accuracy is {working.plus_minus(summary)}. {spread}",
            self.deck.cut("Every fold is scored", None, wrong),
            [working.mean_formula(summary), working.spread_formula(summary)],
            dealt=True,
            done=self.k,
            wrong=wrong,
            ask=mean if self.k <= MOST_FOLDS else None,
            move="Summarise",
            code=[summarise],
        )

    def preparation_note(self) -> str:
        if self.trial.entrant.contender.text:
            return "This model takes text, gaps and units as they are."
        work = [
            *["gaps are filled"] * bool(self.data.table.isna().to_numpy().any()),
            *["text is encoded"] * (self.data.X.shape != self.data.table.shape),
            *["features are scaled"] * (self.trial.scaling != "none"),
        ]
        if not work:
            return "Features are not scaled."
        return f"In each fold, {listing(work)} from its training rows alone. Axes keep the original units."

    def _ask_score(self, fold: int, rows: Ints, wrong: Ints) -> Ask | None:
        """Only if the frame before shows this fold's model, and all that it goes by."""
        plane, fitted = self.plane, self.k <= MOST_FOLDS or fold < SLOW_FOLDS
        if not (plane and fitted and self.data.table.shape[1] == len(self.data.axes)):
            return None
        if not np.isin(rows, plane.shown).all():
            return None
        if len(wrong) and len(rows) > FEW_ROWS:
            found = DataRow(self.data.rows[wrong].tolist())
            return Ask("Find a held-out row, drawn hollow, that this model gets wrong.", found)
        return Ask(
            f"It is tested on {count(len(rows), 'held-out row')}, drawn hollow. How many does it get right?",
            Amount(len(rows) - len(wrong), slack=0),
        )

    def _wrong(self, done: int) -> Ints:
        return np.flatnonzero((self.folds < done) & (self.said != self.data.y))

    def _paint(self, fold: int) -> str:
        assert self.plane
        return self.plane.regions(self.trial.answers(grid_of(self.plane), self.fits[fold]))

    def _frame(
        self,
        caption: str,
        deck: Figure,
        lines: list[str],
        *,
        fold: int | None = None,
        dealt: bool = False,
        fitted: bool = False,
        done: int | None = None,
        wrong: Ints = NO_ROWS,
        **more: Any,
    ) -> Frame:
        """`done` counts the folds scored: by default, those before this one."""
        done = (fold or 0) if done is None else done
        table = working.fold_table(self.data, self.folds, self.scores, done, fold)
        if fold is None and not dealt:
            table = working.class_table(self.data)
        held = NO_ROWS if fold is None else self.fits[fold].test
        picture: Panel
        if plane := self.plane:
            others = np.setdiff1d(self.data.train, held)
            traces = [
                *plane.labelled(others, opacity=0.4 if len(held) else 1),
                *plane.labelled(held, hollow=True, size=14 if len(held) <= 10 else None),
                plane.rings(np.intersect1d(wrong, plane.shown)),
            ]
            image, legend = self._regions(fold) if fitted else "", [*plane.legend, *LEGEND]
            picture = plane.figure(traces, image=image, legend=legend, title=self.title, size=1.15)
        else:
            said = {row: self.said.item(row) for row in np.flatnonzero(self.folds < done).tolist()}
            listed = held if len(held) and self.n > working.MOST_ROWS else self.data.train
            picture = working.row_table(self.data, listed.tolist(), said, held)
        above, below = (2.4, 1.5) if self.k <= FEW_FOLDS else (1.5, 2.75)
        side = Down([replace(deck, size=above), formula(*lines), replace(table, size=below)])
        label = "" if fold is None else f"Fold {fold + 1}"
        return Frame(caption, Across([picture, side]), label=label, **more)


TIMELINE = Timeline("folds", "Fold by fold", NEEDS, settings, play)
