"""Fewer rows, for a model whose work grows with the square of their number."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms.base import Ints
from chalkstep.data.dataset import Dataset
from chalkstep.lessons.judging.entrants import Entrant


def within_limits(data: Dataset, entrants: Iterable[Entrant]) -> tuple[Dataset, list[str]]:
    """The rows that all these models can take, and a note if that is a sample."""
    slowest = min((entrant.contender for entrant in entrants), key=lambda c: c.most_rows)
    if len(data.y) <= slowest.most_rows:
        return data, []
    kept = sample(data, slowest.most_rows)
    held = np.isin(kept, data.test)
    fewer = replace(
        data,
        table=data.table.iloc[kept].reset_index(drop=True),
        X=data.X[kept],
        y=data.y[kept],
        rows=data.rows[kept],
        train=np.flatnonzero(~held),
        test=np.flatnonzero(held),
    )
    kind = "stratified" if data.classes else "random"
    return fewer, [
        f"{slowest.title} limits this to a {kind} sample of {len(kept):,} of {len(data.y):,} rows."
    ]


def sample(data: Dataset, most: int) -> Ints:
    """Places of rows: any added by hand, then the same share of each class's training and test rows."""
    lots = pd.Series(np.random.default_rng(data.seed).random(len(data.y)))
    groups = lots.groupby([data.y, np.isin(lots.index, data.test)])
    turns = (groups.rank() - 1) / groups.transform("size") - np.isin(data.rows, data.added)
    return np.sort(np.argsort(turns.to_numpy(), kind="stable")[:most])
