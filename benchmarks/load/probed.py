"""The app as `chalkstep` serves it, with one more route, which reports what it has done and holds."""

import time
import weakref
from typing import Any

import psutil
import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route

from chalkstep import cli
from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.lesson import Run
from chalkstep.lessons.kit.setup import Setup
from chalkstep.ui import server

_runs: list[None] = []
_tables: weakref.WeakSet[OwnTable] = weakref.WeakSet()
_run, _make_table, _routes = Setup.run, OwnTable.__init__, server.routes


def _counted_run(setup: Setup) -> Run[Any]:
    _runs.append(None)
    return _run(setup)


def _tracked_table(table: OwnTable, *arguments: Any, **named: Any) -> None:
    _make_table(table, *arguments, **named)
    if table.private:
        _tables.add(table)


async def _probe(request: object) -> JSONResponse:
    return JSONResponse(
        {
            "port": st.get_option("server.port"),
            "runs": len(_runs),
            "tables": len(_tables),
            "cpu": time.process_time(),
            "memory": psutil.Process().memory_info().rss,
        }
    )


if __name__ == "__main__":
    Setup.run = _counted_run  # type: ignore[method-assign, assignment]
    OwnTable.__init__ = _tracked_table  # type: ignore[method-assign, assignment]
    server.routes = lambda: [Route(f"{server.base()}/probe", _probe), *_routes()]
    cli.main()
