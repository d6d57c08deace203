import asyncio
import contextlib
import copy
import functools
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass
from typing import Any

from ._connection import Connection
from ._context import ToolContext, current_context
from ._errors import DeadEndError, SignalboxError, ToolError
from ._failure import describe, to_failure
from ._json import encode
from ._types import Failure, Functions, JsonObject, Task
from ._waiting import first_of, holding, in_background, run_tool

_MAX_TEXT_LENGTH = 10_000
_LAST_REPORT_S = 5


@dataclass
class Result:
    output: Any = None
    error: Failure | None = None
    raised: BaseException | None = None
    receipt: JsonObject | None = None
    """None if the server had already settled the attempt in another way."""


class Attempt:
    """A task in this agent's hands: runs its tool, keeps its lease, and reports how it ended."""

    def __init__(self, connection: Connection, run_id: str, task: Task, *, planned: bool) -> None:
        self._connection = connection
        self.id = task["attempt_id"]
        self._task = task
        self._planned = planned
        self._context = ToolContext(run_id, task["step_id"], task["attempt_id"], task["idempotency_key"])
        self._interruption: Future[None] = Future()
        self._stopping: Future[None] = Future()
        self._stopped_by: BaseException | None = None

    @property
    def interrupted(self) -> bool:
        return self._context.interrupted.is_set()

    def interrupt(self) -> None:
        self._context.interrupted.set()
        with contextlib.suppress(InvalidStateError):
            self._interruption.set_result(None)

    def stop(self, cause: BaseException | None = None) -> None:
        """The agent is stopping. `perform` raises the `cause` once it has reported the result."""
        self._stopped_by = self._stopped_by or cause
        with contextlib.suppress(InvalidStateError):
            self._stopping.set_result(None)
        # Only now, or a tool that ends at once would report, and ask for another task.
        self.interrupt()

    async def perform(self, functions: Functions) -> Result:
        beats = in_background(self._keep_lease())
        try:
            result = await self._report(await self._run_tool(functions))
        finally:
            beats.cancel()
        if self._stopped_by:
            raise self._stopped_by
        return result

    async def give_back(self) -> None:
        self.stop()
        await self.perform({})

    async def _run_tool(self, functions: Functions) -> Result:
        if self._stopping.done():
            return _not_started()
        began = threading.Event()
        try:
            with holding(current_context, self._context):
                return Result(output=await run_tool(self._bind(functions), self._interruption, began.set, self.stop))
        except BaseException as raised:
            if not isinstance(raised, Exception):
                self.stop(raised)
                if not began.is_set():
                    return _not_started()
            return Result(error=await self._failure_of(raised), raised=raised)

    def _bind(self, functions: Functions) -> Callable[[], Any]:
        name, args = self._task["tool"], self._task["args"]
        if name not in functions:
            message = f'The agent has no function for the tool "{name}". It has: {", ".join(functions) or "none"}.'
            raise ToolError(message, kind="invalid", code="unknown_tool", retryable=False)
        try:
            with contextlib.suppress(ValueError):  # Some built-in functions have no signature.
                inspect.signature(functions[name], follow_wrapped=False).bind(**args)
        except TypeError as error:
            raise ToolError(f'The arguments do not fit "{name}"', kind="invalid", retryable=False) from error
        # A copy, because the tool is free to change its arguments.
        return functools.partial(functions[name], **copy.deepcopy(args))

    async def _failure_of(self, raised: BaseException) -> Failure:
        failure = to_failure(raised, had_effects=bool(self._context._effects))
        if self.interrupted and failure["kind"] == "other" and "retryable" not in failure:
            # A tool that was cut off is in the same doubt as one that lost its connection.
            failure = {**failure, "kind": "connection", "code": "interrupted"}
        # Effects travel only with the result. A backtrack that was decided before it would overlook them.
        if not isinstance(raised, DeadEndError) or not self._planned or self.interrupted or self._context._effects:
            return failure
        step_id = raised.step_id or self._task["step_id"]
        try:
            report = {"step_id": step_id, "reason": _clip(failure["message"])}
            await self._deliver(f"/runs/{self._context.run_id}/dead-end", encode(report))
        except SignalboxError as error:
            return {**failure, "message": f"{failure['message']} (Not taken as a dead end: {error})"}
        # If the dead end is elsewhere, this step is not at fault, and runs again once that is mended.
        return failure if step_id == self._task["step_id"] else {**failure, "retryable": True}

    async def _report(self, result: Result) -> Result:
        body: JsonObject = {"ok": True, "output": result.output}
        if result.error:
            result.error["message"] = _clip(result.error["message"])
            body = {"ok": False, "error": result.error}
        body["effects"] = [_clip(effect) for effect in self._context._effects]
        if self._planned and not self._stopping.done():
            body["next"] = {"max": 1}
        try:
            content = encode(body)
        except Exception as error:
            if result.error:
                raise
            return await self._report(_output_refused(f"cannot be written as JSON: {describe(error)}"))
        try:
            result.receipt = await self._deliver(f"/attempts/{self.id}/result", content)
        except SignalboxError as error:
            if error.status in (413, 422) and not result.error:
                return await self._report(_output_refused(f"({len(content):,} bytes as sent) was refused: {error}"))
            if error.status != 409:
                raise
        return result

    async def _deliver(self, path: str, content: bytes) -> JsonObject | None:
        """Outlasts any outage, unless the agent is stopping. Then it is given up after a few seconds."""
        answer = self._connection.start("POST", path, content)
        try:
            await first_of([answer, self._stopping])
        except BaseException as cause:
            self.stop(cause)
        try:
            if not answer.done():
                await first_of([answer], _LAST_REPORT_S)
        finally:
            answer.cancel()
        return None if answer.cancelled() else answer.result()

    async def _keep_lease(self) -> None:
        path, period_s = f"/attempts/{self.id}/heartbeat", self._task["lease_s"] / 3

        def heed(beat: Future[Any]) -> None:
            # A lost beat is no reason to stop the tool. Whatever is wrong shows when the result is reported.
            if not beat.exception() and beat.result()["interrupt"]:
                self.interrupt()

        while True:
            await asyncio.sleep(period_s)
            self._connection.start("POST", path, within_s=self._task["lease_s"]).add_done_callback(heed)


def _not_started() -> Result:
    message = "The agent was stopped before the tool began."
    return Result(error={"message": message, "kind": "other", "code": "not_started", "retryable": True})


def _output_refused(why: str) -> Result:
    message = f"The tool ran, but its output {why}"
    return Result(error={"message": message, "kind": "other", "code": "output_refused", "retryable": False})


def _clip(text: str) -> str:
    """Keeps a failure's report small enough to be accepted."""
    excess = len(text) - _MAX_TEXT_LENGTH
    return text if excess <= 0 else f"{text[:_MAX_TEXT_LENGTH]}… ({excess} more characters)"
