from __future__ import annotations

import threading
import uuid
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ._client import AsyncSignalbox, Signalbox
from ._connection import logger
from ._conversation import Message, goal_of
from ._errors import SignalboxError
from ._open_run import AsyncOpenRun, OpenRun
from ._session import Session
from ._types import RunSettings, RunState, Tool
from ._waiting import block

if TYPE_CHECKING:
    from typing_extensions import Unpack

_RUNS_KEPT = 1000


class BaseSupervisor:
    """What the integrations share: finding a conversation's run by its `external_id`, and ending it."""

    def __init__(
        self,
        *,
        goal: str | None = None,
        pause: bool = False,
        share_conversation: bool = True,
        signalbox: Signalbox | AsyncSignalbox | None = None,
        **settings: Unpack[RunSettings],
    ) -> None:
        """With `pause`, a call waits through the framework's own pause, so that the process may end meanwhile.

        The `goal` is by default the first thing that the user said.
        """
        self._signalbox = signalbox._twin if isinstance(signalbox, Signalbox) else signalbox or AsyncSignalbox()
        self._goal = goal
        self._pauses = pause
        self._shares = share_conversation
        self._settings = settings
        self._sessions: dict[str, Session] = {}
        self._own_ids: dict[str, str] = {}
        self._lock = threading.Lock()

    async def arun(self, external_id: str) -> AsyncOpenRun:
        """A conversation's run, to read it or to ask a person a question."""
        return (await self._session(external_id)).run

    async def ais_waiting(self, external_id: str) -> bool:
        """Whether no call of the conversation can go on yet, so that it is too early to resume its agent."""
        run = await (await self.arun(external_id)).read()
        return run["status"] in ("waiting", "paused")

    async def afinish(self, external_id: str, output: object = None) -> RunState:
        """Ends a conversation's run, which then takes no new call."""
        session = await self._session(external_id)
        await session.flush()
        finished = await session.run.finish(output)
        with self._lock:
            self._forget(external_id)
        return finished

    def run(self, external_id: str) -> OpenRun:
        """The blocking form of `arun`."""
        return OpenRun(block(self.arun(external_id)))

    def is_waiting(self, external_id: str) -> bool:
        """The blocking form of `ais_waiting`."""
        return block(self.ais_waiting(external_id))

    def finish(self, external_id: str, output: object = None) -> RunState:
        """The blocking form of `afinish`."""
        return block(self.afinish(external_id, output))

    async def _session(
        self, key: str, tools: Sequence[Tool] = (), messages: Sequence[Message] = (), *, named: bool = True
    ) -> Session:
        """The `key` of a conversation that is not `named` means something only in this process, and may come again."""
        session = self._sessions.get(key)
        if session is None:
            goal = self._goal or goal_of(messages if self._shares else []) or "An agent's tool calls"
            with self._lock:
                external_id = key if named else self._own_ids.setdefault(key, str(uuid.uuid4()))
            run = await self._signalbox.open_run(goal, tools=tools, external_id=external_id, **self._settings)
            session = Session(run, self._shares)
        with self._lock:
            # Calls side by side have each found the same run. They keep one session, which moves to the end.
            session = self._sessions[key] = self._sessions.pop(key, session)
            if len(self._sessions) > _RUNS_KEPT:
                self._forget(next(iter(self._sessions)))
        return session

    async def _finish_unnamed(self, key: str) -> None:
        """Ends a run that nobody else can name. An agent that has done its work never fails here."""
        if session := self._sessions.get(key):
            await session.flush()
            try:
                await session.run._send("POST", "finish", {}, within_s=session.run._connection.timeout_s)
            except SignalboxError as error:
                logger.warning("The run %s was not finished: %s", session.run.id, error)
            with self._lock:
                self._forget(key)

    def _forget(self, key: str) -> None:
        self._sessions.pop(key, None)
        self._own_ids.pop(key, None)
