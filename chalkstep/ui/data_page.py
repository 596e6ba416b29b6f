"""The Data page: the ways in on the left, and what the lessons will make of it on the right."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any, cast

import pandas as pd
import streamlit as st

from chalkstep.data.columns import MANY_VALUES, Proposal
from chalkstep.data.dataset import numeric_columns
from chalkstep.data.edits import Surface, blank_drawing
from chalkstep.data.own import OwnTable
from chalkstep.data.reading import to_csv
from chalkstep.figures.charts import axis_around, chart
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, num
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.data_choice import NONE, OWN
from chalkstep.lessons.kit.lesson import Lesson, Needs, Timeline
from chalkstep.lessons.kit.packing import pack_panel
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.kit.suiting import suited
from chalkstep.ui import editing, ways_in
from chalkstep.ui.controls import sidebar
from chalkstep.ui.offers import offer
from chalkstep.ui.player import component
from chalkstep.ui.shell import literal
from chalkstep.ui.visit import Visit, current_visit

PREVIEW_ROWS = 100
_ANY = Needs(("classify", "regress", "cluster"), "moons", axes=(0, 2), split=False, scale=False)
# The page chooses its data as a lesson does, and has nothing to play.
_VIEW = Timeline("data", "", _ANY, [], cast(Any, None))
_PAGE = Lesson("data", "Data", "", 0, "", "", [_VIEW], [])


def show() -> None:
    visit = current_visit()
    visit.arrive(_PAGE.path)
    setup = visit.set_up(_PAGE)
    source = visit.table_in(setup)
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title("Your data", anchor=False, width="content")
        ways = ["Upload", "Paste", "Type", "Draw"]
        way = st.segmented_control(
            "Way in", ways, default=ways[0], required=True, key="way", bind="query-params",
            label_visibility="collapsed",
        )  # fmt: skip
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if way == "Draw":
            _drawing(visit, setup, source)
        elif way == "Type":
            ways_in.grid(visit, source)
            ways_in.failure(visit)
        else:
            if way == "Paste":
                ways_in.paste_box(visit)
            else:
                ways_in.uploader(visit, "CSV, TSV, text, Excel, Weka ARFF or Orange .tab")
            ways_in.failure(visit)
            ways_in.corrections(visit)
            _preview(source)
        _lessons(visit, setup, source)
    with right:
        _summary(visit, setup, source)
    sidebar(visit, setup, on_data_page=True)


def _preview(source: OwnTable) -> None:
    rows = source.table.head(PREVIEW_ROWS)
    st.dataframe(rows.set_axis(rows.index + 1), height=260, row_height=28, placeholder="missing")
    if len(source.table) > PREVIEW_ROWS:
        st.caption(f"The first {PREVIEW_ROWS} rows.")


def _drawing(visit: Visit, setup: Setup, source: OwnTable) -> None:
    def start() -> None:
        visit.remember()
        visit.adopt(blank_drawing())

    def on_edit() -> None:
        editing.apply(visit, setup, st.session_state["sketch"].edit, surface, in_lesson=False)

    st.button("Start an empty drawing", on_click=start)
    surface = None
    if setup.data and setup.data.axes:
        plane = Plane(setup.data)
        figure = plane.figure(plane.points)
    elif source.table.empty and len(source.plotted) == 2:
        extents = {name: source.extents[name] for name in source.plotted}
        label = source.proposal.label
        surface = Surface(
            source.plotted, label if label and label not in source.best else "", (), extents
        )
        x, y = (axis_around(*extent, showgrid=False, mirror=True) for extent in extents.items())
        figure = chart([], x, y, plane=source.plotted)
    else:
        st.info(literal(setup.refusal or "This table has no column of numbers to plot."))
        return
    order = {"picture": pack_panel(figure).decode(), "tools": editing.tools(visit, setup, surface)}
    component("sketch")(key="sketch", data=order, on_edit_change=on_edit)


def _summary(visit: Visit, setup: Setup, source: OwnTable) -> None:
    table, mine = source.table, source is visit.own
    label = setup.link.values.get("label", source.proposal.label)
    label = None if label == NONE else label
    sizes = [count(len(table), "row"), count(table.shape[1], "column")]
    gaps = count(int(source.gaps.sum()), "missing cell")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{literal(source.name)}** · {', '.join(sizes)}, {gaps}", width="stretch")
        name = f"{PurePath(source.name).stem}.csv"
        st.download_button(
            "Download CSV", lambda: to_csv(table), name, "text/csv", on_click="ignore"
        )
    if source.notes:
        with st.container(key="reading", height=130 if len(source.notes) > 5 else "content"):
            st.caption("  \n".join(map(literal, source.notes)))

    def relabel() -> None:
        name = st.session_state[key]
        left_out = {other: why for other, why in source.proposal.left_out.items() if other != name}
        _settle(visit, source, Proposal(None if name == NONE else name, left_out))

    options, key = [*table.columns, NONE], f"label-{source.id if mine else source.name}"
    st.selectbox(
        "Label", options, options.index(label or NONE), key=key, on_change=relabel,
        help="The column to predict. With none, the table is for clustering.",
        width=240,  # On a phone, the next table's toolbar always covers the rest of this row.
    )  # fmt: skip
    _balance(source, label)
    _columns(visit, source, label)


def _settle(visit: Visit, source: OwnTable, chosen: Proposal) -> None:
    """`source` is the table as the widget knew it. Points may have been drawn on it since."""
    with visit.editing:
        latest = (visit.shared.get("data") == OWN and visit.own) or source
        if latest.table.columns.equals(source.table.columns):
            visit.adopt(replace(latest, chosen=chosen))


def _lessons(visit: Visit, setup: Setup, source: OwnTable) -> None:
    texts = {**visit.shared, "data": setup.link.values["data"]}
    if views := list(suited(all_lessons().values(), texts, visit.own)):
        st.markdown("**Use it in**")
        offer(visit, views)
    elif len(source.table):
        st.warning("No lesson can use this table yet. Check its label and its columns’ types.")


def _balance(source: OwnTable, label: str | None) -> None:
    if label is None:
        st.caption("With no label, this table is for clustering.")
        return
    column = source.table[label]
    if source.is_target(label):
        ends = f"{num(column.min())} to {num(column.max())}"
        st.caption(f"The label is a quantity, from {ends}, so lessons predict it by regression.")
        return
    counts = column.value_counts().sort_index()
    if len(counts) > MANY_VALUES:
        st.caption(f"The label has {len(counts):,} values, and lessons take {MANY_VALUES} classes.")
    elif len(counts):
        shares = (counts / counts.sum()).round(
            3
        )  # A screen reader is given the unformatted number.
        balance = {"Class": source.classes(label), "Rows": counts, "Share": shares}
        bars = st.column_config.ProgressColumn(format="percent", color="blue")
        st.dataframe(
            pd.DataFrame(balance), hide_index=True, column_config={"Share": bars}, row_height=28,
            height=_fitting(len(counts), 4),
        )  # fmt: skip


def _columns(visit: Visit, source: OwnTable, label: str | None) -> None:
    """Which columns the models get, and each one's type."""
    names, left_out = list(source.table.columns), source.proposal.left_out
    numeric, upload = numeric_columns(source.table), visit.upload

    def correct() -> None:
        out, types = dict(left_out), {}
        for place, changes in st.session_state[key]["edited_rows"].items():
            name = names[int(place)]
            if "Type" in changes:
                types[name] = changes["Type"]
            elif changes["Use"] or name == label:
                out.pop(name, None)
            else:
                out[name] = "your choice"
        if types and upload:
            types = dict(upload.options.types) | types
            options = replace(upload.options, types=tuple(types.items()))
            visit.take(
                replace(upload, options=options), Proposal(label, out) if source.chosen else None
            )
        elif out != left_out:  # A grid also reports, with no edits, when it is first drawn.
            _settle(visit, source, Proposal(label, out))

    about = {
        "Use": [name not in left_out for name in names],
        "Column": names,
        "Type": ["number" if name in numeric else "text" for name in names],
        "Missing": source.gaps.tolist(),
        "Note": ["label" if name == label else left_out.get(name, "") for name in names],
    }
    key = f"columns-{source.id if source is visit.own else source.name}"
    st.data_editor(
        pd.DataFrame(about),
        key=key,
        on_change=correct,
        hide_index=True,
        row_height=28,
        height=_fitting(len(names), 9),
        disabled=["Column", "Missing", "Note", *([] if visit.corrigible else ["Type"])],
        column_config={
            "Type": st.column_config.SelectboxColumn(options=["number", "text"], required=True)
        },
    )


def _fitting(rows: int, most: int) -> int:
    """A table's height. Half a row in view shows that there are more."""
    return 37 + round(28 * min(rows, most + 0.5))
