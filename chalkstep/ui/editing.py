"""Editing points on a plot. assets/player/editor.js is the other side."""

from dataclasses import asdict, replace
from typing import Any

from chalkstep.data.dataset import Unsuitable
from chalkstep.data.edits import Edit, Surface, edited, next_class, surface_of
from chalkstep.data.own import MOST_CELLS
from chalkstep.figures import style
from chalkstep.lessons.kit.data_choice import OWN
from chalkstep.lessons.kit.settings import Choice
from chalkstep.lessons.kit.setup import Setup
from chalkstep.ui.visit import Visit


def tools(visit: Visit, setup: Setup, surface: Surface | None = None) -> dict[str, Any]:
    """What the editor may offer."""
    own = visit.own if setup.link.values.get("data") == OWN else None
    surface, about = surface or _surface(setup), ""
    if own and not own.editable:
        surface, about = None, f"Only tables of up to {MOST_CELLS:,} cells can be edited."
    elif not own:
        about = "An edit makes a copy that is your own"
        about += f", in place of {visit.own.name}." if visit.own else "."
    elif surface and own.table.shape[1] > len(surface.columns) + bool(surface.label):
        about = "An added point takes its other cells from the nearest row."
    return {
        "plane": surface.columns if surface else [],
        "classes": [asdict(key) for key in _classes(setup, surface)] if surface else [],
        "undo": bool(own and visit.history),
        "done": visit.last_edit.get("number", 0),
        "about": visit.last_edit.get("refusal") or about,
    }


def apply(
    visit: Visit,
    setup: Setup,
    message: dict[str, Any],
    surface: Surface | None = None,
    *,
    in_lesson: bool,
) -> None:
    with visit.editing:
        last, surface = visit.last_edit, surface or _surface(setup)
        if message["number"] <= last.get("number", 0):
            return None  # Sent again, for fear that it was lost.
        visit.last_edit = dict(message)
        if message["tool"] == "undo":
            return visit.undo()
        if not surface:
            return None
        source = visit.table_in(setup)
        if source is not visit.own:
            source = replace(source, name=f"{source.name} (edited)")
        edit = Edit(message["tool"], message["rows"], message["places"], message.get("group"))
        try:
            own = edited(source, surface, edit, hold_split=in_lesson)
        except Unsuitable as reason:
            visit.last_edit["refusal"] = str(reason)
            return None
        if message["stroke"] != last.get("stroke"):
            visit.remember()
        visit.carry_on(own, setup)
        return None


def _surface(setup: Setup) -> Surface | None:
    return surface_of(setup.data) if setup.data and setup.data.axes else None


def _classes(setup: Setup, surface: Surface) -> list[style.Key]:
    """Each in the mark that it has on the plot. None where a point's height gives its class."""
    if isinstance(choice := setup.link.settings.get("positive"), Choice):
        positive = setup.link.values["positive"]
        return [style.key(int(name == positive), name) for name in choice.options]
    if not surface.label or len(surface.columns) == 1:
        return []
    needs, names = setup.timeline.needs, list(surface.classes)
    if (new := next_class(names)) and not (needs and needs.two_classes and len(names) > 1):
        names.append(new)
    return [style.key(group, name) for group, name in enumerate(names)]
