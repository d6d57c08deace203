import asyncio
import math
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any

from ._attempt import Attempt
from ._catalog import ToolLike, split_tools, with_tools
from ._connection import LONG_POLL_S, Connection
from ._errors import RunAbortedError, SignalboxError
from ._json import digest, to_text
from ._outcomes import QuestionOutcome
from ._types import Functions, Guidance, JsonObject, Operation, Revision, RunState, Tool
from ._waiting import blocking, first_of, in_background, result_of

_LAST_ANSWER_S = 1


class AsyncRun:
    """What an agent can do in any run, planned or open."""

    def __init__(self, connection: Connection, created: JsonObject, functions: Functions) -> None:
        self.id: str = created["id"]
        self._connection = connection
        self._functions = dict(functions)
        self._catalog: list[Tool] = created["tools"]
        self._catalog_lock = asyncio.Lock()
        self._lock = threading.Lock()
        self._last_guidance = -1

    async def read(self) -> RunState:
        """The run as it stands."""
        run: RunState = await self._connection.request("GET", f"/runs/{self.id}")
        run["outputs"] = {step["id"]: step["output"] for step in run["steps"] if step["status"] == "succeeded"}
        return run

    async def ask(
        self, question: str, *, answer_schema: Mapping[str, Any] | None = None, question_id: str | None = None
    ) -> QuestionOutcome:
        """Asks a person, and waits. With a `question_id`, a restarted agent waits for the answer that it asked for."""
        body = {"question": question, "answer_schema": answer_schema}
        key = None if question_id is None else digest([self.id, question_id, body])
        asked = await self._send("POST", "questions", body, key=key)
        escalation = await resolved_escalation(self._connection, asked["id"])
        action, note = escalation["resolution"]["action"], escalation["resolution"]["note"]
        remark = f" Their note: {note}" if note else ""
        if action == "answer":
            answer = escalation["answer"]
            return QuestionOutcome("answered", f"A person answered: {to_text(answer)}.{remark}", answer, note)
        await self._raise_if_aborted()
        if escalation["expired"]:
            return QuestionOutcome("expired", "Nobody answered in time. You may ask again.")
        why = "A person declined to answer." if action == "reject" else "The question was closed without an answer."
        return QuestionOutcome("rejected", why + remark, note=note)

    async def add_context(self, messages: Sequence[object], *, context_id: str | None = None) -> None:
        """Adds to the conversation that people see beside the run. The same id and messages are added once."""
        key = None if context_id is None else digest([self.id, context_id, messages])
        await self._send("POST", "context", {"messages": messages}, key=key)

    async def revise(self, operations: Sequence[Operation]) -> Revision:
        """Changes steps that have not run. It is `proposed`, not `applied`, when it needs a person's approval."""
        revision: Revision = await self._send("POST", "revisions", {"operations": operations})
        return revision

    async def set_tools(self, tools: Iterable[ToolLike], functions: Functions | None = None) -> None:
        """Replaces the catalog, and adds the functions of any new tools."""
        declarations, decorated = split_tools(tools)
        self._functions |= {**decorated, **(functions or {})}
        await self._send("PUT", "tools", {"tools": declarations})
        self._catalog = (await self.read())["tools"]

    async def add_tools(self, tools: Iterable[ToolLike], functions: Functions | None = None) -> None:
        """Adds to the catalog, or updates it. What the run already holds more strictly stays so."""
        declarations, decorated = split_tools(tools)
        self._functions |= {**decorated, **(functions or {})}
        timeout_s = self._connection.timeout_s

        async def update() -> None:
            async with self._catalog_lock:
                # Another process on this run may have added tools of its own.
                present = (await self._connection.request("GET", f"/runs/{self.id}", within_s=timeout_s))["tools"]
                if (catalog := with_tools(present, declarations)) != present:
                    await self._send("PUT", "tools", {"tools": catalog}, within_s=timeout_s)
                self._catalog = catalog

        if with_tools(self._catalog, declarations) != self._catalog:
            await result_of(in_background(update()))

    async def _send(
        self, method: str, resource: str, body: object, *, key: str | None = None, within_s: float = math.inf
    ) -> Any:
        try:
            path = f"/runs/{self.id}/{resource}"
            return await self._connection.request(method, path, body, key=key, within_s=within_s)
        except SignalboxError as error:
            if error.status == 409:
                await self._raise_if_aborted()
            raise

    async def _give_up(self, poll: Future[Any]) -> None:
        """A request for work may already hold tasks. It gets a moment to bring them, so that they can be given back."""
        try:
            await first_of([poll], _LAST_ANSWER_S)
        finally:
            poll.cancel()
        if not poll.cancelled() and not poll.exception():
            await self._give_back(poll.result())

    async def _give_back(self, answer: JsonObject) -> None:
        for task in [answer["task"]] if "task" in answer else answer.get("tasks", []):
            await Attempt(self._connection, self.id, task, planned=False).give_back()

    def _take_new_guidance(self, told: Sequence[Guidance]) -> list[Guidance]:
        """Every answer holds all guidance so far. This returns the part that has not been returned before."""
        with self._lock:
            fresh = [guidance for guidance in told if guidance["seq"] > self._last_guidance]
            self._last_guidance = fresh[-1]["seq"] if fresh else self._last_guidance
        # A warning belongs to the outcome of its own call, which may not be the next one to end.
        return [guidance for guidance in fresh if "warning" not in guidance]

    async def _raise_if_aborted(self) -> RunState:
        run = await self.read()
        if run["status"] == "aborted":
            raise RunAbortedError(run)
        return run


class Run:
    """The blocking form of `AsyncRun`."""

    def __init__(self, twin: AsyncRun) -> None:
        self.id = twin.id
        self._twin = twin

    read = blocking(AsyncRun.read)
    ask = blocking(AsyncRun.ask)
    add_context = blocking(AsyncRun.add_context)
    revise = blocking(AsyncRun.revise)
    set_tools = blocking(AsyncRun.set_tools)
    add_tools = blocking(AsyncRun.add_tools)


async def resolved_escalation(connection: Connection, escalation_id: str) -> JsonObject:
    path = f"/escalations/{escalation_id}?wait_s={LONG_POLL_S}"
    while True:
        escalation: JsonObject = await connection.request("GET", path)
        if escalation["resolution"]:
            return escalation
