"""Choosing a model by BIC: a sweep over the covariance types, and one over k."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.gmm import Expect, count_parameters, information_criterion, restrict
from algorithms.kmeans import random_centres
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, axis_around, chart, dots
from chalkstep.figures.clusters import against_k
from chalkstep.figures.panels import Across, Down, Formula, Row, Table, formula
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, fixed
from chalkstep.lessons.gmm.model import (
    COMPONENTS,
    COVARIANCE,
    FLOOR,
    TOLERANCE,
    mixture_steps,
)
from chalkstep.lessons.gmm.picture import notes, picture, plane_for
from chalkstep.lessons.gmm.working import held_up, parameters
from chalkstep.lessons.kit.clustering import (
    START,
    any_table,
    extra_settings,
    script_with_extra,
    with_extra,
)
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Number, Values

MOST_COMPONENTS = 8
SHAPES = {
    "full": "each component has its own ellipse, at any tilt",
    "tied": "all components share one ellipse",
    "diag": "each component has its own ellipse, lined up with the axes",
    "spherical": "each component is a circle of its own size",
}


class Contest:
    """Fitted mixtures, each with a name, compared by BIC."""

    def __init__(
        self, data: Dataset, heading: str, names: Sequence[str], runs: Sequence[list[Any]]
    ) -> None:
        fits: list[Expect] = [steps[-1] for steps in runs]
        self.heading, self.names, self.fits, self.n = heading, names, fits, len(data.Z)
        self.floored = [held_up(steps[-2]) for steps in runs]
        self.free = [
            count_parameters(len(fit.means), data.Z.shape[1], fit.covariance_type) for fit in fits
        ]
        self.bics = [
            information_criterion(fit.log_likelihood, free, self.n)
            for fit, free in zip(fits, self.free, strict=True)
        ]

    def verdict(self, i: int) -> str:
        behind = self.bics[i] - min(self.bics)
        rank = f"{fixed(behind, 1)} above the lowest" if behind else "the lowest of all"
        early = {"max_iter": " EM ran out of rounds.", "collapsed": " EM stopped at a collapse."}
        return (
            f"With {count(self.free[i], 'free parameter')}, BIC is {fixed(self.bics[i], 1)}, {rank}."
            + early.get(self.fits[i].stop or "", "")
            + self.floored[i]
            + " BIC is then no fair guide." * bool(self.floored[i])
        )

    def working(self, i: int) -> Formula:
        return formula(
            rf"\text{{BIC}} = -2 \times {self.n} \times {term(fixed(self.fits[i].log_likelihood, 4))}"
            rf" + {self.free[i]} \times \ln({self.n}) = {fixed(self.bics[i], 1)}",
            title="−2 × points × log-likelihood + parameters × ln points",
            size=0,
        )

    def table(self, i: int) -> Table:
        rows = [
            Row(
                [
                    name,
                    fixed(self.fits[j].log_likelihood, 4),
                    str(self.free[j]),
                    fixed(self.bics[j], 1),
                ],
                mark="best" * (j == i),
                send={"step": str(j)},
            )
            for j, name in enumerate(self.names)
        ]
        return Table([self.heading, "Log-likelihood", "Parameters", "BIC"], rows)


def _seeds(values: Values) -> range:
    return range(values["start"], values["start"] + values["tries"])


def best_run(data: Dataset, values: Values) -> list[Any]:
    """The last two steps of the likeliest start."""
    runs = [mixture_steps(data, {**values, "start": seed})[-2:] for seed in _seeds(values)]
    return max(runs, key=lambda steps: steps[-1].log_likelihood)


def _starts(values: Values, kind: str) -> str:
    return f"Best of {count(values['tries'], kind + ' start')}."


def _script(data: Dataset, values: Values, ks: range | None = None) -> Script:
    """For the sweep over these k, or without them, the one over covariance types."""
    if ks:
        name, loop, uses = "k", f"kind = {values['covariance']!r}\nfor k in {ks}:", []
        prepare, start = "", "random_state=seed"
    else:
        name, loop, uses = (
            "kind",
            f"k = {values['k']}\nfor kind in {list(SHAPES)}:",
            [random_centres],
        )
        prepare = "means = random_centres(X, k, np.random.default_rng(seed))\n        "
        start = "means_init=means"
    lines = f"""{loop}
    fits = []
    for seed in {_seeds(values)}:
        {prepare}model = GaussianMixture(
            k, covariance_type=kind, tol={values["tol"]}, reg_covar={values["floor"]}, {start}
        )
        fits.append(model.fit(X))
    best = max(fits, key=lambda model: model.score(X))
    print({name}, "log-likelihood:", round(best.score(X), 4), "BIC:", round(best.bic(X), 1))"""
    return script_with_extra(data, values, lines, *uses)


def play_types(data: Dataset, values: Values) -> Run[int]:
    data, added = with_extra(data, values)
    runs = [best_run(data, {**values, "covariance": kind, "init": "random"}) for kind in SHAPES]
    names = [COVARIANCE.options[kind] for kind in SHAPES]
    contest = Contest(data, "Covariance", names, runs)
    plane = plane_for(data, contest.fits)
    across = axis(
        "", -0.5, len(names) - 0.5, showgrid=False, tickvals=list(range(len(names))), ticktext=names
    )
    scores = chart(
        [dots(list(range(len(names))), contest.bics, style.TEST, 14)],
        across,
        axis_around("BIC", contest.bics),
    )

    def frame(i: int) -> Frame:
        fit = contest.fits[i]
        side = [
            replace(scores, cursor=i, size=1.3),
            contest.working(i),
            replace(contest.table(i), size=0),
            parameters(data, fit),
        ]
        return Frame(
            f"{names[i]} covariance: {SHAPES[fit.covariance_type]}. {contest.verdict(i)}",
            Across([picture(plane, fit, fit.responsibilities, size=1.15), Down(side)]),
            move=f"Try {names[i].lower()}",
            code=[restrict, count_parameters, information_criterion],
            label=names[i],
        )

    return Run(
        range(len(runs)),
        frame,
        notes=[*added, *notes(plane), _starts(values, "random")],
        pace=2,
        script=lambda: _script(data, values),
    )


def play_k(data: Dataset, values: Values) -> Run[int]:
    data, added = with_extra(data, values)
    ks = range(1, min(MOST_COMPONENTS, len(np.unique(data.Z, axis=0))) + 1)
    runs = [best_run(data, {**values, "k": k, "init": "kmeans"}) for k in ks]
    contest = Contest(data, "k", [str(k) for k in ks], runs)
    plane = plane_for(data, contest.fits)
    curve = against_k(
        dict(zip(ks, contest.bics, strict=True)), ks[-1], axis_around("BIC", contest.bics)
    )

    def frame(k: int) -> Frame:
        fit = contest.fits[k - 1]
        side: list[Any] = [
            replace(curve, cursor=k),
            contest.working(k - 1),
            replace(contest.table(k - 1), size=1.1),
        ]
        return Frame(
            f"With k = {k}, the log-likelihood is {fixed(fit.log_likelihood, 4)}. {contest.verdict(k - 1)}",
            Across([picture(plane, fit, fit.responsibilities, size=1.15), Down(side)]),
            move=f"Try k = {k}",
            code=[count_parameters, information_criterion],
            label=f"k = {k}",
        )

    note = _starts(values, "k-means")
    return Run(
        ks,
        frame,
        notes=[*added, *notes(plane), note],
        start=int(np.argmin(contest.bics)),
        pace=1,
        script=lambda: _script(data, values, ks),
    )


_TRIES = Number(
    "tries", "Starts for each model", 4, 1, 10, help="The one with the highest likelihood is kept."
)
TYPES = Timeline(
    "types",
    "Covariance",
    any_table("stretched", Needs.most_rows),
    lambda data: [COMPONENTS, _TRIES, START, FLOOR, TOLERANCE, *extra_settings(data)],
    play_types,
)
SWEEP = Timeline(
    "sweep",
    "Choose k",
    any_table("blobs", Needs.most_rows),
    lambda data: [
        COVARIANCE,
        replace(_TRIES, default=2),
        START,
        FLOOR,
        TOLERANCE,
        *extra_settings(data),
    ],
    play_k,
)
