"""The lines of Python that repeat a run with `algorithms`. chalkstep/takeaway adds their data."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, MISSING, dataclass, fields
from typing import Any

import numpy as np

from algorithms.base import Estimator


@dataclass(frozen=True)
class Script:
    """The lines may use np, the names that `algorithms` exports, and the page's data.

    That is X and y, the training rows of Dataset.Z and Dataset.y, and X_test and y_test.
    Users' text goes into the lines only through `written`.
    """

    lines: str
    _: KW_ONLY
    uses: Sequence[Callable[..., Any]] = ()  # Other functions or classes of `algorithms` to import.
    table: bool = False  # X is Dataset.table, a data frame with its text and its missing cells.


def written(value: Any) -> str:
    """As Python source. An estimator is given the arguments that differ from its defaults."""
    if isinstance(value, Estimator):
        given = {field: written(getattr(value, field.name)) for field in fields(value)}
        arguments = [
            f"{field.name}={text}"
            for field, text in given.items()
            if field.default is MISSING or text != written(field.default)
        ]
        return f"{type(value).__name__}({', '.join(arguments)})"
    if isinstance(value, np.ndarray | np.generic):
        return written(value.tolist())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, float) and not np.isfinite(value):
        return f'float("{value}")'
    return repr(value)
