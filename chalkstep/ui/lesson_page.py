"""A lesson's page: heading, player, settings and theory."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import streamlit as st

from chalkstep.exercises import has_topic
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.long_runs import on_progress
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.kit.suiting import suited
from chalkstep.ui import player, practise, share
from chalkstep.ui.controls import bound, sidebar
from chalkstep.ui.offers import offer
from chalkstep.ui.runs import job_for
from chalkstep.ui.shell import DATA_PAGE, clear_the_window
from chalkstep.ui.turns import after_pictures, crowded
from chalkstep.ui.visit import Visit, current_visit

# Seconds left to the browser to paint a new picture. Sent at once, the controls would be redrawn
# before it, and on a laptop the making of the other frames would slow it too.
PAINT_FIRST = 0.07
# The same for a tab's first picture, which the sidebar's fifty scripts would otherwise hold up.
FIRST_PAINT = 0.6
A_WHILE = 0.7  # Seconds of waiting, after which a visitor is shown the controls and a progress bar.


def show(lesson: Lesson) -> None:
    visit = current_visit()
    newcomer = visit.page is None and not crowded()
    arriving = visit.arrive(lesson.path)
    setup = visit.set_up(lesson)
    if visit.present:
        clear_the_window()
    with st.container(key="lesson"), progress_bar(), job_for(setup) as job:
        heading = st.container(key="heading", horizontal=True, vertical_alignment="center")
        stage = st.container()
        # The picture goes out first: it is what the visitor is waiting for.
        frame = None if arriving else job.preview(visit.step)
        with stage:
            player.screen(visit, lesson, setup, frame)
            # Alone, the controls take no time, and the page is spared a jump if they are there first.
            fed = (newcomer or crowded()) and job.ready(0 if frame else A_WHILE)
            playable = fed and player.feed(job)
        if frame:
            time.sleep(PAINT_FIRST)
        instead = st.container(key="instead")
        if not visit.present:
            with after_pictures() if fed and not newcomer else nullcontext():
                with heading:
                    _heading(visit, lesson, setup)
                sidebar(visit, setup, hidden=visit.hidden, pause=FIRST_PAINT * (fed and newcomer))
                _foot(visit, lesson)
        if not fed:
            with stage:
                playable = player.feed(job)
        if not playable and "data" in setup.link.values:
            with instead:
                _other_lessons(visit, lesson, setup)
    if visit.sharing is not None:
        share.dialog(visit, lesson, setup)


def _foot(visit: Visit, lesson: Lesson) -> None:
    def show_all() -> None:
        visit.hidden = ()

    if "theory" not in visit.hidden:
        with st.expander("How it works"):
            st.markdown(lesson.theory)
    if has_topic(lesson.path):
        practise.link("Practise this topic", topic=lesson.path)
    if visit.hidden:
        st.button("Show the controls that this link hides", type="tertiary", on_click=show_all)


def _other_lessons(visit: Visit, lesson: Lesson, setup: Setup) -> None:
    lessons = sorted(all_lessons().values(), key=lambda other: other is not lesson)
    key = visit.shared.get("data")
    # Without a choice of data, each lesson opens on its own.
    if key == setup.link.values["data"] and (
        views := list(suited(lessons, visit.shared, visit.own, unless=setup.timeline))
    ):
        st.markdown("These can use this table:")
        offer(visit, views)
    st.page_link(DATA_PAGE, label="Look at the table on the Data page", icon=":material/table:")


def _heading(visit: Visit, lesson: Lesson, setup: Setup) -> None:
    def try_example() -> None:
        example = examples[st.session_state["example"]]
        visit.open(parse_query(example.link), example.watch)

    examples = {example.title: example for example in lesson.examples}
    titles = {timeline.key: timeline.title for timeline in lesson.timelines}
    st.title(lesson.title, anchor=False, width="stretch")
    if len(titles) > 1 and "views" not in visit.hidden:
        st.segmented_control(
            "View",
            list(titles),
            format_func=titles.__getitem__,
            default=setup.timeline.key,
            required=True,
            label_visibility="collapsed",
            **bound(visit, setup.link.settings["timeline"], setup.timeline.key, str),
        )
    if "examples" not in visit.hidden:
        st.menu_button("Try this", list(examples), key="example", on_click=try_example)
    share.button(visit)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Appears once work has taken a while. Each update also lets Streamlit end outdated work."""
    slot = st.container(key="progress").empty()
    due = time.monotonic() + A_WHILE

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            slot.progress(share, "Working…")
            due = time.monotonic() + 0.1

    on_progress.set(report)
    yield
    slot.empty()
