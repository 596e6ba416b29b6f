"""The player's Python side.

It is two components. The *screen* says which run to show, and may carry the one frame in view, so
that a changed setting is painted before the other frames are made. The *feed* carries the whole run.
"""

import gzip
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st
from cachetools import LRUCache, cached

from chalkstep.data.dataset import Unsuitable
from chalkstep.lessons.kit.lesson import Lesson, Run
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.packing import pack, pack_refusal, unpacked
from chalkstep.lessons.kit.setup import Setup
from chalkstep.paths import ASSETS
from chalkstep.ui import editing
from chalkstep.ui.server import FOLDER
from chalkstep.ui.visit import Visit

_PACKED: LRUCache[str, tuple[bytes, bool]] = LRUCache(200_000_000, lambda entry: len(entry[0]))


@cache
def component(role: str, module: str = "streamlit.js", *styles: str) -> Callable[..., Any]:
    """The export of this name in a module of assets/player/."""
    js = f"""
        const loading = import(new URL("{FOLDER}/{module}", document.baseURI));
        export default async (component) => (await loading).{role}(component);
    """
    css = "".join((ASSETS / "player" / name).read_text("utf-8") for name in styles) or None
    return st.components.v2.component(f"chalkstep_{role}", js=js, css=css, isolate_styles=False)


def preview(setup: Setup, step: str) -> tuple[Run[Any] | None, str | None]:
    """The run and its frame at `step`, unless the whole run is ready to send."""
    if setup.id in _PACKED:
        return None, None
    try:
        run = setup.run()
        last = len(run.steps) - 1
        index = (
            last
            if step == "last"
            else min(int(step[:9]), last)
            if step.isdecimal()
            else run.start % len(run.steps)
        )
        return run, pack(run, only=index).decode()
    except Unsuitable:
        return None, None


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


def feed(setup: Setup, run: Run[Any] | None) -> bool:
    """False if there was no run to send, only the reason why."""
    packed, playable = _packed(setup, run)
    component("feed")(key="feed", data=packed)
    return playable


# The condition makes everyone who opens one link at once wait for a single computation.
@cached(_PACKED, key=lambda setup, run: setup.id, condition=threading.Condition())
def _packed(setup: Setup, run: Run[Any] | None) -> tuple[bytes, bool]:
    try:
        frames, playable = pack(run or setup.run()), True
    except Unsuitable as reason:
        frames, playable = pack_refusal(str(reason)), False
    return setup.id.encode() + gzip.compress(frames, 4, mtime=0), playable
