"""What a link or a lesson file holds, and the `name=text` pairs that both write it as."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.data_choice import OWN
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.settings import Switch

VERSION = "1"
LONGEST_NOTE = 500
# What `hide` may name besides a setting.
GROUPS = {
    "settings": "All settings",
    "data": "Choice of data",
    "views": "Other views",
    "examples": "Try this",
    "code": "Code",
    "editing": "Edit points",
    "theory": "How it works",
}
# No lesson may call a setting by one of these names.
RESERVED = ("v", "from", "note", "quiz", "present", "hide", "table", "end")


class SharingError(ValueError):
    """A link or lesson file cannot be read or made. The message says why, and is for the user."""


@dataclass(frozen=True)
class Moment:
    lesson: Lesson
    texts: Mapping[str, str] = field(default_factory=dict)  # The settings, and the step.
    own: OwnTable | None = None
    note: str = ""  # Plain text.
    quiz: bool = False
    present: bool = False
    hidden: tuple[str, ...] = ()  # Names of settings, and keys of GROUPS.


def to_texts(moment: Moment) -> dict[str, str]:
    """All but the lesson and the table."""
    extras = {
        "quiz": "on" if moment.quiz else "",
        "present": "on" if moment.present else "",
        "hide": ",".join(moment.hidden),
        "note": moment.note,
    }
    return {**moment.texts, **{name: text for name, text in extras.items() if text}}


def from_texts(lesson: Lesson, texts: Mapping[str, str], own: OwnTable | None) -> Moment:
    """The settings are left for `set_up` to check."""
    note = texts.get("note", "")
    if len(note) > LONGEST_NOTE:
        raise SharingError(f"The note is longer than the limit of {LONGEST_NOTE} characters.")
    settings = {name: text for name, text in texts.items() if name not in RESERVED}
    hidden = tuple(dict.fromkeys(texts.get("hide", "").replace(",", " ").split()))
    return Moment(
        lesson,
        {"data": OWN} | settings if own else settings,
        own,
        note,
        _switch(texts, "quiz"),
        _switch(texts, "present"),
        hidden,
    )


def lesson_called(path: str) -> Lesson:
    lessons = all_lessons()
    if path not in lessons:
        problem = f"There is no lesson called “{path[:40]}”" if path else "No lesson is named"
        raise SharingError(f"{problem}. The lessons are {', '.join(lessons)}.")
    return lessons[path]


def check_version(version: str, what: str) -> None:
    if version == VERSION:
        return
    if version.isdecimal() and len(version) < 6 and int(version) > int(VERSION):
        raise SharingError(
            f"This {what} is in format {version}, from a newer Chalkstep, and this one reads "
            f"format {VERSION}. Update Chalkstep to open it."
        )
    raise damaged(what)


def damaged(what: str) -> SharingError:
    return SharingError(f"This {what} is damaged. Ask for it to be sent again.")


def cut_short(what: str) -> SharingError:
    return SharingError(
        f"This {what} was cut short on its way to you. Get the whole of it, or ask for it to be "
        "sent again."
    )


def _switch(texts: Mapping[str, str], name: str) -> bool:
    text = texts.get(name, "off")
    try:
        return Switch(name, "", False).read(text)
    except ValueError as expected:
        raise SharingError(
            f"“{text[:40]}” does not work for {name}, which must be {expected}."
        ) from None
