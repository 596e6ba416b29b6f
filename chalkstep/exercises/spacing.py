"""A quick check on a draw's numbers, to make before any working is written."""

from itertools import pairwise


def apart(*values: float, gap: float = 0.02) -> bool:
    """Whether rounding by hand cannot turn one of these into another."""
    return all(high - low >= gap for low, high in pairwise(sorted(values)))
