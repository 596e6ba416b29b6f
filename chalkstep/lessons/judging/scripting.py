"""The opening lines of a script that cross-validates: its rows, its folds and its preparation."""

import textwrap

import numpy as np

from algorithms.scaling import Scaler
from chalkstep.data.dataset import Dataset
from chalkstep.data.encoding import MOST_CATEGORIES
from chalkstep.lessons.judging.preparing import is_plain
from chalkstep.lessons.judging.trial import Trial
from chalkstep.lessons.kit.script import Script, written

_AS_NUMBERS = f"""\
    columns = []
    for name, known in train.items():
        cells = pd.concat([known, held[name]])
        if known.dtype.kind in "fi":
            columns.append(cells.fillna(known.median()))
        else:  # A 0/1 column for each category, or just one if there are two.
            usual = known.mode()[0]
            kinds = sorted(known.fillna(usual).value_counts().index[:{MOST_CATEGORIES}])
            columns += [cells.fillna(usual) == kind for kind in kinds[len(kinds) == 2 :]]
    train, held = np.split(np.column_stack(columns).astype(float), [len(train)])
"""


def trial_script(whole: Dataset, trial: Trial, lines: str) -> Script:
    """`whole` is the page's data, of which the trial may have a sample.

    The lines can use `folds`, and `prepare` unless the model takes the table as it is.
    """
    data, plain = trial.data, is_plain(trial.data)
    opening = [*_sampling(whole, data), f"folds = {trial.splitter!r}"]
    if trial.entrant.contender.text:
        return Script("\n".join([*opening, lines]), table=not plain)
    prepare = f"""def prepare(train, y_train, held):
{_AS_NUMBERS * (not plain)}    scaler = Scaler.learn(train, {written(trial.scaling)})
    return scaler.apply(train), scaler.apply(held)
"""
    return Script("\n".join([prepare, *opening, lines]), uses=[Scaler], table=not plain)


def _sampling(whole: Dataset, data: Dataset) -> list[str]:
    if data is whole:
        return []
    lines, take = (
        ["# This model is limited to a sample of the rows."],
        ".iloc" * (not is_plain(data)),
    )
    for end, every, kept in [("", whole.train, data.train), ("_test", whole.test, data.test)]:
        if len(every):
            places = np.flatnonzero(np.isin(whole.rows[every], data.rows[kept]))
            lines += textwrap.wrap(f"kept = {written(places)}", 100, subsequent_indent="    ")
            lines.append(f"X{end}, y{end} = X{end}{take}[kept], y{end}[kept]")
    return lines
