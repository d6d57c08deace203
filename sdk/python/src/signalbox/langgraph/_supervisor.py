import dataclasses
import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_function
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt.tool_node import ToolCallRequest, ToolNode
from langgraph.runtime import Runtime

from .._session import check_settings, declaration, enclosing, framework_call
from .._supervisor import BaseSupervisor
from .._types import Tool, ToolSettings
from .._waiting import block, outside
from ._call import GraphCall, Handler
from ._graph import has_checkpointer, messages_of, own_messages, subgraph_of, thread_of, with_siblings


class Supervisor(BaseSupervisor):
    """Puts tool calls under Signalbox, with a run for each thread. The run's `external_id` is the `thread_id`."""

    def middleware(self, settings: Mapping[str, ToolSettings] | None = None) -> AgentMiddleware[Any, Any, Any]:
        """For `create_agent`. Put it last, so that what a person approves is what the tool gets."""
        return SignalboxMiddleware(self, settings or {})

    def tool_node(
        self,
        tools: Sequence[BaseTool | Callable[..., Any]],
        settings: Mapping[str, ToolSettings] | None = None,
        **options: Any,
    ) -> ToolNode:
        """A `ToolNode` whose calls are supervised. The `options` are its own."""
        hooks = self.middleware(settings)
        node = ToolNode(tools, wrap_tool_call=hooks.wrap_tool_call, awrap_tool_call=hooks.awrap_tool_call, **options)
        check_settings(settings or {}, list(node.tools_by_name))
        return node


class SignalboxMiddleware(AgentMiddleware[Any, Any, Any]):
    def __init__(self, supervisor: Supervisor, settings: Mapping[str, ToolSettings]) -> None:
        check_settings(settings, None)
        self._supervisor = supervisor
        self._settings = settings
        self._declarations: dict[str, tuple[BaseTool, Tool]] = {}

    def wrap_tool_call(self, request: ToolCallRequest, handler: Handler) -> Any:
        return block(self._supervise(request, handler, is_async=False))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Handler) -> Any:
        return await self._supervise(request, handler, is_async=True)

    def after_agent(self, state: Any, runtime: Runtime[Any]) -> None:
        block(self.aafter_agent(state, runtime))

    async def aafter_agent(self, state: Any, runtime: Runtime[Any]) -> None:
        # A subgraph may share its run with others that are still at work.
        if not (runtime.execution_info and "|" in runtime.execution_info.checkpoint_ns):
            await self._supervisor._finish_unnamed(_invocation_of(state))

    async def _supervise(self, request: ToolCallRequest, handler: Handler, *, is_async: bool) -> Any:
        asked, config = request.tool_call, request.runtime.config
        tools = {tool.name: tool for tool in [*request.runtime.tools, request.tool] if tool is not None}
        check_settings(self._settings, list(tools))
        catalog = [self._declare(tool) for tool in tools.values()]
        messages = messages_of(request.state)
        call = framework_call(asked["id"] or str(uuid.uuid4()), asked["name"], asked["args"], self._settings, messages)
        call = dataclasses.replace(call, id=subgraph_of(config) + call.id)

        async with with_siblings(config):
            if outer := enclosing.get():
                session = outer.session
            elif thread_id := thread_of(config):
                session = await self._supervisor._session(thread_id, catalog, messages)
            else:
                session = await self._supervisor._session(_invocation_of(request.state), catalog, messages, named=False)
            if self._settings.get(call.tool, {}).get("sub_agent"):
                with session.inside(call):
                    return await outside(lambda: handler(request))
            await session.offer(catalog)
            # Without the model's id, a resumed call would be a new one.
            may_pause = self._supervisor._pauses and bool(asked["id"]) and has_checkpointer(config)
            try:
                return await GraphCall(request, handler, call, may_pause=may_pause).make(
                    session, tools, is_async=is_async
                )
            except GraphInterrupt:
                await session.flush()
                raise

    def _declare(self, tool: BaseTool) -> Tool:
        known = self._declarations.get(tool.name)
        if known is None or known[0] is not tool:
            schema = convert_to_openai_function(tool).get("parameters", {})
            known = self._declarations[tool.name] = (
                tool,
                declaration(tool.name, tool.description, schema, self._settings),
            )
        return known[1]


def _invocation_of(state: Any) -> str:
    """With no thread, an invocation is known by the latest thing that the user said."""
    asked = [message for message in own_messages(state) if message.type == "human" and message.id]
    return f"message {asked[-1].id}" if asked else "no message"
