"""The k-slider: regions and errors for every k."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.knn import plurality, tally, weighted_mean
from chalkstep.data.dataset import Dataset
from chalkstep.figures.charts import axis
from chalkstep.figures.panels import Across, Down
from chalkstep.figures.plane import Plane
from chalkstep.figures.scores import error, error_curves, error_formula, error_table, error_words
from chalkstep.lessons.judging.reporting import error_lines
from chalkstep.lessons.kit.lesson import SWEEP_PACE, Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.knn.model import METRIC, POWER, WEIGHTS, model_for, power, tie_note
from chalkstep.lessons.knn.quiz import Followed

EVERY_K_UP_TO = 50


def play(data: Dataset, values: Values) -> Run[int]:
    n = len(data.train)
    small = list(range(1, min(n, EVERY_K_UP_TO) + 1))
    large = sorted({round(k) for k in np.geomspace(len(small), n, 5)} - set(small))
    ks = small + large
    model = model_for(data, values, 1, "minkowski", power(values))
    model.fit(data.Z[data.train], data.y[data.train])
    answers = model.predict_for_each_k(data.Z, ks)
    ticks = [k for k in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000) if k <= n]
    curves = error_curves(data, ks, answers, axis("k", 0.93, 1.07 * n, log=True, tickvals=ticks))
    best = ks[int(error(data, answers, data.test).argmin())] if len(data.test) else None

    # Slices through many features, and very large k, make each cell of the grid dear.
    cells = 200 if data.Z.shape[1] <= 2 else 100
    plane = Plane(data, equal=True, cells=cells)
    coarse = Plane(data, equal=True, cells=min(cells, 130))
    followed = Followed(data, model, answers[: len(small)], plane.shown)
    marks = [*plane.points, plane.rings([followed.row])]
    surfaces: dict[int, NDArray[Any]] = {}

    def surface(k: int) -> NDArray[Any]:
        """The first k asked for is in view, so it is painted alone; then one sort serves the rest."""
        if k not in surfaces:
            batch = (large if k in large else small) if surfaces else [k]
            grid = coarse.grid if k in large else plane.grid
            surfaces.update(zip(batch, model.predict_for_each_k(grid, batch), strict=True))
        return surfaces[k]

    def frame(k: int) -> Frame:
        predicted = answers[ks.index(k)]
        flawless = bool(np.allclose(predicted[data.train], data.y[data.train], 1e-12, 0))
        picture = (coarse if k in large else plane).painted(
            surface(k), marks, title=followed.title(k), size=1.4
        )
        working = [
            replace(curves, cursor=k),
            error_formula(data, predicted),
            error_table(data, predicted),
        ]
        return Frame(
            f"With k = {k}, {error_words(data, predicted)}. {_remark(data, values, k, best, flawless)}",
            Across([picture, Down(working)]),
            move=f"Try k = {k}",
            code=[weighted_mean] if data.task == "regress" else [tally, plurality],
            label=f"k = {k}",
            ask=followed.ask(k) if k in small[1:] else None,
        )

    def script() -> Script:
        many = (
            f"[*range(1, {len(small) + 1}), {written(large)[1:]}"
            if large
            else f"range(1, {len(small) + 1})"
        )
        return Script(
            f"""model = {written(model)}.fit(X, y)
for k in {many}:
    model.n_neighbors = k
    print(f"k = {{k}}")
{error_lines(data, indent=True)}"""
        )

    notes = [*plane.notes(painted=True), tie_note(data)]
    return Run(ks, frame, notes=notes, pace=SWEEP_PACE, script=script)


def _remark(data: Dataset, values: Values, k: int, best: int | None, flawless: bool) -> str:
    if k == 1 or (values["weights"] == "distance" and k != best):
        if flawless:
            return "Each training row is its own nearest neighbour, so training error flatters the model."
        return "Training error would be 0, but some rows share their features and differ in label."
    if k == best:
        return "No other k does better on these test rows."
    if k == len(data.train):
        if data.task != "regress" and _classes_tie(data):
            return "Every row is now a neighbour, so the same tied vote is held everywhere."
        answer = "the mean" if data.task == "regress" else "the commonest class"
        return f"Every row is now a neighbour, so the answer is {answer} everywhere."
    return f"On these test rows, nothing beats k = {best}." if best else ""


def _classes_tie(data: Dataset) -> bool:
    """Whether no one class is the commonest among the training rows."""
    sizes = np.bincount(data.y[data.train])
    return bool(np.count_nonzero(sizes == sizes.max()) > 1)


TIMELINE = Timeline(
    "sweep",
    "Slide k",
    Needs(("classify", "regress"), "moons", axes=(1, 2), use=("plotted", "all"), most_rows=2000),
    [METRIC, POWER, WEIGHTS],
    play,
)
