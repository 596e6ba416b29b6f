"""A first guess at which column is the label, and which columns would only mislead a model."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

FEW_ROWS = 30  # Up to here a table may be a homework exercise, where x = 1, 2, 3 is a feature.
FEW_VALUES = 10  # Up to this many different whole numbers may be class codes.
MANY_VALUES = 30  # More different values than this are not classes.
NEARLY_EMPTY = 0.7

# Names for a label, the surest first.
_LABEL_NAMES = [
    re.compile(r"(.* )?(class|classes|label|target)( (label|name|variable))?|classe|klasse|clase"),
    re.compile(
        r"outcome|species|variety|diagnosis|survived|churn|exited|default|defaulted|purchased|"
        r"response|result|quality|play"
    ),
]
_TARGET_NAME = re.compile(r"(.* )?(price|salary|sales|charges|profit|medv|mpg|progression)")
_ID_NAME = re.compile(r"(.* )?(id|uuid)|id .*|index|row( (number|no|names?))?|unnamed 0|s no|#")
_MADE_UP_NAME = re.compile(r"column \d+")


@dataclass(frozen=True)
class Proposal:
    label: str | None  # None if the table seems meant for clustering.
    left_out: dict[str, str]  # Each column's reason: "ID-like", "constant" or "nearly empty".


def propose(table: pd.DataFrame) -> Proposal:
    reasons = {
        name: reason
        for place, (name, column) in enumerate(table.items())
        if (reason := _reason_to_leave_out(column, first=place == 0 and table.shape[1] > 2))
    }
    label = _label(table, [name for name in table if name not in reasons])
    left_out = {name: reason for name, reason in reasons.items() if name != label}
    if len(left_out) == table.shape[1] - (label is not None):  # A doubtful feature beats none.
        left_out = {name: reason for name, reason in left_out.items() if reason == "constant"}
    return Proposal(label, left_out)


def is_target(column: pd.Series) -> bool:
    """Whether a column is a quantity to predict by regression, as opposed to class labels."""
    if column.dtype.kind not in "fiu":
        return False
    values = column.dropna()
    distinct = values.nunique()
    if distinct <= 2:
        return False
    if distinct > MANY_VALUES or (values % 1 != 0).any():
        return True
    if _LABEL_NAMES[0].fullmatch(_words(column.name)):
        return distinct == len(values) and not _consecutive(values)
    if distinct > FEW_VALUES:
        return not (_consecutive(values) and values.min() in (0, 1) and len(values) >= 3 * distinct)
    repeats = len(values) / distinct
    return bool(repeats == 1 or (repeats < 2 and not _consecutive(values)))


def _words(name: object) -> str:
    """CustomerID and customer_id are both "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return re.sub(r"[\s_.:-]+", " ", spaced).strip().lower()


def _consecutive(values: pd.Series) -> bool:
    return bool(float(values.max()) - float(values.min()) + 1 == values.nunique())


def _reason_to_leave_out(column: pd.Series, first: bool) -> str | None:
    values = column.dropna()
    if len(values) <= (1 - NEARLY_EMPTY) * len(column):
        return "nearly empty"
    if values.nunique() == 1 and len(column) > 1:
        return "constant"
    return "ID-like" if _is_id(values, first) else None


def _is_id(values: pd.Series, first: bool) -> bool:
    name, rows, distinct = _words(values.name), len(values), values.nunique()
    named = bool(_ID_NAME.fullmatch(name))
    if values.dtype.kind not in "fiu":
        if rows > FEW_ROWS:
            return distinct > max(FEW_ROWS, rows / 2) or (named and distinct > rows / 2)
        numbered = values.astype("str").str.fullmatch(r"\D*\d+").all()
        return distinct == rows and (named or rows > 5 or (first and numbered))
    if (values % 1 != 0).any() or distinct <= rows / 2:
        return False
    if named:
        return True
    unnamed = bool(_MADE_UP_NAME.fullmatch(name))
    counts_rows = values.iloc[0] in (0, 1) and bool((np.diff(values) == 1).all())
    if counts_rows:
        return first and rows > (FEW_VALUES if unnamed else FEW_ROWS) and name not in ("x", "t")
    serial = values.min() >= 10_000 and distinct > 0.9 * rows
    return bool(first and unnamed and serial and rows > FEW_ROWS)


def _label(table: pd.DataFrame, usable: list[str]) -> str | None:
    """The file's own choice; a column named like a label; else classes at either end."""
    if table.attrs.get("label") in table:
        return table.attrs["label"]
    if table.shape[1] < 2 or not usable:
        return None
    for pattern in _LABEL_NAMES:
        for name in reversed(table.columns):
            if pattern.fullmatch(_words(name)) and _could_be_label(table[name], name in usable):
                return name
    if len(usable) < 2:
        return None
    first, last = table[usable[0]], table[usable[-1]]
    words = [_words(name) for name in usable]
    if words[-2:] == ["x", "y"] and last.dtype.kind in "fiu" and last.nunique() > 2:
        return None  # Points on a plane.
    if "y" in words and "z" not in words and ("x" not in words or words[-1] == "y"):
        return usable[words.index("y")]
    coordinate = re.fullmatch(r"[xf] ?\d+|z", words[-1])
    if _TARGET_NAME.fullmatch(words[-1]) or (_is_classes(last) and not coordinate):
        return usable[-1]
    texts = [name for name in usable if table[name].dtype.kind not in "fiu"]
    measured = len(usable) > 5 or _MADE_UP_NAME.fullmatch(words[0]) or len(usable) == 3
    if texts in ([], usable[:1]) and measured and _is_classes(first) and len(first) > FEW_VALUES:
        return usable[0]
    return None


def _could_be_label(column: pd.Series, usable: bool) -> bool:
    """A drawing with one class so far still has a label."""
    return usable or 0 < column.nunique() <= MANY_VALUES


def _is_classes(column: pd.Series) -> bool:
    distinct = column.nunique()
    if column.dtype.kind not in "fiu":
        return distinct <= MANY_VALUES
    return not is_target(column) and column.count() >= 2 * distinct
