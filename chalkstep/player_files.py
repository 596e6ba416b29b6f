"""The player's files, with what they import, for the server and for exported pages alike."""

import re
from importlib.resources import files

from chalkstep.paths import ASSETS

PLAYER = ASSETS / "player"
IMPORT = re.compile(r'^((?:import|export|\}) .*?)"\./([\w-]+\.js)";$', re.MULTILINE)
_CSS_IMPORT = re.compile(r'@import "([\w-]+\.css)";')


def styles(name: str) -> str:
    """A style sheet, with those that it imports written into it."""
    return _CSS_IMPORT.sub(lambda found: styles(found[1]), (PLAYER / name).read_text("utf-8"))


def modules(name: str) -> dict[str, str]:
    """The source of this module and of all that it needs, by name."""
    sources, wanted = {}, [name]
    for needed in wanted:
        if needed not in sources:
            sources[needed] = (PLAYER / needed).read_text("utf-8")
            wanted += [other for _, other in IMPORT.findall(sources[needed])]
    return sources


def plotly_script() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
