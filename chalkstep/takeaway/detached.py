"""Frames with nothing in them that needs Python: no control that changes a setting, and no words
that ask for one to be used. Whatever only moves to another step stays."""

import re
from dataclasses import replace
from typing import Any

from chalkstep.figures.diagram import Diagram
from chalkstep.figures.panels import Across, Buttons, Down, Figure, Panel, Row, Send, Table
from chalkstep.lessons.kit.lesson import Frame, Run
from chalkstep.lessons.kit.query import QUERY_KEY

_OPENINGS = (
    "Drag (?:a centre|a mean|any solid point|the two diamonds|x = )",
    "Click (?:the plot|the contours|a point|one to split)",
    "Open a feature and choose",
)
_INVITATION = re.compile(rf"(?:^|(?<=\.) )(?:{'|'.join(_OPENINGS)}).*?(?:[.;](?= |$)|$)")
_BY_HAND = "In the app, this step is done by hand on the plot."


def detached[T](run: Run[T]) -> Run[T]:
    def frame(step: T) -> Frame:
        live = run.frame(step)
        return replace(live, caption=_told(live.caption) or _BY_HAND, view=_panel(live.view))

    return replace(run, frame=frame, notes=[told for note in run.notes if (told := _told(note))])


def _told(text: str) -> str:
    return _INVITATION.sub("", text).strip()


def _needs_python(send: Send | None) -> bool:
    return send is not None and set(send) != {"step"}


def _panel(panel: Panel) -> Panel:
    changes: dict[str, Any] = {"title": _told(panel.title)}
    match panel:
        case Across() | Down():
            changes["panels"] = [inner for inner in map(_panel, panel.panels) if not _empty(inner)]
        case Buttons():
            changes["buttons"] = [one for one in panel.buttons if not _needs_python(one.send)]
        case Table():
            changes["rows"] = [_row(row) for row in panel.rows]
        case Diagram():
            changes["parts"] = [
                {**part, "send": None} if _needs_python(part["send"]) else part
                for part in panel.parts
            ]
        case Figure():
            changes["click"] = None if _needs_python(panel.click) else panel.click
            changes["handles"] = [one for one in panel.handles if not _needs_python(one.send)]
            changes["legend"] = [
                replace(key, label="query") if key == QUERY_KEY else key for key in panel.legend
            ]
    return replace(panel, **changes)


def _row(row: Row) -> Row:
    if _needs_python(row.send):
        row = replace(row, send=None)
    return replace(row, detail=_panel(row.detail)) if row.detail else row


def _empty(panel: Panel) -> bool:
    return isinstance(panel, Across | Down | Buttons) and not (
        panel.buttons if isinstance(panel, Buttons) else panel.panels
    )
