"""What the integrations read from an agent's messages."""

from collections.abc import Sequence
from dataclasses import dataclass

from ._json import digest
from ._outcomes import guidance_in_words
from ._types import Guidance, JsonObject

_MESSAGES_SHARED = 10
_LONGEST_MESSAGE = 10_000
_LONGEST_GOAL = 300


@dataclass(frozen=True)
class Message:
    """A message of any framework. The result of a tool has the role `tool` and names its call."""

    role: str
    text: str
    call_id: str | None = None


def goal_of(messages: Sequence[Message]) -> str | None:
    said = (message.text.strip() for message in messages if message.role == "user")
    return next((_shorten(text, _LONGEST_GOAL) for text in said if text), None)


def numbered_id(call_id: str, messages: Sequence[Message]) -> str:
    """Some model endpoints use a call's id again in a later turn. That is a new call, even with the same arguments."""
    uses = sum(message.call_id == call_id for message in messages)
    # Turns count too, since a history may keep only the latest use of an id.
    turns = sum(message.role == "user" for message in messages)
    return f"{call_id}.{uses + max(turns, 1)}" if uses else call_id


def unheard(guidance: list[Guidance], messages: Sequence[Message]) -> list[Guidance]:
    """Leaves out the guidance that an earlier process has already put before the model."""
    results = [message for message in messages if message.role == "tool"]

    def was_heard(told: Guidance) -> bool:
        # A rejection quotes its note bare, in the result of its own call.
        return any(
            guidance_in_words(told) in result.text
            or (result.call_id == told["step_id"] and told["text"] in result.text)
            for result in results
        )

    return [told for told in guidance if not was_heard(told)]


def to_share(messages: Sequence[Message]) -> dict[str, JsonObject]:
    """The latest things that the user and the model said, by an id that holds across restarts and a trimmed history."""
    said = [message for message in messages if message.role in ("user", "assistant") and message.text]
    pairs = list(zip([None, *said], said, strict=False))[-_MESSAGES_SHARED:]
    return {digest(pair): {"role": pair[1].role, "content": _shorten(pair[1].text, _LONGEST_MESSAGE)} for pair in pairs}


def _shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
