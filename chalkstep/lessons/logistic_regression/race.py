"""Several solvers from one start, in step: three learning rates, or Newton beside descent."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

import numpy as np

from algorithms import LogisticRegression
from algorithms.log_loss import loss_gradient
from algorithms.logistic import Update, descend, newton_direction, overshoots
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.text import count, listing, num
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.kit.solving import taming_large_values
from chalkstep.lessons.logistic_regression import quiz
from chalkstep.lessons.logistic_regression.landscape import Landscape
from chalkstep.lessons.logistic_regression.model import (
    RATE,
    TOLERANCE,
    chosen_c,
    needs,
    path_model,
    path_settings,
    rate_setting,
    updates,
)
from chalkstep.lessons.logistic_regression.picture import Picture

LOOKS = [(style.TEST, "dash"), (style.colour(2), "solid"), (style.ACCENT, "dot")]
THREE_RATES = [
    replace(RATE, name=f"rate{i}", label=f"Learning rate {i}", default=rate)
    for i, rate in enumerate([0.03, 1.5, 3], 1)
]
VERDICTS = {
    "converged": "converges",
    "max_iter": "crawls",
    "diverged": "diverges",
    "separable": "grows for ever",
}
DESCENT_RULE = r"\text{descent:}\ w \leftarrow w - \text{rate} \times g"


@taming_large_values
def play_rates(data: Dataset, values: Values) -> Run[int]:
    rates = sorted({values[setting.name] for setting in THREE_RATES})
    models = {f"rate {r:g}": path_model(values, solver="gd", learning_rate=r) for r in rates}
    return _race(data, values, models, newton=False)


@taming_large_values
def play_newton(data: Dataset, values: Values) -> Run[int]:
    models = {
        "gradient descent": path_model(values, solver="gd", learning_rate=values["rate"]),
        "Newton's method": path_model(values, solver="newton"),
    }
    return _race(data, values, models, newton=True)


def _race(
    data: Dataset, values: Values, models: Mapping[str, LogisticRegression], newton: bool
) -> Run[int]:
    runs = {name: updates(data, model) for name, model in models.items()}
    looks = dict(zip(runs, LOOKS, strict=False))
    picture = Picture(data)
    land = Landscape(data, chosen_c(values), [(looks[name][0], run) for name, run in runs.items()])
    last = max(map(len, runs.values())) - 1
    shown = thinned(range(last + 1), 45, 15)
    rules = [DESCENT_RULE + r" \qquad \text{Newton:}\ w \leftarrow w - H^{-1} g" * newton]
    names = "g is the gradient" + ", and H the curvature" * newton
    rule = formula(*rules, title=f"{names}. Descent converges when each |g| ≤ {TOLERANCE}", size=0)

    def frame(n: int) -> Frame:
        now = {name: run[min(n, len(run) - 1)] for name, run in runs.items()}
        lines = [picture.outline(picture.scores(s.weights[0]), *looks[k]) for k, s in now.items()]
        rows = [
            Row(
                [
                    style.Key(name, looks[name][0]),
                    str(step.n_iter),
                    num(step.loss, 4),
                    num(np.abs(step.gradient).max(), 2),
                    _state(runs[name], step),
                ],
                mark="best" * (step.stop == "converged"),
            )
            for name, step in now.items()
        ]
        table = Table(["Solver", "Updates", "Loss", "Largest |g|", "State"], rows, size=0.45)
        if n == last:
            caption = f"In the end, {_verdicts(now)}."
        elif n:
            losses = listing(f"{num(step.loss, 4)} for {name}" for name, step in now.items())
            caption = f"After {count(n, 'update')}, the {land.loss_name} is {losses}."
        else:
            loss = num(next(iter(now.values())).loss, 4)
            caption = f"Each starts from the same weights, at a {land.loss_name} of {loss}. Which will win?"
        return Frame(
            caption,
            Across([picture.figure(lines, "", size=0.8), Down([land.panels(n, 1), rule, table])]),
            move="Update the weights" if n else "Start",
            code=[loss_gradient, descend, newton_direction if newton else overshoots],
            label=f"Update {n}" if n else "Start",
            ask=quiz.about_a_race(runs, shown, n),
        )

    notes = [*picture.notes, *["The weights are in scaled units."] * data.scaled, land.note]
    return Run(shown, frame, notes=notes, pace=0.5, script=lambda: _script(models))


def _script(models: Mapping[str, LogisticRegression]) -> Script:
    entries = "".join(f"    {name!r}: {written(model)},\n" for name, model in models.items())
    return Script(
        f"""solvers = {{
{entries}}}
for name, model in solvers.items():
    model.solve(X, y)
    print(f"{{name}}: {{model.stop_}} after {{model.n_iter_}} updates, at a loss of {{model.loss_:.4f}}")"""
    )


def _state(run: list[Update], step: Update) -> str:
    if step.stop or not step.n_iter:
        return VERDICTS.get(step.stop or "", "at the start")
    return "overshot" if step.loss > run[step.n_iter - 1].loss else "going down"


def _verdicts(ends: Mapping[str, Update]) -> str:
    """Solvers that end alike are named together."""
    alike = [
        (verdict, list(names)) for verdict, names in groupby(ends, lambda k: _verdict(ends[k]))
    ]
    return listing(
        f"{'each of ' * (len(names) > 1)}{listing(names)} {verdict}" for verdict, names in alike
    )


def _verdict(last: Update) -> str:
    done = count(last.n_iter, "update")
    return {
        "converged": f"converges in {done}",
        "max_iter": f"crawls (still on its way at the limit of {done})",
        "diverged": "diverges (its steps overshoot)",
        "separable": "finds no best weights (the classes separate)",
    }[last.stop or ""]


RATES = Timeline(
    "rates",
    "Rates",
    needs("hours-studied"),
    lambda data: [*THREE_RATES, *path_settings(data)],
    play_rates,
)
NEWTON = Timeline(
    "newton",
    "Newton",
    needs("hours-studied"),
    lambda data: [rate_setting(data), *path_settings(data)],
    play_newton,
)
