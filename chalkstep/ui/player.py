"""The player's Python side.

It is two components. The *screen* says which run to show, and may carry the one frame in view, so
that a changed setting is painted before the other frames are made. The *feed* carries the whole run.
"""

import itertools
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.packing import unpacked
from chalkstep.lessons.kit.setup import Setup
from chalkstep.paths import ASSETS
from chalkstep.ui import editing
from chalkstep.ui.runs import Job
from chalkstep.ui.server import FOLDER
from chalkstep.ui.visit import Visit

_serials = itertools.count()


@cache
def component(role: str, module: str = "streamlit.js", *styles: str) -> Callable[..., Any]:
    """The export of this name in a module of assets/player/.

    Calls made while this script loads can overtake each other. So all of a module's components have
    the very same script, which has loaded before any of them can ask for a rerun.
    """
    js = f"""
        const loading = import(new URL("{FOLDER}/{module}", document.baseURI));
        export default async (component) =>
            (await loading)[component.name.replace("chalkstep_", "")](component);
    """
    css = "".join((ASSETS / "player" / name).read_text("utf-8") for name in styles) or None
    return st.components.v2.component(f"chalkstep_{role}", js=js, css=css, isolate_styles=False)


def screen(visit: Visit, lesson: Lesson, setup: Setup, frame: str | None) -> None:
    def on_step() -> None:
        visit.step = str(st.session_state["screen"].step)

    def on_send() -> None:
        message = st.session_state["screen"].send
        visit.step = str(message["step"])
        (visit.follow if message["whole"] else visit.change)(parse_query(message["query"]))

    def on_edit() -> None:
        message = st.session_state["screen"].edit
        visit.step = str(message["step"])
        editing.apply(visit, setup, message, in_lesson=True)

    def on_share() -> None:
        visit.sharing = str(st.session_state["screen"].share["step"])

    def on_guess() -> None:
        message = st.session_state["screen"].guess
        verdict = unpacked(message["answer"]).mark(message["response"])
        visit.verdict = {"number": message["number"], **vars(verdict)}

    order = {
        "page": visit.page,
        "visit": visit.id,
        "serial": next(_serials),
        "run": setup.id,
        "query": visit.address(lesson, setup),
        "jumps": visit.jumps,
        "jumpTo": visit.jump_to,
        "watch": visit.watch,
        "complaints": visit.complaints(setup),
        "note": visit.note,
        "quiz": visit.quiz,
        "verdict": visit.verdict,
        "present": visit.present,
        "hidden": visit.hidden,
        "preview": frame,
        "tools": editing.tools(visit, setup),
    }
    component("screen")(
        key="screen",
        data=order,
        on_step_change=on_step,
        on_send_change=on_send,
        on_edit_change=on_edit,
        on_guess_change=on_guess,
        on_share_change=on_share,
    )


def feed(job: Job) -> bool:
    """False if there was no run to send, only the reason why."""
    packed = job.whole()
    component("feed")(key="feed", data=packed.content)
    return packed.playable
