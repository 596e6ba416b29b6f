"""Chalkstep's navigation. Start it with `chalkstep` or `streamlit run app.py`."""

import streamlit as st

from chalkstep.lessons import all_lessons
from chalkstep.ui import server, shell


def navigate() -> None:
    shell.dress()
    sections = {"": [st.Page("pages/home.py", title="Home", default=True)]}
    for lesson in all_lessons().values():
        page = st.Page(shell.page_file(lesson), title=lesson.title, url_path=lesson.path)
        sections.setdefault(lesson.section, []).append(page)
    st.navigation(sections, position="top").run()


app = st.App(navigate, routes=server.routes(), middleware=server.MIDDLEWARE)
