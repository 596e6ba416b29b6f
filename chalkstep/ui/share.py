"""The Share dialog: what goes with this moment, and the link, QR code and file that carry it."""

from dataclasses import replace

import streamlit as st

from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.setup import Setup
from chalkstep.sharing import Moment, SharingError, qr, write_file, write_link
from chalkstep.sharing.files import SUFFIX
from chalkstep.sharing.moment import GROUPS, LONGEST_NOTE
from chalkstep.sharing.site import iframe, is_local, site_of
from chalkstep.ui import take_away
from chalkstep.ui.controls import with_widgets
from chalkstep.ui.player import component
from chalkstep.ui.shell import literal
from chalkstep.ui.visit import Visit, current_visit


def button(visit: Visit) -> None:
    """Once it has frames, the player takes this button's presses, and reports its own step."""

    def press() -> None:
        visit.sharing = visit.step

    st.button("Share", key="share", on_click=press)


def _close() -> None:
    current_visit().sharing = None


@st.dialog("Share this moment", width="large", on_dismiss=_close)
def dialog(visit: Visit, lesson: Lesson, setup: Setup) -> None:
    moment = visit.moment(lesson, setup)
    if visit.sharing:
        moment = replace(moment, texts={**moment.texts, "step": visit.sharing})
    left, right = st.columns(2, gap="medium")
    with left:
        moment = _choices(moment, setup)
        sent = moment if _table_goes(moment.own) else replace(moment, own=None)
    with right:
        linked = _link(sent)
    with left:
        _file(sent, needed=not linked)
        st.subheader("Take it away", anchor=False)
        take_away.offer(moment)
        if moment.own and not sent.own:
            st.caption("These show your table even when it is not ticked.")


def _choices(moment: Moment, setup: Setup) -> Moment:
    """They outlast the dialog, since a teacher makes several links from one page."""
    names = GROUPS | {setting.name: setting.label for setting in with_widgets(setup)}
    page = moment.lesson.path
    note = st.text_input(
        "Your note, shown above the picture", moment.note, LONGEST_NOTE, f"note-{page}",
        placeholder="Which point changes cluster next?", live=True, persist_state="page",
    )  # fmt: skip
    hidden = st.multiselect(
        "Hide controls", list(names), [name for name in moment.hidden if name in names],
        names.__getitem__, f"hide-{page}", placeholder="None", select_all=False,
        persist_state="page",
    )  # fmt: skip
    quiz = st.checkbox("Quiz: ask before each step", moment.quiz)
    present = st.checkbox("Present: only the player, in large type")
    return replace(moment, note=note.strip(), quiz=quiz, present=present, hidden=tuple(hidden))


def _table_goes(own: OwnTable | None) -> bool:
    if not own:
        return False
    if not own.private:
        st.caption(f"Your table, {literal(own.name)}, goes with it.")
        return True
    ticked = st.checkbox("Include my table", key=f"include-{own.id}")
    st.caption(
        f"Anyone with the link or the file can read all of {literal(own.name)}, every column."
        if ticked
        else f"{literal(own.name)} stays with you. Students would have to upload it themselves."
    )
    return ticked


def _link(moment: Moment) -> bool:
    """False if it does not fit in one."""
    site = site_of(st.context.url or "")
    try:
        link = write_link(moment, site)
        embed = iframe(write_link(replace(moment, present=True), site), moment.lesson.title)
    except SharingError as reason:
        st.info(f"{reason} Send a lesson file instead: students open it from the home page.")
        return False
    try:
        code, no_code = qr.svg(link), ""
    except SharingError as reason:
        code, no_code = "", str(reason)
    component("handout")(key="handout", data={"link": link, "embed": embed, "qr": code})
    if no_code:
        st.info(no_code)
    if is_local(site):
        st.warning(
            "This link works on this machine only. For students on your network, start the app "
            "with `chalkstep --share`."
        )
    return True


def _file(moment: Moment, needed: bool) -> None:
    if needed and moment.own and (refusal := _refusal(moment, moment.own.id)):
        st.error(f"{refusal} Use a sample of its rows, or leave it out.")
        return
    st.download_button(
        "Download lesson file", lambda: write_file(moment), moment.lesson.path + SUFFIX,
        "application/octet-stream", on_click="ignore", icon=":material/download:",
        type="primary" if needed else "secondary",
        help="It holds all that the link does, and opens from the home page of any Chalkstep.",
    )  # fmt: skip


@st.cache_data(max_entries=100, show_spinner=False)
def _refusal(_moment: Moment, table_id: str) -> str:
    """Tried once for each table, as a large one takes seconds to write."""
    try:
        write_file(_moment)
    except SharingError as reason:
        return str(reason)
    return ""
