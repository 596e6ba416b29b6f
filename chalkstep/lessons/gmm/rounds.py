"""EM itself: the start, then E and M steps in turn."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.gmm import (
    Expect,
    Maximise,
    expect,
    log_gaussian,
    log_joint,
    maximise,
    restrict,
    scatter,
)
from chalkstep.data.dataset import Dataset
from chalkstep.figures.charts import axis_around, counting_axis
from chalkstep.figures.clusters import ClusterPlane, score_chart
from chalkstep.figures.panels import Across, Down, Panel
from chalkstep.figures.text import count, fixed, num, percent
from chalkstep.lessons.gmm import quiz, working
from chalkstep.lessons.gmm.model import (
    COMPONENTS,
    COVARIANCE,
    DRAWN_STARTS,
    FLOOR,
    TOLERANCE,
    build,
    chosen_row,
    mixture_steps,
    pick_point,
    point_setting,
)
from chalkstep.lessons.gmm.picture import notes, picture, plane_for
from chalkstep.lessons.kit.clustering import (
    CLEAR_CENTRES,
    START,
    add_centre,
    any_table,
    awaiting_centres,
    centre_handles,
    centres_setting,
    extra_settings,
    placed_centres,
    script_with_extra,
    with_extra,
)
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import written
from chalkstep.lessons.kit.settings import Choice, Setting, Values

_POOLED = "equal weights, and one covariance: the points' spread about their nearest mean."
_STARTS = {
    "random": "Start with {} on random points, " + _POOLED,
    "placed": "Start with your {}, " + _POOLED + " Click the plot to add one.",
    "kmeans": "Start with {}, each with the share, mean and covariance of a cluster that k-means found.",
}
_SCRIPT = """model = {}
for step in model.steps(X):
    if isinstance(step, Maximise):
        print("Round", step.n_iter, "log-likelihood:", round(step.log_likelihood, 4))
