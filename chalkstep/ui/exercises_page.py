"""The exercises page. Its address says what is shown, and every control only changes the address."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from chalkstep.exercises import all_topics
from chalkstep.exercises.tasks import catalogue, claim_task, question_task, read_address
from chalkstep.figures.text import listing
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.link import Link, parse_query
from chalkstep.lessons.kit.settings import Choice
from chalkstep.takeaway import worksheets
from chalkstep.ui import challenge, sheet
from chalkstep.ui.shell import literal
from chalkstep.ui.visit import current_visit

_OF_ONE_TOPIC = ("kind", "claim", "challenge")


def show() -> None:
    current_visit().page = None
    link = read_address(st.query_params.to_dict())
    go = partial(_go, link)
    if "challenge" not in link.values:
        challenge.leave()
    with st.container(key="lesson"):
        with st.container(key="heading", horizontal=True, vertical_alignment="center"):
            st.title("Exercises", anchor=False, width="stretch")
            st.selectbox(**_chooser(link, "topic"), width=270, filter_mode=None)
            st.segmented_control(**_chooser(link, "view"), required=True, wrap=True)
        with st.container():
            for problem in link.problems.values():
                st.warning(literal(problem))
        with st.container(key=f"view-{link.values['view']}"):
            match link.values["view"]:
                case "questions":
                    st.pills(**_chooser(link, "kind"), required=True, wrap=True)
                    sheet.ask(question_task(link), "asking.html", go)
                case "claims":
                    st.toggle(**_bound(link, "mix"))
                    sheet.ask(claim_task(link), "claim.html", go)
                case "challenges":
                    _challenges(link)
                case "progress":
                    sheet.component("overview")(key="overview", data=catalogue())
                case "worksheets":
                    _worksheets(link.values["topic"])
        st.caption(
            "This is practice, not a secure exam: the answers are a click away. Your progress "
            "stays in this browser, and the server keeps none of it."
        )
        query = None if "challenge" in link.values else link.query
        sheet.component("watch")(key="watch", data={"query": query}, on_back_change=lambda: None)


def _go(link: Link, changes: Mapping[str, str]) -> None:
    kept = parse_query(link.query)
    if "topic" in changes:
        kept = {name: text for name, text in kept.items() if name not in _OF_ONE_TOPIC}
    st.query_params.from_dict(parse_query(read_address(kept | dict(changes)).query))


def _bound(link: Link, name: str) -> dict[str, Any]:
    """The arguments of a widget that shows this part of the address, and changes it."""
    setting = link.settings[name]
    key = f"practice-{name}-{link.values['topic'] if name in _OF_ONE_TOPIC else ''}"
    if st.session_state.get(key) != link.values[name]:
        st.session_state[key] = link.values[name]

    def report() -> None:
        _go(link, {name: setting.write(st.session_state[key])})

    return {"label": setting.label, "key": key, "on_change": report}


def _chooser(link: Link, name: str) -> dict[str, Any]:
    choice = link.settings[name]
    assert isinstance(choice, Choice)
    return _bound(link, name) | {
        "options": list(choice.options),
        "format_func": choice.options.__getitem__,
        "label_visibility": "collapsed",
    }


def _challenges(link: Link) -> None:
    if "challenge" not in link.values:
        others = [all_lessons()[path].title for path, one in all_topics().items() if one.challenges]
        st.info(f"This topic has no challenge. These do: {listing(others)}.")
        return
    st.pills(**_chooser(link, "challenge"), required=True, wrap=True)
    challenge.show(link)


def _worksheets(topic: str) -> None:
    st.markdown(
        "Each student gets a numbered sheet with one question of each kind, and you get a key "
        "with the working. Open each file in a browser and print it one-sided, on A4 or Letter."
    )
    with st.form("worksheets", width=480):
        students = st.number_input("Students", 1, worksheets.MOST_STUDENTS, 30)
        seed = st.number_input(
            "Seed", 0, worksheets.LAST_SEED, 1, help="The same seed gives the same sheets."
        )
        if not st.form_submit_button("Make the worksheets"):
            return
    with st.spinner("Working…"):
        files = worksheets.files(topic, students, seed)
    with st.container(horizontal=True):
        for name, content in files.items():
            st.download_button(
                name, content, name, "text/html", on_click="ignore", icon=":material/download:"
            )
