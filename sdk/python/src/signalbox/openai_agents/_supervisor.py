import uuid
from collections.abc import Mapping
from contextvars import Token
from typing import Any

from agents import Agent, FunctionTool, RunState
from agents._run_state_agent_identity import _iter_agent_graph

from .._session import check_settings
from .._supervisor import BaseSupervisor
from .._types import ToolSettings
from .._waiting import block
from ._runner import current_conversation, release_decided, supervise_tools_in_blocks
from ._tools import Conversation


class Supervisor(BaseSupervisor):
    """Puts tool calls under Signalbox, with a run for each conversation."""

    def watch(
        self, agent: Agent[Any], settings: Mapping[str, ToolSettings] | None = None, *, external_id: str | None = None
    ) -> "Watch":
        """A `with` or `async with` block in which every agent is supervised: this one, and any that it reaches.

        Without an `external_id`, the block has a run of its own, which ends with it.
        """
        if self._pauses and external_id is None:
            raise TypeError("`pause` needs an `external_id`, by which the run is found again after a restart.")
        agents = list(_iter_agent_graph(agent))
        names = [tool.qualified_name for each in agents for tool in each.tools if isinstance(tool, FunctionTool)]
        check_settings(settings or {}, None if any(each.mcp_servers for each in agents) else names)
        supervise_tools_in_blocks()
        return Watch(Conversation(self, external_id or str(uuid.uuid4()), settings or {}), ends=external_id is None)


class Watch:
    def __init__(self, conversation: Conversation, *, ends: bool) -> None:
        self._conversation = conversation
        self._ends = ends
        self._entered: list[Token[Conversation | None]] = []

    def __enter__(self) -> "Watch":
        return block(self.__aenter__())

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        block(self.__aexit__(kind))

    async def __aenter__(self) -> "Watch":
        self._entered.append(current_conversation.set(self._conversation))
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        current_conversation.reset(self._entered.pop())
        if self._ends and kind is None:
            await self._conversation.supervisor._finish_unnamed(self._conversation.external_id)

    async def resume(self, state: RunState[Any, Any]) -> RunState[Any, Any]:
        """Readies a paused state for `Runner.run`. Calls that were decided go on, and the rest stay paused."""
        await release_decided(self._conversation, state)
        return state
