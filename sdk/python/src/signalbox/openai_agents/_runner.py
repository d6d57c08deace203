"""Where supervision meets the SDK's runner: the tools that it is given, and the state that it resumes."""

import functools
from contextvars import ContextVar
from typing import Any

from agents import (
    AgentBase,
    ApplyPatchTool,
    ComputerTool,
    CustomTool,
    FunctionTool,
    ItemHelpers,
    LocalShellTool,
    RunContextWrapper,
    RunState,
    ShellTool,
    Tool,
    UserError,
)
from agents.agent_tool_state import peek_agent_tool_run_result, record_agent_tool_resume_state
from agents.util._approvals import parse_function_tool_arguments

from .._waiting import holding
from ._tools import Conversation, SupervisedTool

current_conversation: ContextVar[Conversation | None] = ContextVar("signalbox_conversation", default=None)


@functools.cache
def supervise_tools_in_blocks() -> None:
    """The runner gets every tool from one method, also those of MCP servers, clones and agents chosen as it runs.

    Copies of the agents would miss those, and a sub-agent's tool, which holds on to the original.
    """
    get_all_tools = AgentBase.get_all_tools

    @functools.wraps(get_all_tools)
    async def get_supervised_tools(self: AgentBase[Any], run_context: RunContextWrapper[Any]) -> list[Tool]:
        tools = await get_all_tools(self, run_context)
        conversation = current_conversation.get()
        if conversation is None:
            return tools
        for tool in filter(_acts_here_unseen, tools):
            raise UserError(f'"{tool.name}" is a {type(tool).__name__}, which Signalbox cannot supervise.')
        peers = _functions_among(tools)
        return [
            SupervisedTool(conversation, tool, peers).copy() if isinstance(tool, FunctionTool) else tool
            for tool in tools
        ]

    AgentBase.get_all_tools = get_supervised_tools  # type: ignore[method-assign]


async def release_decided(conversation: Conversation, state: RunState[Any, Any]) -> bool:
    """Approves, in the SDK's sense, each call that need not wait for Signalbox. Returns whether there was any.

    An interruption does not say which call of a sub-agent it came from, so this goes down through their states.
    """
    agent, context, response = state._current_agent, state._context, state._last_processed_response
    if agent is None or context is None or response is None:
        return False
    context.turn_input = ItemHelpers.input_to_new_input_list(state._original_input)
    with holding(current_conversation, None):
        peers = _functions_among(await agent.get_all_tools(context))
    paused = {item.call_id: item for item in state.get_interruptions() if item.agent is agent}
    released, scope_id = False, state._agent_tool_state_scope_id
    for run in response.functions:
        call = run.tool_call
        tool = SupervisedTool(conversation, peers.get(run.function_tool.qualified_name, run.function_tool), peers)
        nested = peek_agent_tool_run_result(call, scope_id=scope_id)
        if nested and nested.interruptions:
            nested_state = nested.to_state()
            session, enclosing_call = await tool.prepare(context, call.call_id, None)
            with session.inside(enclosing_call):
                if await release_decided(conversation, nested_state):
                    record_agent_tool_resume_state(call, nested_state, scope_id=scope_id)
                    released = True
        elif call.call_id in paused and not tool.is_sub_agent and not tool.keeps_own_approval:
            # Arguments that are not an object never run. They go on, so that the model is told.
            args = parse_function_tool_arguments(call.arguments or "{}")
            if args is None or not await tool.must_pause(context, args, call.call_id):
                state.approve(paused[call.call_id])
                released = True
    return released


def _functions_among(tools: list[Tool]) -> dict[str, FunctionTool]:
    return {tool.qualified_name: tool for tool in tools if isinstance(tool, FunctionTool)}


def _acts_here_unseen(tool: Tool) -> bool:
    """These act on this machine by ways that have no arguments to show or edit. Passing them on would hide that."""
    if isinstance(tool, ShellTool):
        return tool.executor is not None
    return isinstance(tool, ApplyPatchTool | ComputerTool | CustomTool | LocalShellTool)
