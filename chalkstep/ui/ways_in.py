"""Upload, paste and type: each gives bytes to the reader, whose guesses the user can correct."""

import secrets
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from chalkstep.data.own import MOST_CELLS, OwnTable
from chalkstep.data.reading import Options
from chalkstep.data.upload import Upload
from chalkstep.ui.holdings import TYPED
from chalkstep.ui.shell import literal
from chalkstep.ui.visit import Visit

_ENCODINGS = [
    "utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256",
    "cp1257", "iso8859-15", "mac-roman", "shift_jis", "gb18030", "big5", "euc-kr",
]  # fmt: skip
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
_DECIMALS = {".": "Point", ",": "Comma"}
_PASTED = "Pasted table"
_AFRESH = "afresh-"  # How the key begins of a grid that was started empty.
_SPARE_ROWS, _SPARE_COLUMNS = 12, 3


def uploader(visit: Visit, label: str = "Upload a table") -> None:
    def take() -> None:
        if file := st.session_state["upload"]:
            visit.take(Upload(file.name, file.getvalue()))
        elif visit.upload and visit.upload.error:
            visit.upload = None  # Its complaint goes with it.

    st.file_uploader(label, key="upload", on_change=take)


def paste_box(visit: Visit) -> None:
    def take() -> None:
        visit.take(Upload(_PASTED, st.session_state["pasted"].encode(), Options("utf-8")))

    with st.form("paste", border=False):
        st.text_area("Copy cells in a spreadsheet, and paste them here", key="pasted", height=150)
        st.form_submit_button("Use this table", on_click=take, type="primary")


def grid(visit: Visit, source: OwnTable) -> None:
    """The table as text, under a first row of names, with room to grow both ways."""
    if st.button("Start an empty table"):
        cells = _padded([["x1", "x2", "class"]])
        visit.grid = (source.table, _AFRESH + secrets.token_hex(4), cells, cells)
    if not (visit.grid and visit.grid[0].equals(source.table)):
        if not source.editable:
            st.info(f"Only tables of up to {MOST_CELLS:,} cells can be edited here.")
            return
        texts = source.table.map(_text)
        cells = _padded([list(texts.columns), *texts.to_numpy().tolist()])
        visit.grid = (source.table, secrets.token_hex(4), cells, cells)
    table, key, cells, seen = visit.grid
    if key not in st.session_state:  # Streamlit forgot the typing while the grid was out of view.
        cells = seen
    st.caption("The first row names the columns. Type in an empty column to add one.")
    typed = st.data_editor(
        cells, key=key, num_rows="dynamic", hide_index=True, height=380, row_height=28
    )
    visit.grid = (table, key, cells, typed)
    if not typed.equals(seen):
        _take_typed(visit, source, typed, key.startswith(_AFRESH))
        visit.grid = (
            visit.own.table if visit.corrigible and visit.own else table,
            key,
            cells,
            typed,
        )
        st.rerun()


def _text(cell: object) -> str:
    return cell if isinstance(cell, str) else "" if pd.isna(cell) else str(cell).removesuffix(".0")


def _padded(rows: list[list[str]]) -> pd.DataFrame:
    width = len(rows[0]) + _SPARE_COLUMNS
    cells = pd.DataFrame(rows, dtype="str")
    cells = cells.reindex(range(len(rows) + _SPARE_ROWS), columns=range(width), fill_value="")
    return cells.astype("str").set_axis([str(place + 1) for place in range(width)], axis=1)


def _take_typed(visit: Visit, source: OwnTable, typed: pd.DataFrame, afresh: bool) -> None:
    cells = typed.fillna("")
    cells = cells.loc[(cells != "").any(axis=1), (cells != "").any()]
    if len(cells) < 2:
        return
    again = visit.upload if visit.corrigible else None
    types = [pair for pair in (again.options.types if again else ()) if pair[0] in [*cells.iloc[0]]]
    options = Options("utf-8", "\t", header=1, types=tuple(types))
    content = cells.to_csv(sep="\t", header=False, index=False).encode()
    same_columns = list(cells.iloc[0]) == list(source.table.columns)
    visit.take(Upload(TYPED, content, options), source.chosen if same_columns else None, afresh)


def failure(visit: Visit) -> None:
    if visit.upload and visit.upload.error:
        st.error(literal(f"{visit.upload.name}: {visit.upload.error} Your data is unchanged."))


def corrections(visit: Visit) -> None:
    """How the file was read, open to change. Also for one that could not be read."""
    upload = visit.upload
    if not upload or upload.name == TYPED or not (upload.error or visit.corrigible):
        return
    read: Any = upload.reading or upload.options

    def choose(field: str, label: str, names: dict[Any, str]) -> None:
        def correct() -> None:
            options = replace(upload.options, types=(), **{field: st.session_state[key]})
            visit.take(replace(upload, options=options))

        key, now = f"{field}-{upload.id}", getattr(read, field)
        names = names if now in names or now in (None, "auto") else {now: str(now), **names}
        place = list(names).index(now) if now in names else None
        st.selectbox(
            label, list(names), place, names.__getitem__, key=key, on_change=correct,
            placeholder="Automatic", width=132,
        )  # fmt: skip

    with st.container(horizontal=True):
        if len(upload.sheets) > 1:
            choose("sheet", "Sheet", {name: name for name in upload.sheets})
        if upload.name != _PASTED and (read.encoding or upload.error):
            choose("encoding", "Encoding", {name: name for name in _ENCODINGS})
        if read.separator or upload.error:
            choose("separator", "Separator", _SEPARATORS)
        choose("decimal", "Decimal mark", _DECIMALS)
        choose("header", "Header", {None: "None", **{n: f"Line {n}" for n in range(1, 101)}})
