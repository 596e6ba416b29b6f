"""A visitor's tables: the one in use, its edits, and those set aside."""

import threading
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from chalkstep.data.columns import Proposal
from chalkstep.data.own import OwnTable
from chalkstep.data.upload import Upload
from chalkstep.lessons.kit.data_choice import OWN, choose_table
from chalkstep.lessons.kit.link import Link
from chalkstep.lessons.kit.setup import Setup
from chalkstep.ui.choices import Choices

MOST_UNDOS = 40
MOST_ASIDE = 3
TYPED = "Typed table"


@dataclass
class Holdings(Choices):
    own: OwnTable | None = None
    borrowed: OwnTable | None = None  # One that was shared with them, and so can be had again.
    aside: list[OwnTable] = field(default_factory=list)  # Their own, which shared ones displaced.
    upload: Upload | None = None  # The last file, pasted text or typing, whether read or not.
    # The table that the grid stands for, its key, and its cells as first given and as last seen.
    grid: tuple[pd.DataFrame, str, pd.DataFrame, pd.DataFrame] | None = None
    # `own` and the choice of data, before each edit.
    history: deque[tuple[OwnTable | None, str | None]] = field(
        default_factory=lambda: deque(maxlen=MOST_UNDOS)
    )
    last_edit: dict[str, Any] = field(default_factory=dict)
    # Streamlit starts a rerun without waiting for the last one, which may be midway through an edit.
    editing: threading.Lock = field(default_factory=threading.Lock)

    @property
    def in_use(self) -> OwnTable | None:
        return self.own if self.shared.get("data") == OWN else None

    @property
    def corrigible(self) -> bool:
        """Whether the table in use is just as the reader gave it, and so can be read again."""
        reading = self.upload and self.upload.reading
        return bool(reading and self.in_use and self.in_use.table is reading.table)

    def table_in(self, setup: Setup) -> OwnTable:
        assert setup.timeline.needs
        return choose_table(Link(setup.link.texts), setup.timeline.needs, self.own)

    def take(self, upload: Upload, chosen: Proposal | None = None, afresh: bool = False) -> None:
        """If it could not be read, the data stays as it was."""
        if reading := upload.reading:
            self.history.clear()
            # Unless it is started afresh, the grid holds the cells of the table in use.
            inherited = not afresh and bool(self.in_use and self.in_use.private)
            private = upload.name != TYPED or inherited
            notes = tuple(reading.notes)
            self.adopt(OwnTable(upload.name, reading.table, notes, chosen, private=private))
        self.upload = upload

    def adopt(self, own: OwnTable) -> None:
        self.own = own
        self.change({"data": OWN})

    def set_aside(self, table: OwnTable) -> None:
        others = [other for other in self.aside if not other.same_as(table)]
        self.aside = [table, *others][:MOST_ASIDE]

    def take_back(self, table: OwnTable) -> None:
        self.aside = [other for other in self.aside if other is not table]
        self._displace(table)
        self.adopt(table)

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

    def _displace(self, table: OwnTable) -> None:
        if self.own and self.own is not self.borrowed:
            self.set_aside(self.own)
        self.own = table
        self.history.clear()
