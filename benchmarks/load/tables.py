"""Made-up tables, for links and uploads."""

from dataclasses import replace

import numpy as np
import pandas as pd

from chalkstep.data.own import OwnTable
from chalkstep.sharing import open_link, write_link


def noise(rows: int, columns: int, seed: int = 0) -> pd.DataFrame:
    """Nothing in it predicts the class, so no tree stops early and no solver has it easy."""
    random = np.random.default_rng(seed)
    cells = random.integers(0, 9999, (rows, columns - 1))
    table = pd.DataFrame(cells, columns=[f"f{i}" for i in range(columns - 1)])
    return table.assign(**{"class": random.choice(list("ABC"), rows)})


def noise_file(rows: int, columns: int, seed: int = 0) -> bytes:
    return noise(rows, columns, seed).to_csv(index=False).encode()


def link_with_table(link: str, rows: int) -> str:
    moment = replace(open_link(link), own=OwnTable("Drawn", noise(rows, 3)))
    return write_link(moment, "").lstrip("/")
