import threading
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ToolContext:
    """What a running tool can know about its attempt."""

    run_id: str
    step_id: str
    attempt_id: str
    idempotency_key: str
    """The same for every retry of one call. Pass it on to services that take one."""
    interrupted: threading.Event = field(default_factory=threading.Event)
    """Set when Signalbox interrupts the attempt, or the agent is stopped. A coroutine is also cancelled."""
    _effects: list[str] = field(default_factory=list, repr=False)

    def effect(self, text: str) -> None:
        """Notes something that the tool has changed, for the person who sees it fail halfway."""
        self._effects.append(text)


current_context: ContextVar[ToolContext | None] = ContextVar("signalbox_tool_context", default=None)


def tool_context() -> ToolContext:
    """The context of the tool that calls this."""
    context = current_context.get()
    if context is None:
        raise RuntimeError("tool_context() is for a tool that is running under Signalbox.")
    return context
