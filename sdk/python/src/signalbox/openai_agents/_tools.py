import copy
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from agents import FunctionTool, RunContextWrapper, ToolTimeoutError
from agents._tool_identity import has_mcp_approval_policy
from agents.tool import (
    _DEFAULT_FAILURE_HANDLED_ATTR,
    invoke_function_tool,
    maybe_invoke_function_tool_failure_error_function,
    set_function_tool_failure_error_function,
)
from agents.tool_context import ToolContext
from agents.util._approvals import evaluate_function_tool_approval

from .._errors import SignalboxError, ToolError
from .._json import same, to_text
from .._outcomes import CallOutcome, framed, remarks
from .._session import FrameworkCall, Session, declaration, enclosing, framework_call
from .._supervisor import BaseSupervisor
from .._types import JsonObject, ToolSettings
from .._waiting import outside
from ._items import lenient, messages_of, to_record, with_remarks


@dataclass(frozen=True)
class Conversation:
    supervisor: BaseSupervisor
    external_id: str
    settings: Mapping[str, ToolSettings]


class _HandledError(Exception):
    """Carries an exception past the point where the SDK would turn it into an ordinary output."""


def _carry(_: RunContextWrapper[Any], error: Exception) -> str:
    raise _HandledError from error


@dataclass
class SupervisedTool:
    conversation: Conversation
    tool: FunctionTool
    peers: Mapping[str, FunctionTool]
    """The agent's tools, any of which a person may put in a call's place."""

    def copy(self) -> FunctionTool:
        supervised = copy.copy(self.tool)
        if self.is_sub_agent:
            supervised.on_invoke_tool = self._run_sub_agent
            return supervised
        supervised.on_invoke_tool = self._invoke
        # The tool's time starts when it runs, and not while a person decides.
        supervised.timeout_seconds = None
        if not self.keeps_own_approval:
            supervised.needs_approval = self.must_pause if self.conversation.supervisor._pauses else False
        return supervised

    @property
    def is_sub_agent(self) -> bool:
        stated = self.conversation.settings.get(self.tool.qualified_name, {})
        return self.tool._is_agent_tool or stated.get("sub_agent", False)

    @property
    def keeps_own_approval(self) -> bool:
        """The SDK binds an MCP server's approvals to the definition of the tool, and takes them only from the app."""
        return has_mcp_approval_policy(self.tool._mcp_tool_binding)

    async def must_pause(self, context: RunContextWrapper[Any], args: JsonObject, call_id: str) -> bool:
        session, call = await self.prepare(context, call_id, args)
        waits = await session.must_wait(call)
        if waits:
            await session.flush()
        return waits

    async def _invoke(self, context: ToolContext[Any], arguments: str) -> Any:
        try:
            args = json.loads(arguments or "{}")
        except ValueError as error:
            return _as_text(context, f"The call failed: its arguments are not JSON: {error}")
        session, call = await self.prepare(context, context.tool_call_id, args)
        returned: list[Any] = []

        def function_for(tool: FunctionTool) -> Callable[..., Any]:
            async def perform(**approved: Any) -> Any:
                text = arguments if same(approved, args) else to_text(approved)
                context.tool_name, context.tool_arguments = tool.name, text
                returned.append(
                    await invoke_function_tool(function_tool=_raising(tool), context=context, arguments=text)
                )
                return to_record(returned[-1])

            return perform

        outcome = await session.call(call, {name: function_for(tool) for name, tool in self.peers.items()})
        if outcome.status != "succeeded":
            return _as_text(context, await self._failure_in_words(context, outcome))
        output = with_remarks(returned[-1] if outcome._returned else outcome.output, outcome)
        return _as_text(context, output) if any(remarks(outcome)) else output

    async def _failure_in_words(self, context: ToolContext[Any], outcome: CallOutcome) -> str:
        """A tool's exception is worded as the tool is set up to word it, or ends the agent's run as it would have."""
        raised = outcome._raised
        error = raised.__cause__ if isinstance(raised, _HandledError) else raised
        if error is None or isinstance(error, ToolError):
            return outcome.text
        tool = self.peers[outcome.edited.tool] if outcome.edited else self.tool
        words = None
        if isinstance(raised, _HandledError):
            words = await maybe_invoke_function_tool_failure_error_function(
                function_tool=tool, context=context, error=error
            )
        elif isinstance(error, ToolTimeoutError) and tool.timeout_behavior == "error_as_result":
            describe = tool.timeout_error_function
            words = await outside(lambda: describe(context, error)) if describe else str(error)
        if words is None:
            raise error
        return framed(outcome, words)

    async def _run_sub_agent(self, context: ToolContext[Any], arguments: str) -> Any:
        session, call = await self.prepare(context, context.tool_call_id, None)
        try:
            with session.inside(call):
                return await _raising(self.tool).on_invoke_tool(context, arguments)
        except _HandledError as handled:
            error = handled.__cause__ or handled
        # An outage or an abort must not be worded as the sub-agent's failure, for the outer model to work around.
        if isinstance(error.__cause__ or error, SignalboxError):
            raise error
        words = await maybe_invoke_function_tool_failure_error_function(
            function_tool=self.tool, context=context, error=error
        )
        if words is None:
            raise error
        return words

    async def prepare(self, context: RunContextWrapper[Any], call_id: str, args: Any) -> tuple[Session, FrameworkCall]:
        settings, messages = self.conversation.settings, messages_of(context.turn_input)
        catalog = [
            declaration(name, tool.description, lenient(tool.params_json_schema), settings)
            for name, tool in self.peers.items()
        ]
        if outer := enclosing.get():
            session = outer.session
        else:
            session = await self.conversation.supervisor._session(self.conversation.external_id, catalog, messages)
        await session.offer(catalog)
        call = framework_call(call_id, self.tool.qualified_name, args, settings, messages)
        if args is not None and not self.keeps_own_approval:
            own = await evaluate_function_tool_approval(self.tool, context, to_text(args), call_id)
            call.options["requires_approval"] = own.outcome != "invoke"
        return session, call


def _raising(tool: FunctionTool) -> FunctionTool:
    raising = set_function_tool_failure_error_function(copy.copy(tool), _carry)
    raising.timeout_behavior = "raise_exception"
    return raising


def _as_text(context: ToolContext[Any], words: Any) -> Any:
    """Lets words through a tool's output schema, as the SDK does with its own messages."""
    setattr(context, _DEFAULT_FAILURE_HANDLED_ATTR, True)
    return words
