"""Two to six models side by side: choosing them, timing them, and laying out their pictures."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd
from cachetools import LRUCache, cached

from chalkstep.data.dataset import Dataset
from chalkstep.figures.panels import Figure
from chalkstep.figures.text import fixed, listing
from chalkstep.lessons.judging.entrants import NOBODY, Entrant, Slot
from chalkstep.lessons.kit.settings import Setting, Values

FEWEST, MOST = 2, 6
TIME_NOTE = "Each fit is timed once, and remembered."


class Lineup:
    """Each model's first setting is in view, and its others are under More."""

    def __init__(self, prefix: str, kind: type, defaults: Sequence[str]) -> None:
        keys = [*defaults, *[NOBODY] * MOST][:MOST]
        self.slots = [
            Slot(f"{prefix}{i}", kind, key, f"Model {i}") for i, key in enumerate(keys, 1)
        ]
        self.in_view = len(defaults) + 1

    @cached_property
    def settings(self) -> list[Setting]:
        found: list[Setting] = []
        for i, slot in enumerate(self.slots):
            folded, others = i >= self.in_view, {s.name for s in slot.settings(first=1)}
            found.append(slot.choice(optional=i >= FEWEST, folded=folded))
            found += [
                replace(s, label=f"{slot.label}: {s.label}", folded=True)
                if folded or s.name in others
                else s
                for s in slot.settings()
            ]
        return found

    def entrants(self, values: Values) -> dict[int, Entrant]:
        """By their numbers in the sidebar."""
        return {
            number: slot.entrant(values)
            for number, slot in enumerate(self.slots, 1)
            if values[slot.name] != NOBODY
        }


def fingerprint(data: Dataset) -> str:
    cells = pd.util.hash_pandas_object(data.table, index=False).to_numpy()
    return hashlib.sha256(cells.tobytes() + data.y.tobytes() + data.Z.tobytes()).hexdigest()


@cached(LRUCache(20_000), key=lambda fit, seconds: fit, lock=threading.Lock())
def first_reading(fit: str, seconds: float) -> float:
    """The time first measured for the fit that this text describes.

    A model's time then holds still while another model is changed, and a link gives the same frames.
    """
    return seconds


def milliseconds(seconds: float) -> str:
    return fixed(1000 * seconds, 2)


def without_axes(figures: Sequence[Figure]) -> list[Figure]:
    """For small pictures, which all have the same axes."""
    bare = {name: axis | {"visible": False} for name, axis in figures[0].layout.items()}
    return [replace(figure, layout=bare) for figure in figures]


def axes_note(data: Dataset) -> str:
    ways = zip(data.axes, ["across", "up"], strict=False)
    return f"Plots have {listing(f'{data.numeric[column]} {way}' for column, way in ways)}."
