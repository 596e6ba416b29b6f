"""What one visitor has chosen, kept as link text, so that widgets, clicks and links all act alike."""

import secrets
import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from chalkstep.data.columns import Proposal
from chalkstep.data.own import OwnTable
from chalkstep.data.upload import Upload
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.data_choice import OWN, SHARED, choose_table
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.link import Link, parse_query
from chalkstep.lessons.kit.setup import Setup, set_up
from chalkstep.sharing import Moment, SharingError
from chalkstep.sharing.links import address_query
from chalkstep.ui.sent_tables import in_common, opened

_NEW_FEATURES = {"label", "x", "y", "use", "encode"}
MOST_UNDOS = 40
MOST_ASIDE = 3
TYPED = "Typed table"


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
    upload: Upload | None = (
        None  # The last file, pasted text or typing, whether it was read or not.
    )
    # The table that the grid stands for, its key, and its cells as first given and as last seen.
    grid: tuple[pd.DataFrame, str, pd.DataFrame, pd.DataFrame] | None = None
    # `own` and the choice of data, before each edit.
    history: deque[tuple[OwnTable | None, str | None]] = field(
        default_factory=lambda: deque(maxlen=MOST_UNDOS)
    )
    last_edit: dict[str, Any] = field(default_factory=dict)
    asked_tab: bool = False  # Whether any table kept in the browser has been seen, or outdated.
    note: str = ""
    quiz: bool = False
    verdict: dict[str, Any] | None = None  # On their latest answer in the quiz.
    present: bool = False
    hidden: tuple[str, ...] = ()
    unread: str = ""  # Why the last link could not be read.
    borrowed: OwnTable | None = None  # One that was shared with them, and so can be had again.
    linked: tuple[OwnTable, str] | None = None  # The table that came in a link, and its text there.
    aside: list[OwnTable] = field(default_factory=list)  # Their own, which shared ones displaced.
    resuming: bool = False  # The tab's table is back, and the address yet to be read is older.
    sharing: str | None = None  # The step being shared, while that dialog is open.
    # Streamlit starts a rerun without waiting for the last one, which may be midway through an edit.
    editing: threading.Lock = field(default_factory=threading.Lock)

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

    def set_aside(self, table: OwnTable) -> None:
        others = [other for other in self.aside if not other.same_as(table)]
        self.aside = [table, *others][:MOST_ASIDE]

    def take_back(self, table: OwnTable) -> None:
        self.aside = [other for other in self.aside if other is not table]
        self._displace(table)
        self.adopt(table)

    def open(self, texts: Mapping[str, str], watch: str = "") -> None:
        """Replace every choice with those of a link."""
        self.shared, self.by_page[self.page] = {}, {}
        self.change({"step": "", **texts})
        self.watch, self.from_link = watch, True

    def change(self, texts: Mapping[str, str]) -> None:
        texts = dict(texts)
        if "quiz" in texts:
            self.quiz = texts.pop("quiz") == "on"
        if "present" in texts:
            self.present = texts.pop("present") == "on"
        self.just_set, self.from_link, self.unread = set(texts) - {"step"}, False, ""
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
            self._store(name, text)

    def set_up(self, lesson: Lesson) -> Setup:
        with self.editing:
            setup = set_up(lesson, self.shared | self.by_page.get(self.page, {}), self.own)
        self.per_data |= {name for name, s in setup.link.settings.items() if s.per_data}
        return setup

    def table_in(self, setup: Setup) -> OwnTable:
        assert setup.timeline.needs
        return choose_table(Link(setup.link.texts), setup.timeline.needs, self.own)

    def take(self, upload: Upload, chosen: Proposal | None = None) -> None:
        """If it could not be read, the data stays as it was."""
        if reading := upload.reading:
            self.history.clear()
            # The grid starts from the table in use, so what is typed there may hold its cells.
            private = upload.name != TYPED or bool(self.in_use and self.in_use.private)
            notes = tuple(reading.notes)
            self.adopt(OwnTable(upload.name, reading.table, notes, chosen, private=private))
        self.upload = upload

    @property
    def in_use(self) -> OwnTable | None:
        return self.own if self.shared.get("data") == OWN else None

    @property
    def corrigible(self) -> bool:
        """Whether the table in use is just as the reader gave it, and so can be read again."""
        reading = self.upload and self.upload.reading
        return bool(reading and self.in_use and self.in_use.table is reading.table)

    def adopt(self, own: OwnTable) -> None:
        self.own = own
        self.change({"data": OWN})

    def carry_on(self, own: OwnTable, setup: Setup) -> None:
        """Go on with an edited table. Settings whose defaults follow the data stay where they are."""
        link = setup.link
        if link.values["data"] != OWN:
            self.shared.pop("label", None)
        self.own, self.shared["data"] = own, OWN
        for name, setting in link.settings.items():
            if setting.per_data and name != "label":
                self._store(name, setting.write(link.values[name]))
        self.just_set, self.from_link = set(), False

    def remember(self) -> None:
        self.history.append((self.own, self.shared.get("data")))

    def undo(self) -> None:
        if self.history:
            self.own, key = self.history.pop()
            self.shared.pop("data", None)
            self.shared |= {"data": key} if key else {}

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

    def _displace(self, table: OwnTable) -> None:
        if self.own and self.own is not self.borrowed:
            self.set_aside(self.own)
        self.own = table
        self.history.clear()

    def _store(self, name: str, text: str) -> None:
        (self.shared if name in SHARED else self.by_page.setdefault(self.page, {}))[name] = text

    def _forget(self, names: set[str]) -> None:
        for texts in [self.shared, *self.by_page.values()]:
            for name in names:
                texts.pop(name, None)


def current_visit() -> Visit:
    return st.session_state.setdefault("visit", Visit())
