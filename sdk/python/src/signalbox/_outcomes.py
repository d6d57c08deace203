"""How calls, questions and dead ends turn out, and the words in which a model is told."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ._json import to_text
from ._types import Backtrack, Failure, Guidance, JsonObject


@dataclass(frozen=True)
class Edit:
    """What ran in place of a call that a person changed."""

    tool: str
    args: JsonObject


@dataclass(frozen=True)
class Wait:
    """A call that cannot go on yet. `escalation_id` is None while it needs no person, as in a paused run."""

    run_id: str
    step_id: str
    escalation_id: str | None


@dataclass(frozen=True)
class CallOutcome:
    status: Literal["succeeded", "failed", "rejected", "expired"]
    output: Any = None
    error: Failure | None = None
    reason: str | None = None
    """Why the call was rejected, or that it expired."""
    warning: str | None = None
    """Why the output may be of no use, if the check found something."""
    edited: Edit | None = None
    guidance: list[Guidance] = field(default_factory=list)
    """What the agent has been told since the last outcome."""
    _returned: tuple[Any] | None = field(default=None, repr=False, compare=False)
    """The tool's own object, if it ran just now and its output stands."""
    _raised: BaseException | None = field(default=None, repr=False, compare=False)

    @property
    def text(self) -> str:
        """The whole outcome, with any edit, warning and guidance, as the tool's result for a model to read."""
        if self.reason is not None:
            return framed(self, self.reason)
        if self.error:
            return framed(self, f"The call failed: {self.error['message']}")
        return framed(self, self.output if isinstance(self.output, str) else to_text(self.output))


@dataclass(frozen=True)
class QuestionOutcome:
    status: Literal["answered", "rejected", "expired"]
    text: str
    answer: Any = None
    note: str | None = None


@dataclass(frozen=True)
class DeadEndOutcome:
    text: str
    """The way on, for a model to read."""
    guidance: list[Guidance]
    backtrack: Backtrack


def remarks(outcome: CallOutcome) -> tuple[list[str], list[str]]:
    """The paragraphs that a model reads before a call's result, and after it."""
    edit = outcome.edited
    before = [f"A person changed this call. What ran in its place: {edit.tool} {to_text(edit.args)}"] if edit else []
    # A rejection's reason already quotes the note that came with it.
    untold = [told for told in outcome.guidance if f" {told['text']}" not in (outcome.reason or "")]
    return before, [*([outcome.warning] if outcome.warning else []), *map(guidance_in_words, untold)]


def framed(outcome: CallOutcome, result: str) -> str:
    before, after = remarks(outcome)
    return "\n\n".join([*before, result, *after])


def guidance_in_words(guidance: Guidance) -> str:
    about = f", about {guidance['step_id']}" if guidance["step_id"] else ""
    return f"Your supervisor says{about}: {guidance['text']}"
