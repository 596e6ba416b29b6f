"""Chalkstep's navigation. Start it with `chalkstep` or `streamlit run app.py`."""

import gc
from copy import copy
from functools import cache

import streamlit as st

from chalkstep.lessons import all_lessons
from chalkstep.network import allow_a_crowd
from chalkstep.ui import keeper, practise, server, shell, sweeper, turns


@cache
def pages() -> dict[str, list[st.Page]]:
    """By section. Made once, since each asks the disk about its file."""
    home = st.Page("pages/home.py", title="Home", default=True)
    data = st.Page(shell.DATA_PAGE, title="Data", url_path="data")
    exercises = st.Page(practise.PAGE, title="Exercises", url_path="exercises")
    sections = {"": [home, data, exercises]}
    for lesson in all_lessons().values():
        page = st.Page(shell.page_file(lesson), title=lesson.title, url_path=lesson.path)
        sections.setdefault(lesson.section, []).append(page)
    return sections


def navigate() -> None:
    with turns.owing_a_picture():
        shell.dress()
        # Streamlit marks the page that is to run, so each visitor needs their own.
        sections = {name: list(map(copy, section)) for name, section in pages().items()}
        keeper.run(st.navigation(sections, position="top"))


allow_a_crowd()
app = st.App(
    navigate, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=sweeper.sweeping
)
gc.freeze()  # All that is loaded by now stays for good, so the collector need not pause to visit it.
