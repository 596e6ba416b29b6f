"""Frees what departed visitors left behind.

Streamlit keeps a closed tab's session for `server.disconnectedSessionTTL` seconds, in case it comes
back. Left alone, it drops one only when the next visitor leaves, which may be tomorrow.
"""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.state import SessionState

from chalkstep.ui import runs

_SWEEPS_IN_A_WAIT = 8


@asynccontextmanager
async def sweeping(app: object) -> AsyncIterator[None]:
    task = asyncio.create_task(_sweep())
    yield
    task.cancel()


async def _sweep() -> None:
    while True:
        await asyncio.sleep(
            max(1, st.get_option("server.disconnectedSessionTTL") / _SWEEPS_IN_A_WAIT)
        )
        _end_expired_sessions()
        gc.collect()  # A session is full of cycles.
        runs.forget_orphans()


def _end_expired_sessions() -> None:
    """Streamlit has no public way to. Its version is pinned, and a test watches a table go."""
    sessions: Any = runtime.get_instance()._session_mgr
    with sessions._storage_lock:
        store = sessions._session_storage._cache
        expired = [info.session for key, info in store._data.items() if key not in store]
        store.expire()
    for session in expired:
        session.shutdown()
        # The last to leave is still named by a variable in Streamlit's main loop, so empty it.
        session._session_state = SessionState()
        session._fragment_storage.clear()
