"""A tiny picture of each made-up data set, for choosing it."""

from functools import cache

import numpy as np
import pandas as pd

from chalkstep.data.catalogue import SOURCES
from chalkstep.figures.style import COLOURS, RAMP


@cache
def thumbnail(key: str) -> str:
    """As SVG."""
    source = SOURCES[key]
    table = source.load(160, 0.1, 0)
    xy, label = table.iloc[:, :2].to_numpy(), table.iloc[:, -1]
    xy = 3 + 42 * (xy - xy.min(axis=0)) / np.ptp(xy, axis=0)
    if source.task == "regress":
        colours = np.take(RAMP, pd.cut(label, len(RAMP), labels=False))
    else:
        colours = np.take(COLOURS, pd.factorize(label, sort=True)[0])
    circles = "".join(
        f'<circle cx="{x:.1f}" cy="{48 - y:.1f}" r="1.5" fill="{fill}"/>'
        for (x, y), fill in zip(xy, colours, strict=True)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48">{circles}</svg>'
