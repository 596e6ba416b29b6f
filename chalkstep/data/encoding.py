"""Gaps filled and text turned into numbers, for models that take neither.

Each function learns from the rows in `train` alone, and adds a sentence to `notes`.
"""

import pandas as pd

from algorithms.base import Ints
from chalkstep.data.reading.model import counted, listed

MOST_CATEGORIES = 12


def filled(features: pd.DataFrame, train: Ints, notes: list[str]) -> pd.DataFrame:
    """A gap takes its column's median, or its commonest category."""
    gaps = features.isna().sum()
    usual = {}
    for name in gaps.index[gaps > 0]:
        known = features[name].iloc[train]
        usual[name] = known.median() if known.dtype.kind == "f" else known.mode().iloc[0]
    if usual:
        values = [f"{name}: {v if isinstance(v, str) else f'{v:g}'}" for name, v in usual.items()]
        kinds = {"commonest value" if isinstance(v, str) else "median" for v in usual.values()}
        rows = "training rows’ " if len(train) < len(features) else ""
        notes.append(
            f"{counted(gaps.sum(), 'gap')} took the {rows}{' or '.join(sorted(kinds, reverse=True))} "
            f"({listed(values, 2)})."
        )
    return features.fillna(usual)


def encoded(features: pd.DataFrame, train: Ints, notes: list[str]) -> pd.DataFrame:
    """One-hot: a column of 0 and 1 for each category, or a single one if there are only two.

    The result's `attrs["commonest"]` has those columns' values for the commonest categories.
    """
    columns: dict[str, pd.Series] = {}
    texts, cut, commonest = [], [], {}
    for name, column in features.items():
        if column.dtype.kind in "fiu":
            columns[name] = column
            continue
        counts = column.iloc[train].value_counts()
        categories = sorted(counts.index[:MOST_CATEGORIES])
        texts.append(name)
        cut += [name] * (len(counts) > MOST_CATEGORIES)
        for category in categories[len(categories) == 2 :]:
            title = f"{name} = {category}"
            while title in features or title in columns:
                title += "′"
            columns[title] = (column == category).astype(float).where(column.notna())
            commonest[title] = float(category == counts.sort_index().idxmax())
    if texts:
        notes.append(f"Text became 0/1 columns ({listed(texts, 3)}).")
    if cut:
        notes.append(
            f"Only the {MOST_CATEGORIES} commonest categories have one in {listed(cut, 3)}."
        )
    table = pd.DataFrame(columns)
    table.attrs["commonest"] = commonest
    return table
