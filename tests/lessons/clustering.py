"""Reading the clustering pages in tests."""

import gzip
import tracemalloc

import numpy as np

from chalkstep.data.catalogue import SOURCES
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.packing import pack
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.frames import number


def names_shown(frame):
    """What pointing at each point of the main picture calls it, in row order."""
    by_row = {
        row: trace["meta"]["label"]
        for trace in frame.view.panels[0].traces
        for row in trace.get("customdata", [])
        if not isinstance(row, str)
    }
    return np.array([by_row[row] for row in sorted(by_row)])


def true_classes(lesson, link):
    values = set_up(lesson, parse_query(link)).link.values
    table = SOURCES[values["data"]].load(values["n"], values["noise"], values["seed"])
    return table["class"].to_numpy(str)


def numbers(text):
    return [number(part) for part in text.strip("()").split(",")]


def size_and_memory(lesson, link):
    """The bytes of a gzipped run, and the most allocated at once in making it."""
    tracemalloc.start()
    try:
        packed = pack(set_up(lesson, parse_query(link)).run())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return len(gzip.compress(packed, 4)), peak
