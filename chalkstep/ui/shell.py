"""What every page shares: its dress, and safe text."""

import re

import streamlit as st

from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.paths import ASSETS

DATA_PAGE = "pages/data.py"
_STYLE = f"<style>{(ASSETS / 'shell.css').read_text('utf-8')}</style>"
_PRESENTING = f"<style>{(ASSETS / 'presenting.css').read_text('utf-8')}</style>"
_LOGO = (ASSETS / "logo.svg").read_text("utf-8")


def dress() -> None:
    st.set_page_config(page_icon=_LOGO, layout="wide", initial_sidebar_state=270)
    st.logo(_LOGO, size="large")
    st.html(_STYLE)


def clear_the_window() -> None:
    st.html(_PRESENTING)


def page_file(lesson: Lesson) -> str:
    return f"pages/{lesson.path.replace('-', '_')}.py"


def literal(text: str) -> str:
    """Text that Streamlit's Markdown shows as it is. Only a code span is safe from all its rules."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"
