"""How long the table reader takes, and how quickly it refuses a file that is past a limit.

Run with `python -m benchmarks.library.reading`. Times are CPU seconds. Each case runs in a new
process, so that its peak memory, which includes Python and the file itself, is its own.
"""

import io
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from chalkstep.data.columns import propose
from chalkstep.data.reading import MOST_BYTES, TableError, read_bytes


def measurements(text_columns: int, digits: int, **dialect: Any) -> bytes:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(100_000, 20 - text_columns)).round(digits))
    for place in range(text_columns):
        table[f" text {place}"] = rng.choice(["red", "green", "blue"], len(table))
    return table.add_prefix("x").to_csv(index=False, **dialect).encode()


def repeated(line: bytes, times: int | None = None) -> bytes:
    return line * (times or MOST_BYTES // len(line))


def workbook(rows: int, columns: int, last_cell: str | None = None) -> bytes:
    from openpyxl import Workbook

    book, file = Workbook(), io.BytesIO()
    for row in range(rows):
        book.active.append([row] * columns)
    if last_cell:
        book.active[last_cell] = 1
    book.save(file)
    return file.getvalue()


EUROPEAN: dict[str, Any] = {"sep": ";", "decimal": ","}
TABLES: dict[str, tuple[Callable[[], bytes], dict[str, Any]]] = {
    "numbers, 4 decimals": (partial(measurements, 1, 4), {}),
    "numbers, 16 decimals": (partial(measurements, 1, 16), {}),
    "half text": (partial(measurements, 10, 4), {}),
    "semicolons, decimal commas": (partial(measurements, 1, 4, **EUROPEAN), EUROPEAN),
}
AT_THE_LIMITS: dict[str, Callable[[], bytes]] = {
    "51 MB": partial(repeated, b"1,2\n", 51 * 2**18),
    "50 MB of short rows": partial(repeated, b"1,2\n"),
    "200,002 rows of 120 columns": partial(repeated, b"1," * 119 + b"1\n", 200_002),
    "200,001 rows of 120 columns, no header": partial(repeated, b"1," * 119 + b"1\n", 200_001),
    "200,002 quoted rows of 60 columns": partial(repeated, b'"a",' * 59 + b'"a"\n', 200_002),
    "50 MB in 501 columns": partial(repeated, b"1," * 500 + b"1\n"),
    "50 MB on one line": partial(repeated, b"12,"),
    "50 MB of empty lines": partial(repeated, b"\n"),
    "a workbook with a cell at XFD1048576": partial(workbook, 3, 3, "XFD1048576"),
    "200,000 rows of 130 columns": partial(repeated, b"1," * 129 + b"1\n", 200_000),
}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(name: str) -> str:
    make, dialect = TABLES[name]
    content = make()
    ours = min(seconds(lambda: propose(read_bytes(content, "t.csv").table)) for _ in range(3))
    theirs = min(seconds(lambda: pd.read_csv(io.BytesIO(content), **dialect)) for _ in range(3))
    return f"| {name} | {ours:.2f} | {theirs:.2f} | {2 * theirs + 1:.2f} |"


def strain(name: str) -> str:
    content, outcome, start = AT_THE_LIMITS[name](), "refused", time.process_time()
    with suppress(TableError):
        read_bytes(content, "t.csv")
        outcome = "read"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"| {name} | {outcome} | {time.process_time() - start:.2f} | {peak:.0f} |"


def main() -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        print("| 100,000 x 20 | Read and propose | `pandas.read_csv` | Target |\n|---|---|---|---|")
        print(*pool.map(compare, TABLES), sep="\n")
        print("\n| File | Outcome | Seconds | Peak MB |\n|---|---|---|---|")
        print(*pool.map(strain, AT_THE_LIMITS), sep="\n")


if __name__ == "__main__":
    main()
