from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from ._attempt import Attempt, Result
from ._connection import LONG_POLL_S
from ._run import AsyncRun, Run
from ._types import Guidance, JsonObject, RunState
from ._waiting import alongside, blocking, call_back, first_of

_MAX_TASKS_PER_REQUEST = 1000


class AsyncPlannedRun(AsyncRun):
    """A run whose steps Signalbox hands out from a plan."""

    async def execute(
        self, *, concurrency: int = 8, on_guidance: Callable[[Guidance], object] | None = None
    ) -> RunState:
        """Runs the steps as they are handed out, through every wait for a person, and returns the finished run.

        However it ends, it first waits for the tools that are running and reports their results.
        """
        if concurrency < 1:
            raise ValueError(f"concurrency must be 1 or more, not {concurrency}.")
        execution = _Execution(self, concurrency, on_guidance)
        try:
            await execution.work()
        except BaseException:
            await execution.wind_down()
            raise
        return await self._raise_if_aborted()


class _Execution:
    """A slot is free, held by an attempt, or set aside for the open poll. So every task that arrives can start.

    An attempt's result asks for one more task, for its own slot.
    """

    def __init__(self, run: AsyncRun, concurrency: int, on_guidance: Callable[[Guidance], object] | None) -> None:
        self._run = run
        self._concurrency = concurrency
        self._on_guidance = on_guidance
        self._running: dict[Future[Result], Attempt] = {}
        self._poll: Future[Any] | None = None
        self._ended = False

    async def work(self) -> None:
        while self._running or not self._ended:
            # A poll stays open beside running tools, so that a step which a person releases does not wait for them.
            if not self._poll and not self._ended and (slots := self._concurrency - len(self._running)):
                body = {"max": min(slots, _MAX_TASKS_PER_REQUEST), "wait_s": LONG_POLL_S}
                self._poll = self._run._connection.start("POST", f"/runs/{self._run.id}/next", body)
            await first_of([*self._running, *([self._poll] if self._poll else [])])
            if self._poll and self._poll.done():
                poll, self._poll = self._poll, None
                await self._follow(poll.result())
            for performed in [future for future in self._running if future.done()]:
                del self._running[performed]
                await self._follow(_next_after(performed))
        if self._poll:
            self._poll.cancel()

    async def wind_down(self) -> None:
        # The poll goes first, or it would take the steps that the last results release.
        if self._poll:
            await self._run._give_up(self._poll)
        for attempt in self._running.values():
            attempt.stop()
        for performed in self._running:
            await first_of([performed])
            if not performed.exception():
                await self._run._give_back(_next_after(performed))

    async def _follow(self, directive: JsonObject) -> None:
        if not directive:
            return
        try:
            for guidance in self._run._take_new_guidance(directive["guidance"]):
                await call_back(self._on_guidance, guidance)
        except BaseException:
            await self._run._give_back(directive)
            raise
        for task in directive["tasks"]:
            attempt = Attempt(self._run._connection, self._run.id, task, planned=True)
            self._running[alongside(attempt.perform(self._run._functions))] = attempt
        for attempt in self._running.values():
            if attempt.id in directive["interrupt"]:
                attempt.interrupt()
        self._ended |= directive["action"] in ("done", "abort")


def _next_after(performed: Future[Result]) -> JsonObject:
    directive: JsonObject = (performed.result().receipt or {}).get("next", {})
    return directive


class PlannedRun(Run):
    """The blocking form of `AsyncPlannedRun`. Its tools run in threads."""

    execute = blocking(AsyncPlannedRun.execute)
