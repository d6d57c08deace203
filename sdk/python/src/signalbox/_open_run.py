from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Mapping
from contextvars import ContextVar, Token
from typing import TYPE_CHECKING, Any

from ._attempt import Attempt
from ._connection import LONG_POLL_S, Connection
from ._errors import SignalboxError
from ._json import digest, plain, same
from ._outcomes import CallOutcome, DeadEndOutcome, Edit, Wait, guidance_in_words
from ._run import AsyncRun, Run, resolved_escalation
from ._types import Backtrack, CallOptions, Functions, JsonObject, RunState, Task
from ._waiting import block, blocking, call_back, first_of

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

current_run: ContextVar[AsyncOpenRun | None] = ContextVar("signalbox_run", default=None)


class AsyncOpenRun(AsyncRun):
    """A run with no plan: each call of a tool-calling loop becomes a step.

    In its `async with` block, decorated functions are its calls. It is finished if the block ends without an exception.
    """

    def __init__(self, connection: Connection, created: JsonObject, functions: Functions) -> None:
        super().__init__(connection, created, functions)
        # The step of the latest call with each id. The two differ when an id is used again for another call.
        self._step_ids: dict[str, str] = {}
        self._direct_call_ids: set[str] = set()
        self._dead_ends = 0
        self._entered: list[Token[AsyncOpenRun | None]] = []

    async def __aenter__(self) -> Self:
        self._entered.append(current_run.set(self))
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        current_run.reset(self._entered.pop())
        if kind is None:
            await self._send("POST", "finish", {})

    async def call(
        self,
        call_id: str,
        tool: str,
        args: Mapping[str, Any] | None = None,
        *,
        functions: Functions | None = None,
        on_wait: Callable[[Wait], object] | None = None,
        **options: Unpack[CallOptions],
    ) -> CallOutcome:
        """Makes one tool call under supervision, and waits for any person that it needs.

        What a model could act on (a tool's error, a rejection, bad arguments) is an outcome. `on_wait` may raise, to
        pause the agent: no attempt or lease is held, and making the call again joins the same wait.
        """
        call = {"call_id": call_id, "tool": tool, "args": plain({} if args is None else args), **options}
        answer = await self._submit(call, within_s=self._connection.timeout_s)
        outcome, edited, wait = None, None, None
        while True:
            if answer["action"] == "execute":
                edited = _edit_of(call, answer["task"])
                outcome = await self._perform(answer["task"], {**self._functions, **(functions or {})})
            elif answer["action"] != "wait":
                outcome = await self._settled(answer)
            elif wait != (wait := Wait(self.id, answer["step_id"], answer.get("escalation_id"))):
                await call_back(on_wait, wait)
            if outcome:
                break
            answer = await self._submit({**call, "wait_s": LONG_POLL_S if answer["action"] == "wait" else 0})

        # What a person said about a call comes with each of its outcomes: a framework may drop one when it pauses.
        fresh = self._take_new_guidance(answer["guidance"])
        about_it = [told for told in answer["guidance"] if told["step_id"] == answer["step_id"] and told["step_id"]]
        again = [told for told in about_it if told not in fresh and "warning" not in told]
        return dataclasses.replace(outcome, edited=edited, guidance=again + fresh)

    async def must_wait(
        self, call_id: str, tool: str, args: Mapping[str, Any] | None = None, **options: Unpack[CallOptions]
    ) -> bool:
        """Puts a call before Signalbox without running it, and tells whether `call` would have to wait."""
        call = {"call_id": call_id, "tool": tool, "args": {} if args is None else args, **options, "start": False}
        answer = await self._submit(call, within_s=self._connection.timeout_s)
        return answer["action"] == "wait" and not answer.get("ready")

    async def dead_end(self, call_id: str, reason: str) -> DeadEndOutcome:
        """Says that no action is left after a call, and waits until the model or a person has decided how to go on."""
        report = {"step_id": self._step_ids.get(call_id, call_id), "reason": reason}
        # A restarted agent that gets here again joins its earlier report. One that is stuck twice makes a new one.
        key = digest([self.id, self._dead_ends, report])
        self._dead_ends += 1
        backtrack: Backtrack = await self._send("POST", "dead-end", report, key=key)
        while backtrack["status"] in ("deciding", "escalated"):
            backtrack = await self._connection.request("GET", f"/backtracks/{backtrack['id']}?wait_s={LONG_POLL_S}")
        guidance = self._take_new_guidance((await self._raise_if_aborted())["guidance"])
        paragraphs = [*map(guidance_in_words, guidance), *await self._closing_words(backtrack)]
        return DeadEndOutcome("\n\n".join(paragraphs) or "There is no new guidance.", guidance, backtrack)

    async def finish(self, output: object = None) -> RunState:
        """Ends the run. Finishing a finished run changes nothing, so that a resumed agent can end as it always does."""
        await self._send("POST", "finish", {"output": output})
        return await self.read()

    async def _closing_words(self, backtrack: Backtrack) -> list[str]:
        """What was said in closing a dead end, which does not come as guidance."""
        if backtrack["status"] != "closed" or backtrack["escalation_id"] is None:
            return []
        escalation = await resolved_escalation(self._connection, backtrack["escalation_id"])
        if escalation["expired"]:
            return ["Nobody gave a way on in time."]
        action, note = escalation["resolution"]["action"], escalation["resolution"]["note"]
        declined = ["A person declined to give a way on."] if action == "reject" else []
        return [*declined, *([f"Their note: {note}"] if note else [])]

    async def _submit(self, call: JsonObject, within_s: float = math.inf) -> JsonObject:
        poll = self._connection.start("POST", f"/runs/{self.id}/calls", call, within_s=within_s)
        try:
            await first_of([poll])
        except BaseException:
            if call.get("wait_s") and not poll.done():
                poll.cancel()
            else:
                await self._give_up(poll)
            raise
        try:
            answer: JsonObject = poll.result()
        except SignalboxError as error:
            if error.status not in (413, 422):
                raise
            message = "; ".join(fault["message"] for fault in error.faults) or str(error)
            failure = {"message": message, "kind": "invalid", "code": error.code}
            return {"action": "result", "step_id": None, "error": failure, "guidance": []}
        if answer["step_id"] is not None:
            self._step_ids[call["call_id"]] = answer["step_id"]
        return answer

    async def _settled(self, answer: JsonObject) -> CallOutcome:
        if "error" in answer:
            return CallOutcome("failed", error=answer["error"])
        if answer["action"] == "result":
            return CallOutcome("succeeded", output=answer.get("output"), warning=answer.get("warning"))
        if answer["cause"] == "run_ended":
            await self._raise_if_aborted()
        return CallOutcome("expired" if answer["cause"] == "expired" else "rejected", reason=answer["reason"])

    async def _perform(self, task: Task, functions: Functions) -> CallOutcome | None:
        """None when the attempt did not settle the call: its output is being checked, or a person has a say."""
        attempt = Attempt(self._connection, self.id, task, planned=False)
        result = await attempt.perform(functions)
        receipt = result.receipt
        if not receipt or receipt["escalation_id"] is not None:
            return None
        if not result.error and receipt["step_status"] == "succeeded":
            # Through JSON, so that the caller sees the same value now as when the call is repeated after a restart.
            output = plain(result.output)
            return CallOutcome("succeeded", output, warning=receipt.get("warning"), _returned=(result.output,))
        if result.error and receipt["step_status"] == "failed" and not attempt.interrupted:
            return CallOutcome("failed", error=result.error, _raised=result.raised)
        return None


def _edit_of(call: JsonObject, ran: Task) -> Edit | None:
    return None if ran["tool"] == call["tool"] and same(ran["args"], call["args"]) else Edit(ran["tool"], ran["args"])


class OpenRun(Run):
    """The blocking form of `AsyncOpenRun`. A tool runs in the thread that made its call."""

    _twin: AsyncOpenRun

    def __enter__(self) -> Self:
        block(self._twin.__aenter__())
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        block(self._twin.__aexit__(kind))

    call = blocking(AsyncOpenRun.call)
    must_wait = blocking(AsyncOpenRun.must_wait)
    dead_end = blocking(AsyncOpenRun.dead_end)
    finish = blocking(AsyncOpenRun.finish)
