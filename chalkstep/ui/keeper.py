"""The visitor's table is kept in their own tab's storage, since a reload starts a new session."""

from typing import Any

import streamlit as st

from chalkstep.data.own import from_keepsake
from chalkstep.lessons.kit.data_choice import OWN
from chalkstep.ui.player import component
from chalkstep.ui.visit import Visit, current_visit


def run(page: st.Page) -> None:
    """Unless it must wait to hear whether the tab has the table that its link names."""
    visit = current_visit()
    before = visit.own
    if _keep(visit, "keeper"):
        page.run()
    if visit.own is not before:  # The page found one in its link.
        _keep(visit, "keeper-after")


def _keep(visit: Visit, key: str) -> bool:
    visit.asked_tab |= visit.own is not None and visit.own is not visit.borrowed
    unknown = not visit.asked_tab
    waiting = unknown and st.query_params.get("data") == OWN and "table" not in st.query_params
    kept = {
        "aside": [table.keepsake for table in visit.aside],
        "table": visit.own.keepsake if visit.own else "",
        "chosen": visit.shared.get("data") == OWN,
        "borrowed": visit.own is visit.borrowed,
    }
    if (
        kept != visit.kept
    ):  # Otherwise the order stays the same, and the tab need not store it again.
        visit.kept, visit.edition = kept, visit.edition + 1
    order = {
        "visit": visit.id,
        "edition": visit.edition,
        "unknown": unknown,
        "waiting": waiting,
        "kept": kept,
    }

    def on_restore() -> None:
        found = st.session_state[key].restore
        with visit.editing:
            restore(visit, found)

    component("keeper")(key=key, data=order, on_restore_change=on_restore)
    return not waiting


def restore(visit: Visit, kept: dict[str, Any]) -> None:
    visit.asked_tab = True
    for older in filter(None, map(from_keepsake, reversed(kept["aside"]))):
        visit.set_aside(older)
    if not (table := from_keepsake(kept["table"])):
        return
    # A restarted server opens the link that the tab first came by, whose table may be outdated.
    visit.resuming = kept["resumed"] and visit.page is None and "table" in st.query_params
    if not visit.own or (kept["resumed"] and not table.same_as(visit.own)):
        visit.own = table
    if table.same_as(visit.own):
        visit.borrowed = visit.own if kept["borrowed"] else None
    elif not kept["borrowed"]:
        visit.set_aside(table)
    if kept["chosen"] and not visit.from_link:
        visit.shared.setdefault("data", OWN)
