import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest

from .._errors import ToolError
from .._json import with_own_objects
from .._outcomes import Wait, remarks
from .._session import FrameworkCall, Session
from ._graph import pause_for
from ._results import from_record, reply_to, to_record, with_remarks

Handler = Callable[[ToolCallRequest], Any]


class GraphCall:
    """One tool call of a graph, from its request to the result that the graph gets."""

    def __init__(self, request: ToolCallRequest, handler: Handler, call: FrameworkCall, *, may_pause: bool) -> None:
        self._request = request
        self._handler = handler
        self._call = call
        self._path = call.path
        self._may_pause = may_pause
        self._began = False
        self._result: Any = None
        self._bubbling: GraphBubbleUp | None = None

    async def make(self, session: Session, tools: Mapping[str, BaseTool], *, is_async: bool) -> Any:
        # A function for each tool, as a person may put any of them in the call's place.
        functions = {name: self._function_for(tool, is_async) for name, tool in tools.items()}
        outcome = await session.call(self._call, functions, self._on_wait)
        if self._bubbling:
            raise self._bubbling
        asked = self._request.tool_call
        if outcome.status == "succeeded":
            return with_remarks(
                self._result if outcome._returned else from_record(outcome.output, asked), outcome, asked
            )
        if outcome._raised and self._result is not None:
            return with_remarks(self._result, outcome, asked)
        # An exception goes on to the graph, as it does unsupervised, unless a person's words would be lost with it.
        if outcome._raised and not isinstance(outcome._raised, ToolError) and not any(remarks(outcome)):
            raise outcome._raised
        return reply_to(asked, outcome.text, failed=True)

    def _on_wait(self, wait: Wait) -> None:
        # The check of an output takes only a moment.
        if self._may_pause and (wait.escalation_id is not None or not self._began):
            raise pause_for(self._path, self._call.tool, wait.escalation_id)

    def _function_for(self, tool: BaseTool, is_async: bool) -> Callable[..., Any]:
        def blocking(**args: Any) -> Any:
            with self._running(tool, args) as request:
                return self._record(self._handler(request))

        async def awaiting(**args: Any) -> Any:
            with self._running(tool, args) as request:
                return self._record(await self._handler(request))

        return awaiting if is_async else blocking

    @contextlib.contextmanager
    def _running(self, tool: BaseTool, args: dict[str, Any]) -> Iterator[ToolCallRequest]:
        self._began, self._result, self._bubbling = True, None, None
        asked = self._request.tool_call
        approved = with_own_objects(args, asked["args"])
        try:
            yield self._request.override(tool=tool, tool_call={**asked, "name": tool.name, "args": approved})
        except GraphBubbleUp as bubbling:
            # LangGraph runs a tool that interrupts again from its start, so its attempt must allow a repeat.
            self._bubbling = bubbling
            raise ToolError("The tool handed control back to its graph.", code="graph_paused", retryable=True) from None

    def _record(self, result: Any) -> Any:
        self._result = result
        if isinstance(result, ToolMessage) and result.status == "error":
            raise ToolError(result.text)
        return to_record(result, self._request.tool_call)
