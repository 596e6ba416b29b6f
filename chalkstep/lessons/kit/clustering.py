"""What the clustering lessons share: starts that can be dragged, and points of the user's own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms.base import Estimator, Floats
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.clusters import centre_places
from chalkstep.figures.panels import Across, Button, Buttons, Down, Handles, Send
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import as_shown
from chalkstep.figures.text import count, point
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.lesson import Frame, Needs, Run
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.quizzing import MOST_TYPED
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Number, Points, Setting, Switch, Values

MOST_K = 12
MOST_ROWS = 3000  # For methods that measure every pair of points.
K = Number("k", "Clusters k", 3, 1, MOST_K)
START = Number(
    "start", "Start seed", 0, 0, 9999, typed=True, help="Another seed draws other starting centres."
)
DRAG_NOTE = "Drag a centre to start again from there."


def any_table(default: str, most_rows: int = MOST_ROWS) -> Needs:
    """For a view that takes one feature or more."""
    return Needs(("cluster",), default, axes=(1, 2), use=("plotted", "all"), most_rows=most_rows)


def run_steps(model: Estimator, data: Dataset, expected: int = 60) -> list[Any]:
    try:
        return list(watched(model.steps(data.Z), expected))
    except ValueError as error:
        raise Unsuitable(str(error)) from None


def centres_setting(data: Dataset) -> Points:
    """It applies when the setting `init` is "placed"."""
    return Points(
        "centres", "Centres", (), len(data.numeric), MOST_K, when=("init", "placed"), per_data=True,
        help="Click the plot, or type them like this: 1, 4; 5, 1",
    )  # fmt: skip


def placed_centres(data: Dataset, values: Values) -> Floats:
    """In the user's units."""
    return np.reshape(values["centres"], (-1, len(data.numeric)))


def add_centre(plane: Plane, placed: Floats) -> Send | None:
    """What a click sends to place one more, if there is room."""
    more = _placing([*map(_written, placed), plane.template(plane.typical)])
    return more if len(placed) < MOST_K else None


def awaiting_centres(plane: Plane) -> Run[Frame]:
    empty = plane.figure(
        [plane.marks(plane.data.train)], click=add_centre(plane, np.empty(0)), size=1.3
    )
    caption = "Click the plot to place the first centre."
    return Run(
        [Frame(caption, Across([empty, Down([])]), move="Start", code=[])], lambda frame: frame
    )


def centre_handles(plane: Plane, centres: Floats) -> list[Handles]:
    """`centres` are in the model's space."""
    rows = plane.data.scaler.undo(centres)
    texts = [_written(row) for row in rows]
    return [
        Handles([x], [y], _placing([*texts[:c], plane.template(rows[c]), *texts[c + 1 :]]))
        for c, (x, y) in enumerate(centre_places(plane, centres))
    ]


def _written(centre: Floats) -> str:
    return ",".join(f"{value:.12g}" for value in centre.round(6))


def _placing(centres: Sequence[str]) -> Send:
    return {"init": "placed", "centres": ";".join(centres), "step": "0"}


CLEAR_CENTRES = Buttons([Button("Clear the centres", _placing([]))], size=0)


def pick_centre(plane: Plane, centres: Floats, right: Sequence[int], noun: str = "centre") -> Pick:
    names = [f"{noun} {c + 1}" for c in range(len(centres))]
    places = np.transpose(plane.rounded(centre_places(plane, centres))).tolist()
    return Pick(names, [names[c] for c in right], places=places)


def squared_distance_ask(data: Dataset, names: tuple[str, str], a: Floats, b: Floats) -> Ask | None:
    """None if the two are too long to write out, or too near for their rounded places to tell."""
    if len(a) > 4:
        return None
    value, by_hand = np.sum((a - b) ** 2), np.sum((as_shown(a) - as_shown(b)) ** 2)
    if abs(by_hand - value) >= 0.02 * value or value > MOST_TYPED:
        return None
    return Ask(
        f"{names[0]} is at {point(a)} and {names[1]} at {point(b)}{', scaled' * data.scaled}. "
        "What is their squared distance?",
        Amount(value, slack=abs(by_hand - value) + min(0.002, value / 100)),
    )


def extra_settings(data: Dataset) -> list[Setting]:
    hint = "A number for each feature, in the table's units, like this: 1, 4; 5, 1"
    return [
        Points("extra", "Extra points", (), len(data.numeric), 50, per_data=True, folded=True, help=hint),
        Switch("alone", "Use only the extra points", False, per_data=True, folded=True),
    ]  # fmt: skip


def with_extra(data: Dataset, values: Values) -> tuple[Dataset, list[str]]:
    """The data with the user's points at the end, scaled as the rest were, and a note of that."""
    extra = np.reshape(values["extra"], (-1, len(data.numeric)))
    if not len(extra):
        return data, []
    kept = data.rows[: 0 if values["alone"] else None]
    first = kept.max(initial=0) + 1
    X = np.vstack([data.X[: len(kept)], extra])
    joined = replace(
        data,
        table=pd.DataFrame(X, columns=data.numeric),
        X=X,
        y=np.zeros(len(X), int),
        rows=np.concatenate([kept, first + np.arange(len(extra))]),
        train=np.arange(len(X)),
        added=(*data.added, *range(first, first + len(extra))),
    )
    points = count(len(extra), "extra point")
    note = (
        f"With {points}, from row {first}."
        if len(kept)
        else f"Showing only the {points} (see More)."
    )
    return joined, [note]


def script_with_extra(
    data: Dataset, values: Values, lines: str, *uses: Callable[..., Any]
) -> Script:
    """These lines, after one that adds any points of the user's to X. `data` holds them already."""
    if extra := len(values["extra"]):
        points = written(data.Z[-extra:])
        joined = f"np.array({points})" if values["alone"] else f"np.vstack([X, {points}])"
        lines = f"X = {joined}\n{lines}"
    return Script(lines, uses=uses)
