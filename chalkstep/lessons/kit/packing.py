"""Frames as JSON for the player. A part that many frames share is sent once.

The result is {"pool": [...], ...}, where {"$": n} anywhere stands for the pool's n-th entry.
"""

import dataclasses
import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, get_args

import numpy as np
import orjson
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from chalkstep.figures.panels import Panel
from chalkstep.figures.style import DARK
from chalkstep.lessons.kit.asking import Answer, Ask
from chalkstep.lessons.kit.lesson import Frame, Run
from chalkstep.lessons.kit.long_runs import watched


def pack(run: Run[Any], only: int | None = None) -> bytes:
    """The whole run, or with `only`, that frame and nulls for the others."""
    pool = _Pool()
    frames = [
        pool.add_frame(run.frame(step)) if only in (None, index) else None
        for index, step in enumerate(watched(run.steps, len(run.steps)))
    ]
    return pool.json(frames=frames, notes=run.notes, start=run.start, pace=run.pace)


def pack_refusal(message: str) -> bytes:
    """A run of no frames, with the reason."""
    return _Pool().json(frames=[], notes=[], start=0, pace=0, refusal=message)


def pack_panel(panel: Panel) -> bytes:
    pool = _Pool()
    return pool.json(panel=pool.add(panel))


def unpacked(answer: Mapping[str, Any]) -> Answer:
    """An answer as the player hands it back for marking, which spares making the run again."""
    fields = dict(answer)
    kind = {kind.__name__: kind for kind in get_args(Answer)}[fields.pop("kind")]
    return kind(list(map(unpacked, fields["parts"]))) if "parts" in fields else kind(**fields)


class _Pool:
    def __init__(self) -> None:
        self.places: dict[bytes, int] = {}
        # Holding each object keeps its id from being given to another.
        self.seen: dict[int, tuple[object, dict[str, int]]] = {}

    def add_frame(self, frame: Frame) -> dict[str, Any]:
        fields = vars(frame) | {"code": [_source(function) for function in frame.code]}
        return {name: self.add(value) for name, value in fields.items()}

    def add(self, value: Any) -> Any:
        if value is None or (isinstance(value, str) and len(value) < 80):
            return value
        if isinstance(value, list | tuple):
            return [self.add(item) for item in value]
        if id(value) in self.seen:
            return self.seen[id(value)][1]
        if dataclasses.is_dataclass(value):
            entry: Any = {name: self.add(part) for name, part in vars(value).items()}
            entry["kind"] = type(value).__name__
            if isinstance(value, Ask):
                entry["text"] = value.answer.text
        elif isinstance(value, dict | str):
            entry = value
        else:
            return value
        reference = {"$": self.places.setdefault(_json(entry), len(self.places))}
        self.seen[id(value)] = value, reference
        return reference

    def json(self, **fields: Any) -> bytes:
        return _json(
            {"pool": [orjson.Fragment(entry) for entry in self.places], "dark": DARK, **fields}
        )


def _json(value: Any) -> bytes:
    text = orjson.dumps(value, default=_listed, option=orjson.OPT_SERIALIZE_NUMPY)
    return bytes(memoryview(text))  # A copy, since orjson's own holds 4 kB however short it is.


def _listed(value: Iterable[Any]) -> list[Any]:
    """For arrays that orjson does not take as they are, such as a column of a table."""
    return value.tolist() if isinstance(value, np.ndarray) else list(value)


@cache
def _source(function: Callable[..., Any]) -> dict[str, str]:
    text = textwrap.dedent(inspect.getsource(function))
    return {
        "file": function.__module__.replace(".", "/") + ".py",
        "html": highlight(text, PythonLexer(), HtmlFormatter(nowrap=True)),
    }
