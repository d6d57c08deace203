"""One conversation of a framework's agent, and the run that supervises it."""

import asyncio
import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, cast

from ._conversation import Message, numbered_id, to_share, unheard
from ._errors import SignalboxError
from ._json import digest, same
from ._open_run import AsyncOpenRun
from ._outcomes import CallOutcome, Wait
from ._types import CallOptions, Functions, JsonObject, Tool, ToolSettings
from ._waiting import first_of, holding, in_background

_LONGEST_ID = 200


@dataclass(frozen=True)
class FrameworkCall:
    """One tool call, as a framework makes it."""

    id: str
    tool: str
    args: JsonObject
    options: CallOptions
    messages: Sequence[Message]

    @property
    def path(self) -> str:
        """The id that Signalbox knows it by. A sub-agent's calls are named under the call that runs the sub-agent."""
        outer = enclosing.get()
        path = "/".join([*([outer.path] if outer else []), self.id])
        # Some providers pack a signature of some kilobytes into the id.
        return path if len(path) <= _LONGEST_ID and path.isprintable() else digest(path)[:32]


@dataclass(frozen=True)
class Enclosing:
    session: "Session"
    path: str


enclosing: ContextVar[Enclosing | None] = ContextVar("signalbox_enclosing_call", default=None)


def framework_call(
    call_id: str, tool: str, args: JsonObject, settings: Mapping[str, ToolSettings], messages: Sequence[Message]
) -> FrameworkCall:
    lease_s = settings.get(tool, {}).get("lease_s")
    return FrameworkCall(numbered_id(call_id, messages), tool, args, {"lease_s": lease_s} if lease_s else {}, messages)


def declaration(name: str, description: str, schema: JsonObject, settings: Mapping[str, ToolSettings]) -> Tool:
    stated = {key: value for key, value in settings.get(name, {}).items() if key not in ("lease_s", "sub_agent")}
    return cast(Tool, {"name": name, "description": description, "input_schema": schema, **stated})


def check_settings(settings: Mapping[str, ToolSettings], names: Sequence[str] | None) -> None:
    """A misspelling would leave a tool without the approval that was meant for it. `names` may not be known yet."""
    for name, stated in settings.items():
        if names is not None and name not in names:
            raise ValueError(f'"{name}" has settings, but is not among the tools to supervise: {", ".join(names)}.')
        if strays := stated.keys() - ToolSettings.__optional_keys__:
            known = ", ".join(sorted(ToolSettings.__optional_keys__))
            raise ValueError(f'"{min(strays)}" is not a setting for "{name}". These are: {known}.')


class Session:
    def __init__(self, run: AsyncOpenRun, share_conversation: bool) -> None:
        self.run = run
        self._shares = share_conversation
        self._shared: set[str] = set()
        self._sharing_lock = asyncio.Lock()
        self._sharing: Future[None] | None = None
        self._has_outcome = False
        self._offered: Sequence[Tool] = ()

    async def offer(self, tools: Sequence[Tool]) -> None:
        if tools == self._offered:
            return
        # Two agents may each have a tool of one name. Neither schema then speaks for both.
        schemas = {tool["name"]: tool.get("input_schema", {}) for tool in self.run._catalog}
        differing = [tool for tool in tools if not same(schemas.get(tool["name"], _schema(tool)), _schema(tool))]
        await self.run.add_tools([{**tool, "input_schema": {}} if tool in differing else tool for tool in tools])
        self._offered = tools

    async def call(
        self, call: FrameworkCall, functions: Functions, on_wait: Callable[[Wait], None] | None = None
    ) -> CallOutcome:
        path = call.path
        self._share(call.messages)
        with self.inside(call):
            outcome = await self.run.call(
                path, call.tool, call.args, functions=functions, on_wait=on_wait, **call.options
            )
        if self._has_outcome:
            return outcome
        # A run that was found again delivers its guidance from the start.
        self._has_outcome = True
        return dataclasses.replace(outcome, guidance=unheard(outcome.guidance, call.messages))

    async def must_wait(self, call: FrameworkCall) -> bool:
        self._share(call.messages)
        return await self.run.must_wait(call.path, call.tool, call.args, **call.options)

    @contextlib.contextmanager
    def inside(self, call: FrameworkCall) -> Iterator[None]:
        with holding(enclosing, Enclosing(self, call.path)):
            yield

    async def flush(self) -> None:
        """Waits until people have the conversation, for an agent that is about to pause and perhaps to exit."""
        if self._sharing:
            await first_of([self._sharing])

    def _share(self, messages: Sequence[Message]) -> None:
        """Shows people each message once, without holding up a call. One that is lost goes with the next call."""

        async def send(entries: dict[str, JsonObject]) -> None:
            async with self._sharing_lock:
                with contextlib.suppress(SignalboxError):
                    for entry_id in [entry_id for entry_id in entries if entry_id not in self._shared]:
                        key, timeout_s = digest([self.run.id, entry_id]), self.run._connection.timeout_s
                        body = {"messages": [entries[entry_id]]}
                        await self.run._send("POST", "context", body, key=key, within_s=timeout_s)
                        self._shared.add(entry_id)

        if self._shares and (entries := to_share(messages)).keys() - self._shared:
            self._sharing = in_background(send(entries))


def _schema(tool: Tool) -> Any:
    return tool.get("input_schema", {})
