"""Lesson files: what a link holds, as gzipped JSON, for tables too large for a link."""

from chalkstep.data.own import to_plain
from chalkstep.sharing.links import overlong
from chalkstep.sharing.moment import (
    VERSION,
    Moment,
    SharingError,
    check_version,
    damaged,
    from_texts,
    lesson_called,
    to_texts,
)
from chalkstep.sharing.packed import IN_FILE

SUFFIX = ".chalkstep"
_FORMAT = "chalkstep lesson"
_GZIP = b"\x1f\x8b"


def write_file(moment: Moment) -> bytes:
    if moment.own and moment.own.table.size > IN_FILE.most_values:
        raise IN_FILE.too_large()
    return IN_FILE.pack(
        {
            "format": _FORMAT,
            "version": int(VERSION),
            "lesson": moment.lesson.path,
            "texts": to_texts(moment),
            "table": to_plain(moment.own) if moment.own else None,
        }
    )


def open_file(content: bytes) -> Moment:
    if len(content) > IN_FILE.most_megabytes * 2**20:
        raise SharingError(
            f"This file is larger than a lesson file’s limit of {IN_FILE.most_megabytes} MB."
        )
    held = IN_FILE.unpack(content) if content.startswith(_GZIP) else None
    if not isinstance(held, dict) or held.get("format") != _FORMAT:
        raise SharingError("This is not a lesson file. Those are made with Share, on a lesson.")
    check_version(str(held.get("version")), IN_FILE.what)
    match held:
        case {"lesson": str(path), "texts": dict(texts), "table": table} if _fit_a_link(texts):
            own = None if table is None else IN_FILE.table(table)
            return from_texts(lesson_called(path), texts, own)
    raise damaged(IN_FILE.what)


def _fit_a_link(texts: dict[str, str]) -> bool:
    """They go on to stand in the address bar."""
    return all(isinstance(text, str) for text in texts.values()) and not overlong(texts)
