"""Chalkstep's navigation. Start it with `chalkstep` or `streamlit run app.py`."""

import gc

import streamlit as st

from chalkstep.lessons import all_lessons
from chalkstep.ui import keeper, practise, server, shell


def navigate() -> None:
    shell.dress()
    home = st.Page("pages/home.py", title="Home", default=True)
    data = st.Page(shell.DATA_PAGE, title="Data", url_path="data")
    exercises = st.Page(practise.PAGE, title="Exercises", url_path="exercises")
    sections = {"": [home, data, exercises]}
    for lesson in all_lessons().values():
        page = st.Page(shell.page_file(lesson), title=lesson.title, url_path=lesson.path)
        sections.setdefault(lesson.section, []).append(page)
    page = st.navigation(sections, position="top")
    if keeper.keep():
        page.run()


app = st.App(navigate, routes=server.routes(), middleware=server.MIDDLEWARE)
gc.freeze()  # All that is loaded by now stays for good, so the collector need not pause to visit it.
