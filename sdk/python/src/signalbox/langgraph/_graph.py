"""What a tool call's request tells about the graph that makes it, and how that graph is paused."""

import contextlib
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.constants import CONFIG_KEY_CHECKPOINTER
from langgraph.errors import GraphInterrupt
from langgraph.types import Interrupt

from .._conversation import Message
from .._json import digest
from .._waiting import first_of

_ROLES = {"human": "user", "ai": "assistant"}

_calls_of_node: dict[tuple[object, str], list[Future[list[Interrupt]]]] = {}
_lock = threading.Lock()


def has_checkpointer(config: RunnableConfig) -> bool:
    return config.get("configurable", {}).get(CONFIG_KEY_CHECKPOINTER) is not None


def thread_of(config: RunnableConfig) -> str | None:
    thread_id = config.get("configurable", {}).get("thread_id")
    return None if thread_id is None else str(thread_id)


def subgraph_of(config: RunnableConfig) -> str:
    """A prefix for the ids of a subgraph's calls. Two subgraphs may share a name, but not a task."""
    outer = _namespace_of(config).split("|")[:-1]
    return f"{'/'.join(part.split(':')[0] for part in outer)}-{digest(outer)[:6]}/" if outer else ""


def _namespace_of(config: RunnableConfig) -> str:
    """`node:task|node:task`, from the outermost graph to this node. It is the same after a resume."""
    return str(config.get("configurable", {}).get("checkpoint_ns", ""))


def own_messages(state: Any) -> list[BaseMessage]:
    messages = state.get("messages") if isinstance(state, dict) else getattr(state, "messages", state)
    return [message for message in messages if isinstance(message, BaseMessage)] if isinstance(messages, list) else []


def messages_of(state: Any) -> list[Message]:
    return [
        Message(_ROLES.get(message.type, message.type), message.text, getattr(message, "tool_call_id", None))
        for message in own_messages(state)
    ]


def pause_for(call_id: str, tool: str, escalation_id: str | None) -> GraphInterrupt:
    """Not `interrupt()`, which gives the calls of one node one id, and takes resume values in turn, those meant for a
    tool's own interrupts included. Here Signalbox holds the decision, and no value is needed."""
    value = {"signalbox": {"call_id": call_id, "tool": tool, "escalation_id": escalation_id}}
    return GraphInterrupt([Interrupt(value, id=digest(value)[:32])])


@contextlib.asynccontextmanager
async def with_siblings(config: RunnableConfig) -> AsyncIterator[None]:
    """A node ends with its first interrupt. This holds that back until the calls beside it have ended or paused too."""
    node = (thread_of(config), _namespace_of(config))
    ended: Future[list[Interrupt]] = Future()
    with _lock:
        calls = _calls_of_node.setdefault(node, [])
        calls.append(ended)
    try:
        yield
    except GraphInterrupt as pause:
        ended.set_result(list(pause.args[0]))
        for call in calls:
            await first_of([call])
        interrupts = {interrupt.id: interrupt for call in calls if call.done() for interrupt in call.result()}
        raise GraphInterrupt(list(interrupts.values())) from None
    finally:
        if not ended.done():
            ended.set_result([])
        with _lock:
            if all(call.done() for call in calls) and _calls_of_node.get(node) is calls:
                del _calls_of_node[node]
