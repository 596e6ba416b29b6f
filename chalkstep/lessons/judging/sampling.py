"""Fewer rows, for a model whose work grows with the square of their number."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from algorithms.base import Ints
from chalkstep.data.dataset import Dataset, fair_order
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
    classes = data.y if data.classes else 0
    strata = 2 * classes + np.isin(np.arange(len(data.y)), data.test)
    order = fair_order(strata, np.random.default_rng(data.seed), 0)
    added_first = np.argsort(~np.isin(data.rows[order], data.added), kind="stable")
    return np.sort(order[added_first][:most])
