"""What the server offers besides Streamlit's own routes: pages and scripts, ready compressed."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from chalkstep.data.catalogue import SOURCES
from chalkstep.figures.thumbnails import thumbnail
from chalkstep.lessons import all_lessons
from chalkstep.player_files import PLAYER, modules, plotly_script, styles

_FILES = {path.name: path.read_bytes() for path in sorted(PLAYER.glob("*.*"))}
_STREAMLIT = Path(st.__file__).parent / "static"
_SCRIPTS = {path.name: path for path in _STREAMLIT.glob("static/js/*.js")}
_THUMBNAILS = {f"{key}.svg": key for key, source in SOURCES.items() if source.shelf == "shape"}
_NAMES = {"plotly.js", *_FILES, *_SCRIPTS, *_THUMBNAILS}
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_VERSION = hashlib.sha256(b"".join([version("plotly").encode(), *_FILES.values()])).hexdigest()[:12]
# Relative to a page. It changes whenever the files do, so browsers may keep them for good.
FOLDER = f"chalkstep/{_VERSION}"

# Starlette would move an upload of over 1 MB to a temporary file. With 0 it never does, and
# Streamlit's own limit on an upload's size still holds.
MultiPartParser.spool_max_size = 0


def base() -> str:
    """The sub-path, such as "/ml", or nothing."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[Route]:
    """All answer from memory on the event loop, as a hall of new browsers asks 20,000 times."""
    paths = ["", "data", "exercises", *all_lessons()]
    return [
        Route(base() + "/chalkstep/{version}/{name}", _serve),
        *(Route(f"{base()}/{path}", _page) for path in paths),
    ]


async def _page(request: Request) -> Response:
    return HTMLResponse(_index(), headers={"Cache-Control": "no-cache"})


@cache
def _index() -> str:
    """Streamlit's page, told where its server is and what to fetch early.

    Left to guess, it first looks under a lesson's own path, and logs two errors. And on losing the
    server it would put a dialog over a lesson that can still be stepped.
    """
    head = """<script>window.__streamlit = {
        BACKEND_BASE_URL: new URL(".", location).href, HOST_CONFIG: {blockErrorDialogs: true}
    }</script>"""
    # BidiComponent is the part of Streamlit that runs the player.
    early = [f"static/js/{name}" for name in _SCRIPTS if name.startswith("BidiComponent.")]
    early += [f"{FOLDER}/{name}" for name in modules("streamlit.js")]
    head += f'<link rel="preload" as="script" href="{FOLDER}/plotly.js">'
    head += "".join(f'<link rel="modulepreload" href="{address}">' for address in early)
    head += f'<script type="module" src="{FOLDER}/fast-lane.js"></script>'
    head += f'<script type="module" async src="{FOLDER}/streamlit.js"></script>'
    page = (_STREAMLIT / "index.html").read_text("utf-8")
    return page.replace("<title>Streamlit</title>", "<title>Chalkstep</title>" + head)


async def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _NAMES:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(_compressed(name), headers=headers, media_type=_TYPES[name.split(".")[-1]])


@cache
def _compressed(name: str) -> bytes:
    if name == "plotly.js":
        content = plotly_script()
    elif name in _SCRIPTS:
        content = _SCRIPTS[name].read_bytes()
    elif name.endswith(".css"):
        content = styles(name).encode()
    else:
        content = _FILES.get(name) or thumbnail(_THUMBNAILS[name]).encode()
    return gzip.compress(content, 6)


def _own_pages_only(app: ASGIApp) -> ASGIApp:
    """Turn away sockets opened by other sites' pages.

    Streamlit would too, but only after asking an outside service for this machine's public address.
    """

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                return await send({"type": "websocket.close", "code": 1008})
        return await app(scope, receive, send)

    return guarded


def _scripts_from_memory(app: ASGIApp) -> ASGIApp:
    """Streamlit would read its own from disk for every browser, and send them uncompressed."""
    places = {f"{base()}/static/js/{name}": f"{base()}/{FOLDER}/{name}" for name in _SCRIPTS}

    async def moved(scope: Scope, receive: Receive, send: Send) -> None:
        place = places.get(scope.get("path", ""))
        await app({**scope, "path": place} if place else scope, receive, send)

    return moved


MIDDLEWARE = [Middleware(_own_pages_only), Middleware(_scripts_from_memory)]
