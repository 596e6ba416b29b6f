"""One HTML file that plays a run with the app's own player, and asks for nothing else."""

import base64
import gzip
from functools import cache
from typing import Any

from jinja2 import StrictUndefined, Template

from chalkstep.data.dataset import Unsuitable
from chalkstep.lessons.kit.lesson import Run
from chalkstep.lessons.kit.packing import pack
from chalkstep.paths import ASSETS
from chalkstep.player_files import IMPORT, modules, plotly_script, styles
from chalkstep.sharing import Moment
from chalkstep.takeaway.checking import checked
from chalkstep.takeaway.detached import detached


def write_page(moment: Moment) -> bytes:
    """Raises Unsuitable, with a message for the user, if there is nothing to show."""
    setup = checked(moment)
    run = detached(setup.run())
    step = _step(run, moment.texts.get("step", ""))
    title = moment.lesson.title
    if len(moment.lesson.timelines) > 1:
        title += f": {setup.timeline.title}"
    text = (ASSETS / "templates" / "exported.html").read_text("utf-8")
    page = Template(text, autoescape=True, undefined=StrictUndefined).render(
        title=title,
        order={
            "step": step,
            "note": moment.note,
            "present": moment.present,
            "quiz": moment.quiz,
            "hidden": moment.hidden,
        },
        icon=_base64((ASSETS / "logo.svg").read_bytes()),
        styles=styles("exported.css"),
        modules={
            "imports": {name: _url(source) for name, source in modules("exported.js").items()}
        },
        plotly=_plotly(),
        run=_zipped(pack(run)),
    )
    return page.encode(errors="replace")


def _step(run: Run[Any], asked: str) -> int:
    last = len(run.steps) - 1
    if asked in ("", "last"):
        return last if asked else run.start % len(run.steps)
    if not (asked.isdecimal() and len(asked) < 10 and int(asked) <= last):
        raise Unsuitable(f"“{asked[:40]}” does not work for step, which must be from 0 to {last}.")
    return int(asked)


def _url(module: str) -> str:
    """A module in a data URL has no folder, so "./dom.js" becomes the bare name "dom.js"."""
    return "data:text/javascript;base64," + _base64(IMPORT.sub(r'\1"\2";', module).encode())


@cache
def _plotly() -> str:
    return _zipped(plotly_script())


def _zipped(content: bytes) -> str:
    return _base64(gzip.compress(content, 5, mtime=0))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