print("Weights:", model.weights_.round(4).tolist())
print("Means:", model.means_.round(3).tolist())
print("Covariances:", model.covariances_.round(4).tolist())"""


def settings(data: Dataset) -> list[Setting]:
    drawn = ("init", *DRAWN_STARTS)
    return [
        Choice("init", "Start", "random", DRAWN_STARTS | {"placed": "Placed by you"}),
        replace(COMPONENTS, when=drawn),
        replace(START, when=drawn),
        centres_setting(data),
        COVARIANCE,
        FLOOR,
        TOLERANCE,
        point_setting(data),
        *extra_settings(data),
    ]


def play(data: Dataset, values: Values) -> Run[Any]:
    data, added = with_extra(data, values)
    placed, yours = values["init"] == "placed", placed_centres(data, values)
    if placed and not len(yours):
        return awaiting_centres(ClusterPlane(data, thin=True))
    steps = mixture_steps(data, values)
    kept = thinned(range(len(steps)), early=30)
    plane = plane_for(data, [steps[i] for i in kept])
    row = chosen_row(plane, values, steps[-1].responsibilities)
    likelihoods = [
        steps[1].log_likelihood,
        *(s.log_likelihood for s in steps if isinstance(s, Maximise)),
    ]
    axes = (
        counting_axis("round", 0, len(likelihoods) - 1),
        axis_around("mean ln p(x)", likelihoods, nticks=4),
    )

    def frame(i: int) -> Frame:
        step, click = steps[i], pick_point(data)
        code: list[Any]
        if isinstance(step, Maximise):
            caption = _refitted(step, likelihoods[step.n_iter - 1], values["floor"])
            work = working.refit(data, step, values["floor"])
            move, code, done = "M step: refit", [maximise, scatter, restrict], step.n_iter
            ask = quiz.refit(data, step, steps[i - 1], values["floor"])
        else:
            work, code = (
                (working.responsibilities if i else working.to_work_out)(data, step, row),
                [expect, log_joint, log_gaussian],
            )
            move, done = "E step: share points", step.n_iter if i else 0
            ask = (quiz.likeliest(plane, step, row) if i == 1 else None) or quiz.share(
                data, step, row
            )
            if not i:
                caption = _STARTS[values["init"]].format(count(len(step.means), "mean"))
                move, click = "Start", (add_centre(plane, yours) if placed else None) or click
            elif step.stop:
                caption = _stopped(step, likelihoods, values["tol"]) + _density(data, step, row)
            else:
                caption = _shared(data, step, row) + _density(data, step, row)
        r = step.responsibilities if i else None
        handles = centre_handles(plane, step.means)
        climb = score_chart(np.arange(done + 1), likelihoods[: done + 1], *axes, size=1.4)
        side: list[Panel] = [
            replace(work[0], size=0.75),
            work[1],
            working.parameters(data, step),
            climb,
        ]
        view = [
            picture(plane, step, r, row, handles=handles, click=click, size=1.15),
            Down(side + [CLEAR_CENTRES] * placed),
        ]
        label = "Start" if not i else "End" if i == len(steps) - 1 else f"Round {(i + 1) // 2}"
        # The E step that ends a collapse repeats the one before it.
        follows_on = i - 1 in kept and type(step) is not type(steps[i - 1])
        return Frame(
            caption,
            Across(view),
            move=move,
            code=code,
            label=label,
            ask=ask if follows_on else None,
        )

    hints = "Drag a mean, or click a point."
    return Run(
        kept,
        frame,
        notes=[*added, *notes(plane), hints],
        script=lambda: script_with_extra(
            data, values, _SCRIPT.format(written(build(data, values))), Maximise
        ),
    )


def _shared(data: Dataset, step: Expect, row: int) -> str:
    r = step.responsibilities[row]
    return (
        f"Round {step.n_iter + 1}, E step: each point is shared among the components in proportion "
        f"to π N(x). Row {data.rows[row]} goes {percent(r.max())} to component {r.argmax() + 1}."
    )


def _density(data: Dataset, step: Expect, row: int) -> str:
    log_p = expect(data.Z[row : row + 1], step)[1]
    above = f" At row {data.rows[row]}, p(x) = {working.from_log(log_p)}: a density can exceed 1."
    return above if log_p > 1e-3 else ""


def _refitted(step: Maximise, before: float, floor: float) -> str:
    was, now = fixed(before, 4), fixed(step.log_likelihood, 4)
    if was == now:
        change = f"stays at {now}"
    elif step.log_likelihood > before:
        change = f"rises from {was} to {now}"
    else:
        change = (
            f"dips from {was} to {now}, because of {'the floor' if floor else 'rounding error'}"
        )
    caption = (
        f"Round {step.n_iter}, M step: each component is refitted to its share of the points. "
        f"The log-likelihood {change}."
    )
    return caption + working.held_up(step)


def _stopped(step: Expect, likelihoods: list[float], tolerance: float) -> str:
    reached = f"The log-likelihood is {fixed(step.log_likelihood, 4)}."
    if step.stop == "collapsed":
        return (
            f"EM stops: in round {step.n_iter + 1} a component would collapse to no width, and its "
            f"density would have no limit. A higher floor prevents that. {reached}"
        )
    if step.stop == "max_iter":
        return f"EM stops at its limit of {count(step.n_iter, 'round')}, still moving. {reached}"
    return (
        f"Round {step.n_iter - 1} changed the log-likelihood by {num(abs(likelihoods[-2] - likelihoods[-3]))}, "
        f"under the tolerance of {num(tolerance)}, so EM stops after one more. {reached}"
    )


TIMELINE = Timeline(
    "steps", "Step by step", any_table("stretched", Needs.most_rows), settings, play
)
ONE_FEATURE = Timeline(
    "curves",
    "One feature",
    replace(any_table("blobs", Needs.most_rows), axes=(1, 1), use=("plotted",)),
    settings,
    play,
)
