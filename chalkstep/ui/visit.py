"""What one visitor has chosen, kept as link text, so that widgets, clicks and links all act alike."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from chalkstep.lessons.kit.data_choice import SHARED, OwnTable
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.setup import Setup, set_up

_NEW_FEATURES = {"label", "x", "y", "use"}


@dataclass
class Visit:
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    page: str | None = None
    own: OwnTable | None = None
    shared: dict[str, str] = field(default_factory=dict)
    by_page: dict[str | None, dict[str, str]] = field(default_factory=dict)
    per_data: set[str] = field(default_factory=set)  # The names of such settings met so far.
    just_set: set[str] = field(default_factory=set)  # Only these are worth a complaint.
    from_link: bool = False
    watch: str = ""
    jumps: int = (
        0  # The player goes to `jump_to` whenever this rises, and otherwise keeps its step.
    )
    jump_to: str = ""
    step: str = ""  # Where the player was last known to be.
    widgets: dict[str, tuple[Any, ...]] = field(
        default_factory=dict
    )  # Each one's setting, value and key.

    def arrive(self, page: str) -> bool:
        """Take in the address on coming to a page. False if the visitor was already here."""
        if page == self.page:
            return False
        self.page = page
        if st.query_params:
            self.open(st.query_params.to_dict())
        else:
            self.watch = ""
            self.change({"step": ""})
            self.just_set = {"data"}
        return True

    def open(self, texts: Mapping[str, str], watch: str = "") -> None:
        """Replace every choice with those of a link."""
        self.shared, self.by_page[self.page] = {}, {}
        self.change({"step": "", **texts})
        self.watch, self.from_link = watch, True

    def change(self, texts: Mapping[str, str]) -> None:
        texts = dict(texts)
        self.just_set, self.from_link = set(texts) - {"step"}, False
        if "timeline" in texts or "data" in texts:
            self.watch = ""
            self.just_set.add("data")
        if "timeline" in texts:
            texts.setdefault("step", "")
        if "data" in texts:
            self._forget(self.per_data)
        elif _NEW_FEATURES & set(texts):
            self._forget(self.per_data - {*SHARED, "positive"})
        if "step" in texts:
            self.jumps += 1
            self.step = self.jump_to = texts.pop("step")
        for name, text in texts.items():
            (self.shared if name in SHARED else self.by_page.setdefault(self.page, {}))[name] = text

    def set_up(self, lesson: Lesson) -> Setup:
        setup = set_up(lesson, self.shared | self.by_page.get(self.page, {}), self.own)
        self.per_data |= {name for name, s in setup.link.settings.items() if s.per_data}
        return setup

    def complaints(self, setup: Setup) -> list[str]:
        link = setup.link
        if "data" in link.problems and "data" in self.just_set:
            return [link.problems["data"]]  # Other data explains the rest.
        said = [text for name, text in link.problems.items() if name in self.just_set]
        unknown = sorted(self.just_set - {*link.values, *SHARED})
        if unknown and self.from_link and not setup.refusal:
            said.append(f"This view has no setting called {', '.join(unknown)[:80]}.")
        return said

    def _forget(self, names: set[str]) -> None:
        for texts in [self.shared, *self.by_page.values()]:
            for name in names:
                texts.pop(name, None)


def current_visit() -> Visit:
    return st.session_state.setdefault("visit", Visit())
