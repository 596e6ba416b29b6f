"""Links: readable `name=text` pairs, and one compressed parameter for a table."""

import base64
from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

from chalkstep.data.own import OwnTable, to_plain
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.link import parse_query
from chalkstep.sharing.moment import (
    VERSION,
    Moment,
    SharingError,
    check_version,
    cut_short,
    damaged,
    from_texts,
    lesson_called,
    to_texts,
)
from chalkstep.sharing.packed import IN_LINK

# nginx allows 8 kB for the request's line, and for the Referer header that repeats it.
LONGEST_LINK = 7500
_ROOM_FOR_STEP = 12


def write_link(moment: Moment, site: str) -> str:
    """`site` is the home page's address. `from` promises an `end`, so that a cut can be noticed."""
    table = {"table": _table_text(moment.own)} if moment.own else {}
    texts = {"v": VERSION, "from": "share", **to_texts(moment), **table, "end": "1"}
    link = f"{site.rstrip('/')}/{moment.lesson.path}?{_query(texts)}"
    if len(link) > LONGEST_LINK:
        raise SharingError(
            f"This needs {len(link):,} characters, and a link can have {LONGEST_LINK:,}."
        )
    return link


def address_query(moment: Moment, table_text: str) -> str:
    """For the address bar, which the player adds the step to. Only a table that fits is kept."""
    texts = to_texts(moment)
    whole = _query({"v": VERSION, **texts, "table": table_text})
    return whole if table_text and len(whole) <= LONGEST_LINK - _ROOM_FOR_STEP else _query(texts)


def _query(texts: Mapping[str, str]) -> str:
    return urlencode(texts, safe=",")


def open_link(text: str) -> Moment:
    """From a whole address, or its tail, such as `kmeans?step=3`."""
    try:
        parts = urlsplit(text.strip())
    except ValueError:
        raise damaged("link") from None
    lesson = lesson_called(parts.path.rstrip("/").rpartition("/")[2])
    return open_texts(lesson, parse_query(parts.query))


def open_texts(lesson: Lesson, texts: Mapping[str, str]) -> Moment:
    """From a link that is already in pairs."""
    if overlong(texts):
        raise SharingError(
            f"This link is longer than the limit of {LONGEST_LINK:,} characters. Ask for a "
            "lesson file instead."
        )
    check_version(texts.get("v", VERSION), "link")
    if "from" in texts and "end" not in texts:
        raise cut_short("link")
    return from_texts(lesson, texts, _table(texts["table"]) if "table" in texts else None)


def overlong(texts: Mapping[str, str]) -> bool:
    return sum(map(len, [*texts, *texts.values()])) > LONGEST_LINK


def _table_text(own: OwnTable) -> str:
    if own.table.size > IN_LINK.most_values:
        raise IN_LINK.too_large()
    return base64.urlsafe_b64encode(IN_LINK.pack(to_plain(own))).decode().rstrip("=")


def _table(text: str) -> OwnTable:
    text = "".join(text.split())  # A mail program may have wrapped it.
    if len(text) % 4 == 1:
        raise cut_short("link")
    try:
        content = base64.urlsafe_b64decode(text + "==")
    except ValueError:
        raise damaged("link") from None
    return IN_LINK.table(IN_LINK.unpack(content))
