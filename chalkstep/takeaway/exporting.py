"""What `chalkstep export` does: from a link or a lesson file, to a file on disk."""

import os
import shutil
import tempfile
from pathlib import Path

from chalkstep.sharing import Moment, open_file, open_link
from chalkstep.sharing.files import SUFFIX
from chalkstep.sharing.packed import IN_FILE
from chalkstep.takeaway.page import write_page
from chalkstep.takeaway.script import write_script

_WRITERS = {".html": write_page, ".htm": write_page, ".py": write_script}


def export(link: str, path: Path) -> None:
    """Raises ValueError or OSError, and then a file that was at `path` is as it was."""
    if path.suffix.lower() not in _WRITERS:
        raise ValueError("The file’s name must end in .html for a page, or in .py for a script.")
    content = _WRITERS[path.suffix.lower()](_moment(link))
    try:
        _replace(path.resolve(), content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _moment(link: str) -> Moment:
    if not (os.path.isfile(link) or (link.endswith(SUFFIX) and "?" not in link)):
        return open_link(link)
    with open(link, "rb") as file:
        return open_file(file.read(IN_FILE.most_megabytes * 2**20 + 1))


def _replace(path: Path, content: bytes) -> None:
    """The whole file is written beside its place, and then moved there."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".chalkstep-") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        if path.exists():
            path.open("ab").close()  # Moving would not ask whether it may be written to.
            shutil.copymode(path, draft)
        draft.replace(path)
