"""Buttons that download what `chalkstep export` writes. Each file is made when it is asked for."""

import threading
from functools import partial

import streamlit as st
from cachetools import LRUCache, cached

from chalkstep.data.dataset import Unsuitable
from chalkstep.lessons.kit.setup import Setup
from chalkstep.sharing import Moment
from chalkstep.takeaway.checking import checked
from chalkstep.takeaway.page import write_page
from chalkstep.takeaway.script import write_script


def offer(moment: Moment) -> None:
    try:
        scripted = _has_script(checked(moment))
    except Unsuitable as reason:
        st.text(f"There is nothing to download. {reason}")
        return
    name = moment.lesson.path
    with st.container(horizontal=True):
        st.download_button(
            "Offline page",
            partial(write_page, moment),
            f"{name}.html",
            "text/html",
            help="One HTML file that plays these steps with no server. It shows the data’s rows.",
            icon=":material/download:",
            on_click="ignore",
        )
        if scripted:
            st.download_button(
                "Python script",
                partial(write_script, moment),
                f"{name.replace('-', '_')}_run.py",  # "xgboost.py" would hide the library.
                "text/x-python",
                help="Repeats this run with `algorithms`. It holds the data’s rows.",
                icon=":material/download:",
                on_click="ignore",
            )


@cached(LRUCache(1000), key=lambda setup: setup.id, lock=threading.Lock())
def _has_script(setup: Setup) -> bool:
    return setup.run().script is not None
