"""Home: the lessons in teaching order, each with a picture from its own run."""

from functools import cache

import streamlit as st

from chalkstep.figures.panels import Across, Down
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.packing import pack_panel
from chalkstep.lessons.kit.setup import set_up
from chalkstep.sharing import SharingError, open_file
from chalkstep.sharing.packed import IN_FILE
from chalkstep.ui import practise
from chalkstep.ui.player import component
from chalkstep.ui.shell import DATA_PAGE, literal, page_file
from chalkstep.ui.visit import current_visit


def show() -> None:
    current_visit().page = None
    st.title("Chalkstep", anchor=False)
    st.markdown(
        "Watch machine-learning algorithms work one step at a time, with each step's arithmetic "
        "beside the picture. Step with the arrow keys or a clicker."
    )
    label = "Use your own data: upload it, paste it, type it or draw it"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(DATA_PAGE, label=label, icon=":material/table:")
        practise.link("Practise, or print worksheets")
        with st.popover("Open a lesson file", icon=":material/folder_open:", type="tertiary"):
            _lesson_file()
    with st.container(key="gallery", horizontal=True):
        for number, lesson in enumerate(all_lessons().values(), 1):
            with st.container(border=True, height="stretch"):
                component("cover")(key=f"cover-{lesson.path}", data=_cover(lesson.path), height=190)
                st.page_link(page_file(lesson), label=f"{number}\\. {lesson.title}")
                st.caption(lesson.summary)


def _lesson_file() -> None:
    file = st.file_uploader("A file made with Share", max_upload_size=IN_FILE.most_megabytes)
    if not file:
        return
    try:
        moment = open_file(file.getvalue())
    except SharingError as reason:
        st.error(literal(str(reason)))
        return
    current_visit().receive(moment)
    st.switch_page(page_file(moment.lesson))


@cache
def _cover(path: str) -> bytes:
    lesson = all_lessons()[path]
    texts = parse_query(lesson.cover)
    run, step = set_up(lesson, texts).run(), texts.get("step", "last")
    panel = run.frame(run.steps[-1 if step == "last" else int(step)]).view
    while isinstance(panel, Across | Down):
        panel = panel.panels[0]
    return pack_panel(panel)
