"""The lines that fit the same model with the real library, and what they should print."""

import pandas as pd

from algorithms.trees.boosting import class_chances
from algorithms.trees.xgboost_rules import leaf_weight, prune_by_gamma, similarity
from chalkstep.data.dataset import Dataset
from chalkstep.data.reading import to_csv
from chalkstep.figures import style
from chalkstep.figures.listing import Listing
from chalkstep.figures.panels import Across, Down, Row, Table
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, fixed
from chalkstep.lessons.ensembles.boosted import BoostedPicture
from chalkstep.lessons.ensembles.scripts import script
from chalkstep.lessons.kit.lesson import Download, Frame, Run, Timeline
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.xgboost.model import NEEDS, ROUNDS, SETTINGS, arguments, fitted

PRINTED = 5
ROWS_FILE = "training-rows.csv"


def library_lines(data: Dataset, values: Values) -> str:
    kind = "XGBRegressor" if data.task == "regress" else "XGBClassifier"
    chosen = [f"{name}={value:g}" for name, value in arguments(values, values["rounds"]).items()]
    remark = ""
    if len(data.classes) > 2 and (least := values["weight"]):
        # With h = |g|, two rows often make H exactly 1, which the library may round either way.
        chosen[6] = f"min_child_weight={least * (1 - 1e-6):.8g}"
        remark = f"\n    # Just under {least:g}, so that rounding cannot refuse H = {least:g}."
    return f"""\
import pandas as pd
from xgboost import {kind}

rows = pd.read_csv("{ROWS_FILE}").to_numpy()
X, y = rows[:, :-1], rows[:, -1]
model = {kind}(
    {", ".join(chosen[:3])},
    {", ".join(chosen[3:6])},{remark}
    {chosen[6]}, tree_method="exact",
)
{_fit_and_print(data)}
"""


def _fit_and_print(data: Dataset) -> str:
    """The same for the library's model and for ours."""
    call = "predict" if data.task == "regress" else "predict_proba"
    return f"model.fit(X, y)\nprint(model.{call}(X[:{PRINTED}]))"


def play(data: Dataset, values: Values) -> Run[int]:
    boosted, plane, lines = (
        fitted(data, values, values["rounds"]),
        Plane(data),
        library_lines(data, values),
    )
    rows = pd.concat([data.table, pd.Series(data.y, name=data.label)], axis=1).iloc[data.train]
    downloads = [
        Download("Script", "fit_xgboost.py", lines),
        Download("Rows (CSV)", ROWS_FILE, to_csv(rows)),
    ]

    def frame(last: int) -> Frame:
        scores = boosted.rounds[-1].scores[:PRINTED]
        printed = scores if boosted.regress else class_chances(scores)
        keys: list[str | style.Key] = [style.key(*pair) for pair in enumerate(data.classes)]
        numbers = data.rows[data.train[:PRINTED]].tolist()
        cells = [
            Row([str(n), *map(fixed, row)], links=[n])
            for n, row in zip(numbers, printed, strict=True)
        ]
        table = Table(
            ["Row", *keys] if keys else ["Row", "Prediction"], cells, title="What it should print"
        )
        return Frame(
            f"These lines fit the same {count(last, 'round')} with the real library. Download the "
            "script and the rows to one folder, and run it.",
            Across(
                [
                    BoostedPicture(boosted, plane).after(last, size=1.1),
                    Down([Listing(lines, size=0), table]),
                ]
            ),
            move="See the lines",
            code=[similarity, leaf_weight, prune_by_gamma],
            downloads=downloads,
        )

    note = (
        "The library works in single precision, so a near tie, or a new row that lies exactly on a "
        "threshold, can go the other way."
    )
    numbered = ["Its classes are numbered from 0, in the legend's order."] * bool(data.classes)
    version = ["With three classes or more, it takes XGBoost 3.5 or later."] * (boosted.width > 1)
    return Run(
        [len(boosted.rounds)],
        frame,
        notes=[*plane.notes(painted=True), note, *numbered, *version],
        script=lambda: script(boosted.model, _fit_and_print(data)),
    )


TIMELINE = Timeline("library", "Library", NEEDS, [ROUNDS, *SETTINGS], play)
