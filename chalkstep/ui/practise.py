"""The way to the exercises from other pages, which imports none of them."""

import streamlit as st

PAGE = "pages/exercises.py"


def link(label: str, **address: str) -> None:
    st.page_link(PAGE, label=label, icon=":material/edit:", query_params=address)
