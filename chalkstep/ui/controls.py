"""The sidebar: a widget for each declared setting."""

import secrets
from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from chalkstep.data.catalogue import SOURCES
from chalkstep.figures.text import count
from chalkstep.lessons.kit.data_choice import DATA_SETTINGS, OWN
from chalkstep.lessons.kit.settings import Choice, Ladder, Number, Setting, Switch
from chalkstep.lessons.kit.setup import Setup
from chalkstep.ui import turns, ways_in
from chalkstep.ui.server import FOLDER
from chalkstep.ui.shell import DATA_PAGE, literal
from chalkstep.ui.visit import Visit


def with_widgets(setup: Setup) -> list[Setting]:
    """The choice of data is not among them: it has several."""
    return [s for s in setup.link.settings.values() if not s.hidden and s.name != "data"]


def sidebar(
    visit: Visit,
    setup: Setup,
    *,
    on_data_page: bool = False,
    hidden: Collection[str] = (),
    pause: float = 0,
) -> None:
    """It takes its room at once, and is filled after `pause` seconds."""
    link = setup.link
    left_out = {*hidden, *(["label"] if on_data_page else [])}
    visible = [
        s
        for s in with_widgets(setup)
        if not left_out & {s.name, "data" if s.name in DATA_SETTINGS else "settings"}
    ]
    source = None if "data" in hidden else link.settings.get("data")
    if not (visible or source):
        return
    with st.sidebar:
        model, data = st.container(), st.container()
        if pause:
            turns.rest(pause)
        if isinstance(source, Choice):
            with data:
                st.header("Data", anchor=False)
                _data_chooser(visit, source, link.values["data"], brief=on_data_page)
                for table in visit.aside:
                    st.button(
                        f"Back to {literal(table.name)}", f"aside-{table.id}", icon=":material/undo:",
                        on_click=visit.take_back, args=(table,),
                    )  # fmt: skip
        if any(s.name not in DATA_SETTINGS and not s.folded for s in visible):
            model.header("Settings", anchor=False)
        more = st.expander("More") if any(setting.folded for setting in visible) else data
        for setting in visible:
            with more if setting.folded else data if setting.name in DATA_SETTINGS else model:
                widget(visit, setting, link.values[setting.name])
        if source and not on_data_page:
            with data:
                st.page_link(
                    DATA_PAGE, label="Paste, type, draw or download", icon=":material/table:"
                )
                ways_in.uploader(visit)
                if st.session_state["upload"]:
                    ways_in.failure(visit)


def bound(
    visit: Visit, setting: Setting, value: Any, write: Callable[[Any], str], tag: str = ""
) -> dict[str, Any]:
    """The arguments that make a widget, which is given `value`, report a change as link text.

    If something else changed the value, the widget gets a new key. Keeping the old one would let a
    message already on its way from the browser put the old value back.
    """
    slot = setting.name + tag
    if visit.widgets.get(slot, ())[:2] != (setting, value):
        visit.widgets[slot] = (setting, value, f"{slot}-{secrets.token_hex(4)}")
    key = visit.widgets[slot][2]

    def report() -> None:
        chosen = st.session_state[key]
        visit.widgets[slot] = (setting, chosen, key)
        if chosen is not None:
            visit.change({setting.name: write(chosen)})

    return {"key": key, "on_change": report, "help": setting.help or None}


def widget(visit: Visit, setting: Setting, value: Any) -> None:
    label = setting.label
    if not isinstance(setting, Number | Ladder | Choice | Switch):
        text = setting.write(value)
        st.text_input(label, text, **bound(visit, setting, text, str))
        return
    binding = bound(visit, setting, value, setting.write)
    match setting:
        case Number():
            kind = int if isinstance(setting.step, int) else float
            numbers = [kind(n) for n in (setting.low, setting.high, value, setting.step)]
            widget: Any = st.number_input if setting.typed else st.slider
            widget(label, *numbers, format="%d" if kind is int else "%g", **binding)
        case Ladder():
            st.select_slider(label, setting.rungs, value, setting.write, **binding)
        case Choice():
            options = list(setting.options)
            st.selectbox(
                label, options, options.index(value), setting.options.__getitem__, **binding
            )
        case Switch():
            st.toggle(label, value, **binding)


def _data_chooser(visit: Visit, setting: Choice, chosen: str, brief: bool) -> None:
    shapes = [key for key in setting.options if key != OWN and SOURCES[key].shelf == "shape"]
    tables = [key for key in setting.options if key not in shapes]
    with st.container(key="shapes"):
        st.pills(
            "Made-up data",
            shapes,
            default=chosen if chosen in shapes else None,
            format_func=lambda key: f"![{SOURCES[key].title}]({FOLDER}/{key}.svg)",
            label_visibility="collapsed",
            **bound(visit, setting, chosen if chosen in shapes else None, str, "shape"),
        )
    st.selectbox(
        "Real and textbook tables",
        tables,
        index=tables.index(chosen) if chosen in tables else None,
        format_func=setting.options.__getitem__,
        placeholder="Real and textbook tables",
        label_visibility="collapsed",
        **bound(visit, setting, chosen if chosen in tables else None, str, "table"),
    )
    if chosen == OWN and visit.own:
        rows, columns = visit.own.table.shape
        size = f"{count(rows, 'row')}, {count(columns, 'column')}."
        st.caption(literal(" ".join([size] if brief else [size, *visit.own.notes])))
    else:
        st.caption(f"**{SOURCES[chosen].title}.** {SOURCES[chosen].about}")
