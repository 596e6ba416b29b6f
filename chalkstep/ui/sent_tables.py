"""One object for all who were sent the same table, so that they share its runs.

Only someone who holds an exact copy finds it, so no one learns anything by that. It lasts as long as
one of them does.
"""

import hashlib
import threading
from collections.abc import Mapping
from dataclasses import replace
from weakref import WeakValueDictionary

import orjson

from chalkstep.data.own import OwnTable, to_plain
from chalkstep.lessons.kit.data_choice import OWN
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.sharing import Moment
from chalkstep.sharing.links import open_texts, overlong

_by_digest: WeakValueDictionary[bytes, OwnTable] = WeakValueDictionary()
_by_text: WeakValueDictionary[str, OwnTable] = WeakValueDictionary()
_lock = threading.Lock()


def in_common(sent: OwnTable) -> OwnTable:
    digest = hashlib.sha256(orjson.dumps(to_plain(sent))).digest()
    with _lock:
        return _by_digest.setdefault(digest, sent)


def opened(lesson: Lesson, texts: Mapping[str, str]) -> Moment:
    """As `open_texts`, without reading again a table that a classmate has open."""
    text = texts.get("table", "")
    if (known := _by_text.get(text)) and not overlong(texts):
        others = {name: value for name, value in texts.items() if name != "table"}
        return replace(open_texts(lesson, {"data": OWN} | others), own=known)
    moment = open_texts(lesson, texts)
    if moment.own:
        _by_text[text] = in_common(moment.own)
    return moment
