"""The visitor's table is kept in their own tab's storage, since a reload starts a new session."""

import streamlit as st

from chalkstep.data.own import from_keepsake
from chalkstep.lessons.kit.data_choice import OWN
from chalkstep.ui.player import component
from chalkstep.ui.visit import current_visit


def keep() -> bool:
    """False while the page must wait to hear whether the tab has the table that its link names."""
    visit = current_visit()

    def restore() -> None:
        kept = st.session_state["keeper"].restore
        visit.asked_tab = True
        visit.own = visit.own or from_keepsake(kept["table"])
        if visit.own and kept["chosen"] and not visit.from_link:
            visit.shared.setdefault("data", OWN)

    visit.asked_tab |= visit.own is not None
    unknown = not visit.asked_tab
    waiting = unknown and st.query_params.get("data") == OWN
    order = {
        "visit": visit.id,
        "unknown": unknown,
        "waiting": waiting,
        "table": visit.own.keepsake if visit.own else "",
        "chosen": visit.shared.get("data") == OWN,
    }
    component("keeper")(key="keeper", data=order, on_restore_change=restore)
    return not waiting
