"""The part of the exercises page that is plain HTML. assets/player/sheet.js is the other side.

It is a component, since `st.html` removes MathML and SVG. The browser holds what the student has
done, and sends all of it each time, so a server that has forgotten them loses nothing.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from chalkstep.data.own import OwnTable
from chalkstep.exercises.attempt import attempt
from chalkstep.exercises.markup import render
from chalkstep.exercises.tasks import Task
from chalkstep.lessons.kit.data_choice import OWN
from chalkstep.sharing import open_link, write_link
from chalkstep.ui import player
from chalkstep.ui.visit import current_visit


def component(role: str) -> Callable[..., Any]:
    return player.component(role, "sheet.js", "question.css", "sheet.css")


def ask(task: Task, template: str, go: Callable[[Mapping[str, str]], None]) -> None:
    def on_moves() -> None:
        sent = st.session_state["sheet"].moves
        st.session_state["moves"] = {sent["id"]: sent["moves"]}

    moves = st.session_state.get("moves", {}).get(task.id, "[]")
    so_far = attempt(task.question, json.loads(moves), task.tries)
    address = partial(step_address, own=task.question.own)
    order = {
        "visit": current_visit().id,
        "id": task.id,
        "moves": moves,
        "html": render(template, task=task, attempt=so_far, address=address),
        "outcome": so_far.outcome,
        "onward": list(task.onward.items()),
    }
    component("question")(
        key="sheet",
        data=order,
        on_moves_change=on_moves,
        on_go_change=lambda: go(st.session_state["sheet"].go),
    )


def step_address(link: str, own: OwnTable | None) -> str:
    """Relative to this page, with the question's table inside it if the step is about that."""
    moment = open_link(link)
    return write_link(replace(moment, own=own if moment.texts.get("data") == OWN else None), ".")
