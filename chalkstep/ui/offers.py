"""Ways on from a table to the lessons that can use it."""

from collections.abc import Iterable

import streamlit as st

from chalkstep.lessons.kit.lesson import Lesson, Timeline
from chalkstep.ui.shell import page_file
from chalkstep.ui.visit import Visit


def offer(visit: Visit, views: Iterable[tuple[Lesson, Timeline]]) -> None:
    """A button for each."""
    with st.container(key="offers", horizontal=True):
        for lesson, timeline in views:
            usual = timeline is lesson.timelines[0] and lesson.path != visit.page
            title = lesson.title if usual else f"{lesson.title}: {timeline.title}"
            if st.button(title, key=f"offer-{lesson.path}"):
                visit.by_page.setdefault(lesson.path, {})["timeline"] = timeline.key
                visit.page = None
                st.switch_page(page_file(lesson))
