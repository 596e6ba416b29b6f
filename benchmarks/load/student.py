"""A student without a browser: the requests and messages that the real page sends, and no drawing."""

import asyncio
import gzip
import json
from collections.abc import Callable, Sequence
from http.client import HTTPMessage, parse_headers
from io import BytesIO
from typing import Any, Self
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

CONNECTIONS = 6  # As many as a browser opens to one host.
_ID_LENGTH = 32
_COOKIE = "_streamlit_xsrf"


class Failure(Exception):
    """The student was given an error, or a refusal, in place of frames."""


async def fetch(
    address: str, *paths: str, method: str = "GET", headers: str = "", body: bytes = b""
) -> tuple[HTTPMessage, bytes]:
    """Each in turn on one connection, and the last answer. A library would cost the server its cores."""
    site = urlsplit(address)
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port, limit=2**22)
    try:
        for path in paths:
            request = (
                f"{method} {site.path}/{path} HTTP/1.1\r\nHost: {site.netloc}\r\n{headers}"
                f"Accept-Encoding: gzip\r\nContent-Length: {len(body)}\r\n\r\n"
            )
            writer.write(request.encode() + body)
            status, _, head = (await reader.readuntil(b"\r\n\r\n")).partition(b"\r\n")
            if not status.startswith(b"HTTP/1.1 2"):
                raise Failure(f"{status.decode()} for {path}")
            length = head.lower().partition(b"content-length:")[2].partition(b"\r")[0]
            content = await reader.readexactly(int(length or 0))
    finally:
        writer.close()
    return parse_headers(BytesIO(head)), content


class Student:
    def __init__(self, address: str) -> None:
        self.address = address
        self.run = b""  # The id of the last run to arrive, and then its frames.
        self._widgets: dict[str, str] = {}  # Ids, by the start of their keys.
        self._states: dict[str, WidgetState] = {}
        self._rerun = BackMsg()
        self._news = asyncio.Event()
        self._busy, self._error = False, ""
        self._upload: Any = None  # Where the server will take a file.
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *raised: object) -> None:
        for listener in self._tasks:
            await self._socket.close()
            await listener

    async def open(self, link: str, files: Sequence[str] = ()) -> None:
        """Returns once the frames are here. `files` are those that the browser has not cached."""
        await fetch(self.address, link)
        shares = [files[start::CONNECTIONS] for start in range(CONNECTIONS)]
        await asyncio.gather(*(fetch(self.address, *share) for share in shares if share))
        headers, _ = await fetch(self.address, "_stcore/host-config", "_stcore/health")
        self._token = str(headers).partition(f"{_COOKIE}=")[2].partition(";")[0]
        url = f"ws{self.address.removeprefix('http')}/_stcore/stream"
        self._socket = await connect(
            url, proxy=None, max_size=None, open_timeout=None, ping_interval=None
        )
        self._tasks.append(asyncio.create_task(self._listen()))
        state = self._rerun.rerun_script
        state.page_name, _, state.query_string = link.partition("?")
        state.context_info.url = f"{self.address}/{state.page_name}"
        await self._new_run()

    async def reach(self, step: int) -> None:
        """Moving the pointer to the sidebar tells Python the step, which costs a rerun."""
        await self.settled()
        await self._send(self._keep("screen", json_value=json.dumps({"step": str(step)})))
        await self.settled()

    async def set_seed(self, seed: int) -> None:
        """This changes the data, so nothing of the last run can be reused."""
        await self.settled()
        await self._new_run(self._keep("seed", int_value=seed))

    async def upload(self, content: bytes) -> None:
        await self.settled()
        ask: Any = {"request_id": "1", "file_names": ["table.csv"], "session_id": self._session}
        await self._socket.send(BackMsg(file_urls_request=ask).SerializeToString())
        await self._until(lambda: self._upload)
        part = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="table.csv"\r\n\r\n'
        headers = (
            f"Cookie: {_COOKIE}={self._token}\r\nX-Xsrftoken: {self._token}\r\n"
            "Content-Type: multipart/form-data; boundary=cut\r\n"
        )
        path, body = self._upload.upload_url.lstrip("/"), part + content + b"\r\n--cut--\r\n"
        await fetch(self.address, path, method="PUT", headers=headers, body=body)
        file = {"name": "table.csv", "size": len(content), "file_id": self._upload.file_id}
        files = {"uploaded_file_info": [file]}
        await self._new_run(self._keep("upload", file_uploader_state_value=files))

    async def follow(self, query: str) -> None:
        """Change any settings, as a click on a plot does."""
        await self.settled()
        message = {"query": query, "whole": False, "step": ""}
        await self._new_run(self._trigger("screen", "send", message))

    async def settled(self) -> None:
        await self._until(lambda: not self._busy)

    def check_frames(self) -> None:
        if refusal := json.loads(gzip.decompress(self.run[_ID_LENGTH:])).get("refusal"):
            raise Failure(refusal)

    def _keep(self, name: str, **value: Any) -> WidgetState:
        self._states[name] = WidgetState(id=self._widgets[name], **value)
        return self._states[name]

    def _trigger(self, name: str, event: str, value: object) -> WidgetState:
        return WidgetState(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self._widgets[name]}__events",
            json_trigger_value=json.dumps([{"event": event, "value": value}]),
        )

    async def _new_run(self, *changes: WidgetState) -> None:
        before = self.run[:_ID_LENGTH]
        await self._send(*changes)
        await self._until(lambda: self.run[:_ID_LENGTH] != before)

    async def _send(self, *changes: WidgetState) -> None:
        widgets = self._rerun.rerun_script.widget_states.widgets
        del widgets[:]
        widgets.extend({state.id: state for state in [*self._states.values(), *changes]}.values())
        self._busy = True
        await self._socket.send(self._rerun.SerializeToString())

    async def _until(self, condition: Callable[[], object]) -> None:
        while not (self._error or condition()):
            self._news.clear()
            await self._news.wait()
        if self._error:
            raise Failure(self._error)

    async def _listen(self) -> None:
        try:
            async for data in self._socket:
                self._hear(ForwardMsg.FromString(data))
                self._news.set()
        except ConnectionClosed as broken:
            self._error = str(broken)
        finally:
            self._error = self._error or "The server closed the connection."
            self._news.set()

    def _hear(self, message: ForwardMsg) -> None:
        state = self._rerun.rerun_script
        if message.metadata.cacheable:
            state.cached_message_hashes[:] = [*state.cached_message_hashes[-2:], message.hash]
        match message.WhichOneof("type"):
            case "new_session":
                self._session = message.new_session.initialize.session_id
            case "navigation":
                state.page_script_hash = message.navigation.page_script_hash
            case "file_urls_response":
                self._upload = message.file_urls_response.file_urls[0]
            case "script_finished":
                self._busy = message.script_finished != ForwardMsg.FINISHED_SUCCESSFULLY
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                self._see(kind, getattr(message.delta.new_element, kind))

    def _see(self, kind: str, element: Any) -> None:
        if kind == "exception":
            self._error = element.message
        if kind not in ("bidi_component", "number_input", "file_uploader"):
            return
        name = element.id.split("-")[2]
        self._widgets[name] = element.id
        if name == "feed":
            self.run = element.bytes
