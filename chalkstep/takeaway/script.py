"""A script that stands alone: a run's own lines, under the imports and the rows that they need."""

import ast
import base64
import json
import textwrap
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

import algorithms
from algorithms.scaling import Scaler
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.lessons.kit.script import Script, written
from chalkstep.sharing import Moment
from chalkstep.takeaway.checking import checked

WIDTH = 100
LONGEST_LISTED = 1200  # Characters. More values than that would bury the code, and so are packed.
_UNPACKED = '''def unpacked(text):
    """Too many values to list here: they are JSON, compressed."""
    return json.loads(zlib.decompress(base64.b64decode(text)))'''


def write_script(moment: Moment) -> bytes:
    """Raises Unsuitable, with a message for the user, if there is no model to repeat."""
    setup = checked(moment)
    make = setup.run().script
    if make is None:
        raise Unsuitable("This view fits no model, so there is no script for it.")
    script, data = make(), setup.data
    rows = "\n".join(_rows(data, script)) if data else ""
    used = _names(rows) | _names(script.lines)
    parts = [
        f'"""{moment.lesson.title}: {setup.timeline.title}. Run it where Chalkstep is installed."""',
        *_imports(used, script),
        f"\n{_UNPACKED}\n" * ("unpacked" in used),
        rows,
        script.lines.strip(),
    ]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _names(source: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


def _imports(used: set[str], script: Script) -> list[str]:
    own = {"algorithms": used & set(algorithms.__all__)}
    for thing in [*script.uses, *[Scaler] * ("Scaler" in used)]:
        if thing.__name__ not in own["algorithms"]:
            own.setdefault(thing.__module__, set()).add(thing.__name__)
    groups = [
        ["import base64", "import json", "import zlib"] * ("unpacked" in used),
        ["import numpy as np"] * ("np" in used) + ["import pandas as pd"] * ("pd" in used),
        [f"from {at} import {', '.join(sorted(own[at]))}" for at in sorted(own) if own[at]],
    ]
    return ["\n".join(group) for group in groups]


def _rows(data: Dataset, script: Script) -> Iterator[str]:
    """Lines that set whichever of X, y, X_test and y_test the run's lines read."""
    used = _names(script.lines)
    if not used & {"X", "y", "X_test", "y_test"}:
        return
    parts = {"": data.train} | ({"_test": data.test} if used & {"X_test", "y_test"} else {})
    split = f" to train on, and {len(data.test):,} held back to test" * bool(len(data.test))
    yield from _comment(f"The page's rows: {len(data.train):,}{split}.", *data.notes)
    features = list(data.table) if script.table else data.numeric
    yield from _assigned("features", written(features))
    labelled = bool(used & {"y", "y_test"})
    if labelled and data.classes:
        yield from _assigned("classes", written(data.classes))
        yield "# Each y is a place in that list."
    for suffix, rows in parts.items():
        if not len(rows):
            yield "X_test, y_test = X[:0], y[:0]" if labelled else "X_test = X[:0]"
            continue
        if script.table:
            cells = _values(data.table.iloc[rows].to_numpy(object).tolist())
            yield from _assigned(f"X{suffix}", f"pd.DataFrame({cells}, columns=features)")
        else:
            yield from _assigned(f"X{suffix}", f"np.array({_values(data.X[rows].tolist())})")
        if labelled:
            yield from _assigned(f"y{suffix}", f"np.array({_values(data.y[rows].tolist())})")
    if data.scaled and not script.table:
        yield from _assigned("scaler", _scaler(data))
        yield from (f"X{suffix} = scaler.apply(X{suffix})" for suffix in parts)


def _scaler(data: Dataset) -> str:
    """Learnt afresh, unless the rows have been edited since the page learnt it."""
    offset, unit = data.scaler.offset, data.scaler.unit
    for method in ("standard", "minmax"):
        fresh = Scaler.learn(np.ascontiguousarray(data.X[data.train]), method)
        if np.array_equal([fresh.offset, fresh.unit], [offset, unit]):
            return f'Scaler.learn(X, "{method}")'
    return f"Scaler(np.array({written(offset)}), np.array({written(unit)}))"


def _values(values: list[Any]) -> str:
    text = json.dumps(values, separators=(",", ":"))
    if len(text) <= LONGEST_LISTED:
        return written(values)
    return f'unpacked("{base64.b64encode(zlib.compress(text.encode())).decode()}")'


def _assigned(name: str, source: str) -> Iterator[str]:
    """A long line is broken between the items of its first list, and so never inside a text."""
    line = f"{name} = {source}"
    lists = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.List))
    if len(line) <= WIDTH or (first := next(lists, None)) is None:
        yield line
        return
    encoded = source.encode()  # A node's offsets count bytes.
    yield f"{name} = {encoded[: first.col_offset].decode()}["
    yield from _filled(f"{ast.unparse(item)}," for item in first.elts)
    yield f"]{encoded[first.end_col_offset :].decode()}"


def _filled(items: Iterable[str]) -> Iterator[str]:
    line = "   "
    for item in items:
        if line.strip() and len(line) + len(item) >= WIDTH:
            yield line
            line = "   "
        line += f" {item}"
    yield line


def _comment(*sentences: str) -> list[str]:
    """They may hold users' text, and so nothing that could end a line is kept."""
    text = "".join(c if c.isprintable() else " " for c in " ".join(sentences))
    return textwrap.wrap(text, WIDTH, initial_indent="# ", subsequent_indent="# ")
