"""What one visitor has chosen, kept as link text, so that widgets, clicks and links all act alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from chalkstep.lessons.kit.data_choice import SHARED

_NEW_FEATURES = {"label", "x", "y", "use", "encode"}


@dataclass
class Choices:
    page: str | None = None
    shared: dict[str, str] = field(default_factory=dict)
    by_page: dict[str | None, dict[str, str]] = field(default_factory=dict)
    per_data: set[str] = field(default_factory=set)  # The names of such settings met so far.
    just_set: set[str] = field(default_factory=set)  # Only these are worth a complaint.
    from_link: bool = False
    unread: str = ""  # Why the last link could not be read.
    watch: str = ""
    # The player goes to `jump_to` whenever this rises, and otherwise keeps its step.
    jumps: int = 0
    jump_to: str = ""
    step: str = ""  # Where the player was last known to be.
    quiz: bool = False
    present: bool = False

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

    def _store(self, name: str, text: str) -> None:
        (self.shared if name in SHARED else self.by_page.setdefault(self.page, {}))[name] = text

    def _forget(self, names: set[str]) -> None:
        for texts in [self.shared, *self.by_page.values()]:
            for name in names:
                texts.pop(name, None)
