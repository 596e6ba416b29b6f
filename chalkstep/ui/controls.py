"""The sidebar: a widget for each declared setting."""

import zlib
from collections.abc import Callable
from typing import Any

import streamlit as st

from chalkstep.data.catalogue import SOURCES
from chalkstep.data.reading import TableError, read_bytes
from chalkstep.lessons.kit.data_choice import DATA_SETTINGS, OWN, OwnTable
from chalkstep.lessons.kit.settings import Choice, Ladder, Number, Setting, Switch
from chalkstep.lessons.kit.setup import Setup
from chalkstep.ui.server import FOLDER
from chalkstep.ui.shell import literal
from chalkstep.ui.visit import Visit


def sidebar(visit: Visit, setup: Setup) -> None:
    link = setup.link
    visible = [s for s in link.settings.values() if not s.hidden and s.name != "data"]
    with st.sidebar:
        model, data = st.container(), st.container()
        if isinstance(source := link.settings.get("data"), Choice):
            with data:
                st.header("Data", anchor=False)
                _data_chooser(visit, source, link.values["data"])
        if any(s.name not in DATA_SETTINGS and not s.folded for s in visible):
            model.header("Settings", anchor=False)
        more = st.expander("More") if any(setting.folded for setting in visible) else data
        for setting in visible:
            with more if setting.folded else data if setting.name in DATA_SETTINGS else model:
                _widget(visit, setting, link.values[setting.name])
        if source:
            with data:
                _uploader(visit)


def bound(
    visit: Visit, setting: Setting, value: Any, write: Callable[[Any], str], tag: str = ""
) -> dict[str, Any]:
    """The arguments that make a widget show this value, and report a change as link text."""
    key = f"{setting.name}{tag}-{zlib.crc32(repr(setting).encode())}"
    if st.session_state.get(key, ...) != value:
        st.session_state[key] = value

    def report() -> None:
        if st.session_state[key] is not None:
            visit.change({setting.name: write(st.session_state[key])})

    return {"key": key, "on_change": report, "help": setting.help or None}


def _widget(visit: Visit, setting: Setting, value: Any) -> None:
    label = setting.label
    if not isinstance(setting, Number | Ladder | Choice | Switch):
        st.text_input(label, **bound(visit, setting, setting.write(value), str))
        return
    binding = bound(visit, setting, value, setting.write)
    match setting:
        case Number(typed=True):
            st.number_input(
                label,
                setting.low,
                setting.high,
                step=setting.step,
                format=None if isinstance(setting.step, int) else "%g",
                **binding,
            )
        case Number():
            st.slider(label, setting.low, setting.high, step=setting.step, format="%g", **binding)
        case Ladder():
            st.select_slider(label, setting.rungs, format_func=setting.write, **binding)
        case Choice():
            st.selectbox(
                label, list(setting.options), format_func=setting.options.__getitem__, **binding
            )
        case Switch():
            st.toggle(label, **binding)


def _data_chooser(visit: Visit, setting: Choice, chosen: str) -> None:
    shapes = [key for key in setting.options if key != OWN and SOURCES[key].shelf == "shape"]
    tables = [key for key in setting.options if key not in shapes]
    with st.container(key="shapes"):
        st.pills(
            "Made-up data",
            shapes,
            format_func=lambda key: f"![{SOURCES[key].title}]({FOLDER}/{key}.svg)",
            label_visibility="collapsed",
            **bound(visit, setting, chosen if chosen in shapes else None, str, "shape"),
        )
    st.selectbox(
        "Real and textbook tables",
        tables,
        index=None,
        format_func=setting.options.__getitem__,
        placeholder="Real and textbook tables",
        label_visibility="collapsed",
        **bound(visit, setting, chosen if chosen in tables else None, str, "table"),
    )
    if chosen == OWN and visit.own:
        rows, columns = visit.own.table.shape
        st.caption(literal(" ".join([f"{rows:,} rows, {columns} columns.", *visit.own.notes])))
    else:
        st.caption(f"**{SOURCES[chosen].title}.** {SOURCES[chosen].about}")


def _uploader(visit: Visit) -> None:
    def take() -> None:
        if (file := st.session_state["upload"]) is None:
            return
        try:
            reading = read_bytes(file.getvalue(), file.name)
        except TableError as error:
            st.session_state["upload_error"] = str(error)
        else:
            st.session_state.pop("upload_error", None)
            visit.own = OwnTable(file.name, reading.table, tuple(reading.notes))
            visit.change({"data": OWN})

    file = st.file_uploader("Upload a table", key="upload", on_change=take)
    if file and (error := st.session_state.get("upload_error")):
        st.error(literal(error))
