"""Reading a lesson's frames in tests."""

import xml.etree.ElementTree as ET

from chalkstep.figures.panels import Formula, Table
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up


def frames_of(lesson, link="", own=None):
    setup = set_up(lesson, parse_query(link), own)
    assert not setup.link.problems
    run = setup.run()
    return [run.frame(step) for step in run.steps]


def example(lesson, title):
    return next(example.link for example in lesson.examples if example.title == title)


def panels_in(panel):
    yield panel
    details = [row.detail for row in getattr(panel, "rows", []) if row.detail]
    for inner in [*getattr(panel, "panels", []), *details]:
        yield from panels_in(inner)


def tables_of(frame):
    """Each table as a list of rows, each row a dict by column name."""
    return [
        [
            dict(zip(map(label, panel.columns), map(label, row.cells), strict=True))
            for row in panel.rows
        ]
        for panel in panels_in(frame.view)
        if isinstance(panel, Table)
    ]


def formulas_of(frame):
    panels = [panel for panel in panels_in(frame.view) if isinstance(panel, Formula)]
    return ["".join(ET.fromstring(line).itertext()) for panel in panels for line in panel.lines]


def text_of(frame):
    titles = [panel.title for panel in panels_in(frame.view)]
    cells = [cell for table in tables_of(frame) for row in table for cell in [*row, *row.values()]]
    return " | ".join([frame.caption, frame.label, *titles, *cells, *formulas_of(frame)])


def label(cell):
    return getattr(cell, "label", cell)


def number(text):
    return float(text.replace("−", "-").replace(",", "").rstrip("%"))
