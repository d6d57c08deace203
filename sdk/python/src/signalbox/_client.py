from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ._catalog import ToolLike, split_tools
from ._connection import Connection
from ._open_run import AsyncOpenRun, OpenRun
from ._planned_run import AsyncPlannedRun, PlannedRun
from ._types import Functions, JsonObject, RunOptions, Step
from ._waiting import block

if TYPE_CHECKING:
    from typing_extensions import Unpack

_FIRST_CONTACT_S = 3


class AsyncSignalbox:
    """An agent's line to a Signalbox server. It needs no closing, and works on any event loop.

    `url` and `key` default to SIGNALBOX_URL and SIGNALBOX_KEY. `timeout_s` is how long a new call of an open run tries
    to reach the server before it raises.
    """

    def __init__(self, url: str | None = None, key: str | None = None, *, timeout_s: float = 5) -> None:
        self._connection = Connection(url, key, timeout_s)

    async def plan_run(
        self,
        goal: str,
        *,
        steps: Sequence[Step],
        tools: Iterable[ToolLike] = (),
        functions: Functions | None = None,
        **options: Unpack[RunOptions],
    ) -> AsyncPlannedRun:
        """Submits a plan, or finds the run with its `external_id`. No tool runs until `execute`."""
        declarations, decorated = split_tools(tools)
        created = await self._create({"goal": goal, "steps": steps, "tools": declarations or None, **options})
        return AsyncPlannedRun(self._connection, created, {**decorated, **(functions or {})})

    async def open_run(
        self,
        goal: str,
        *,
        tools: Iterable[ToolLike] = (),
        functions: Functions | None = None,
        **options: Unpack[RunOptions],
    ) -> AsyncOpenRun:
        """Opens a run for a tool-calling loop, or finds the run with its `external_id`."""
        declarations, decorated = split_tools(tools)
        created = await self._create({"goal": goal, "open": True, "tools": declarations, **options})
        return AsyncOpenRun(self._connection, created, {**decorated, **(functions or {})})

    async def _create(self, run: JsonObject) -> JsonObject:
        timeout_s = self._connection.timeout_s
        # So that a wrong address is not mistaken for an outage.
        await self._connection.request("GET", "/health", within_s=min(timeout_s, _FIRST_CONTACT_S))
        within_s = timeout_s if "open" in run else math.inf
        created: JsonObject = await self._connection.request("POST", "/runs", run, within_s=within_s)
        return created


class Signalbox:
    """The blocking form of `AsyncSignalbox`. Threads may share it."""

    def __init__(self, url: str | None = None, key: str | None = None, *, timeout_s: float = 5) -> None:
        self._twin = AsyncSignalbox(url, key, timeout_s=timeout_s)

    def plan_run(
        self,
        goal: str,
        *,
        steps: Sequence[Step],
        tools: Iterable[ToolLike] = (),
        functions: Functions | None = None,
        **options: Unpack[RunOptions],
    ) -> PlannedRun:
        """Submits a plan, or finds the run with its `external_id`. No tool runs until `execute`."""
        return PlannedRun(block(self._twin.plan_run(goal, steps=steps, tools=tools, functions=functions, **options)))

    def open_run(
        self,
        goal: str,
        *,
        tools: Iterable[ToolLike] = (),
        functions: Functions | None = None,
        **options: Unpack[RunOptions],
    ) -> OpenRun:
        """Opens a run for a tool-calling loop, or finds the run with its `external_id`."""
        return OpenRun(block(self._twin.open_run(goal, tools=tools, functions=functions, **options)))
