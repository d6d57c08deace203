"""Between what a LangGraph tool returns and the output that Signalbox records."""

import dataclasses
from collections.abc import Callable
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage, convert_to_messages
from langgraph.types import Command, Send

from .._json import plain, to_text
from .._outcomes import CallOutcome, framed, remarks

_COMMANDS = "langgraph_commands"


def to_record(result: Any, call: ToolCall) -> Any:
    """What the model reads. A command is kept too, or a replay would lose its change to the graph's state."""
    if isinstance(result, ToolMessage):
        return result.content
    parts = result if isinstance(result, list) else [result]
    commands = [part if isinstance(part, Command) else Command(update={"messages": [part]}) for part in parts]
    replies: list[ToolMessage] = []

    def collect(reply: ToolMessage) -> ToolMessage:
        replies.append(reply)
        return reply

    _map_replies(commands, call, collect)
    content = replies[0].content if replies else ""
    try:
        return {"content": content, _COMMANDS: plain([_command_to_record(command) for command in commands])}
    except (TypeError, ValueError):
        return content


def from_record(output: Any, call: ToolCall) -> Any:
    if isinstance(output, dict) and _COMMANDS in output:
        commands = [_command_from_record(record) for record in output[_COMMANDS]]
        return commands[0] if len(commands) == 1 else commands
    has_blocks = isinstance(output, list) and output and all(isinstance(b, dict) and "type" in b for b in output)
    return reply_to(call, output if isinstance(output, str) or has_blocks else to_text(output))


def reply_to(call: ToolCall, content: Any, *, failed: bool = False) -> ToolMessage:
    return ToolMessage(content, name=call["name"], tool_call_id=call["id"], status="error" if failed else "success")


def with_remarks(result: Any, outcome: CallOutcome, call: ToolCall) -> Any:
    """Tells the model of any edit, warning or guidance, and keeps the result's shape."""
    before, after = ([{"type": "text", "text": text} for text in side] for side in remarks(outcome))

    def annotate(reply: ToolMessage) -> ToolMessage:
        content = (
            framed(outcome, reply.content) if isinstance(reply.content, str) else [*before, *reply.content, *after]
        )
        return reply.model_copy(update={"content": content})

    return _map_replies(result, call, annotate) if before or after else result


def _map_replies(value: Any, call: ToolCall, change: Callable[[ToolMessage], ToolMessage]) -> Any:
    """Changes each message that answers the call, also inside a command's update."""
    if isinstance(value, ToolMessage):
        return change(value) if value.tool_call_id == call["id"] else value
    if isinstance(value, Command):
        return dataclasses.replace(value, update=_map_replies(value.update, call, change))
    if type(value) is list:
        return [_map_replies(item, call, change) for item in value]
    if type(value) is not dict:
        return value
    if value.get("tool_call_id") == call["id"] and "tool" in (value.get("type"), value.get("role")):
        return _map_replies(convert_to_messages([value])[0], call, change)
    return {key: _map_replies(item, call, change) for key, item in value.items()}


def _command_to_record(command: Command[Any]) -> dict[str, Any]:
    targets = command.goto if isinstance(command.goto, list | tuple) else [command.goto]
    goto = [{"node": target.node, "arg": target.arg} if isinstance(target, Send) else target for target in targets]
    return {"graph": command.graph, "update": command.update, "goto": goto}


def _command_from_record(record: dict[str, Any]) -> Command[Any]:
    update = record["update"]
    if isinstance(update, dict) and isinstance(update.get("messages"), list):
        update = {**update, "messages": convert_to_messages(update["messages"])}
    goto = [Send(**target) if isinstance(target, dict) else target for target in record["goto"]]
    return Command(graph=record["graph"], update=update, goto=goto)
