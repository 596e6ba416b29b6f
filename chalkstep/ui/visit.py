"""One visitor: how links and pages meet their choices and their tables."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.data_choice import OWN, SHARED
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import Setup, set_up
from chalkstep.sharing import Moment, SharingError
from chalkstep.sharing.links import address_query
from chalkstep.ui.holdings import Holdings
from chalkstep.ui.sent_tables import in_common, opened


@dataclass
class Visit(Holdings):
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    # Each one's setting, value and key.
    widgets: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    note: str = ""
    hidden: tuple[str, ...] = ()
    verdict: dict[str, Any] | None = None  # On their latest answer in the quiz.
    linked: tuple[OwnTable, str] | None = None  # The table that came in a link, and its text there.
    asked_tab: bool = False  # Whether any table kept in the browser has been seen, or outdated.
    kept: dict[str, Any] | None = None  # What the tab was last told to keep.
    edition: int = 0  # How often that has changed.
    resuming: bool = False  # The tab's table is back, and the address yet to be read is older.
    sharing: str | None = None  # The step being shared, while that dialog is open.

    def arrive(self, page: str) -> bool:
        """Take in the address on coming to a page. False if the visitor was already here."""
        with self.editing:  # Or a second script would find the page set, and its link half read.
            if page == self.page:
                return False
            ignored = ("way", "table") if self.resuming else ("way",)
            texts = {name: text for name, text in st.query_params.items() if name not in ignored}
            self.page, self.sharing, self.resuming = page, None, False
            if texts:
                self.follow(texts)
            else:
                self.watch, self.note, self.present, self.hidden = "", "", False, ()
                self.change({"step": ""})
                self.just_set = {"data"}
            return True

    def follow(self, texts: Mapping[str, str]) -> None:
        """Open a whole link, with its table, note and modes."""
        if not (lesson := all_lessons().get(self.page or "")):
            return self.open(texts)
        try:
            moment = opened(lesson, texts)
        except SharingError as reason:
            self.receive(Moment(lesson))
            self.unread = f"{reason} Below is the lesson as it usually opens."
            return None
        self.receive(moment)
        if moment.own and self.own:
            self.linked = (self.own, texts["table"])
        return None

    def receive(self, moment: Moment) -> None:
        self.page = moment.lesson.path
        if moment.own and not moment.own.same_as(self.own):
            self._displace(in_common(moment.own))
            self.borrowed = self.own
        self.open(moment.texts)
        self.note, self.hidden = moment.note, moment.hidden
        self.quiz, self.present = moment.quiz, moment.present

    def moment(self, lesson: Lesson, setup: Setup) -> Moment:
        """All that is on the page but the step."""
        texts = parse_query(setup.link.query)
        own = self.own if texts.get("data") == OWN else None
        return Moment(lesson, texts, own, self.note, self.quiz, self.present, self.hidden)

    def address(self, lesson: Lesson, setup: Setup) -> str:
        """No table gets into the address bar unless it came by way of it, just as it is."""
        moment = self.moment(lesson, setup)
        table, text = self.linked or (None, "")
        return address_query(moment, text if moment.own is table else "")

    def set_up(self, lesson: Lesson) -> Setup:
        with self.editing:
            setup = set_up(lesson, self.shared | self.by_page.get(self.page, {}), self.own)
        self.per_data |= {name for name, s in setup.link.settings.items() if s.per_data}
        return setup

    def complaints(self, setup: Setup) -> list[str]:
        link = setup.link
        if self.unread:
            return [self.unread]
        if "data" in link.problems and "data" in self.just_set:
            return [link.problems["data"]]  # Other data explains the rest.
        said = [text for name, text in link.problems.items() if name in self.just_set]
        unknown = sorted(self.just_set - {*link.values, *SHARED})
        if unknown and self.from_link and not setup.refusal:
            said.append(f"This view has no setting called {', '.join(unknown)[:80]}.")
        if self.from_link and self.aside and self.in_use and self.in_use is self.borrowed:
            said.append(
                f"This lesson came with a table. Yours, “{self.aside[0].name[:60]}”, is set aside: "
                "get it back on the Data page."
            )
        return said


def current_visit() -> Visit:
    return st.session_state.setdefault("visit", Visit())
