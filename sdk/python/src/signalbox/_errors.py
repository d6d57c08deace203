from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ._types import FailureKind, Fault, RunState

if TYPE_CHECKING:
    from ._outcomes import CallOutcome


class SignalboxError(Exception):
    """Signalbox refused a request, could not be reached, or ended the run.

    `code` is the API's, or `not_configured`, `unreachable`, `unexpected_answer`, `no_run` or `run_aborted`.
    """

    def __init__(
        self, message: str, *, code: str = "", status: int | None = None, faults: Sequence[Fault] = ()
    ) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
        self.faults = faults


class RunAbortedError(SignalboxError):
    """A person or a deadline aborted the run. `run` holds what was done until then."""

    def __init__(self, run: RunState) -> None:
        super().__init__(f"The run {run['id']} was aborted.", code="run_aborted")
        self.run = run


class CallError(Exception):
    """A decorated function has no output to return: its call was rejected, expired, or failed in an earlier process."""

    def __init__(self, outcome: CallOutcome) -> None:
        super().__init__(outcome.text)
        self.outcome = outcome


class ToolError(Exception):
    """Raised by a tool that knows what kind of failure it met. What is left out is worked out from its cause.

    `retryable` says that the call took no effect: if true it may be tried again, and if false it must not be.
    """

    def __init__(
        self,
        message: str,
        *,
        kind: FailureKind | None = None,
        code: str | int | None = None,
        retryable: bool | None = None,
        retry_after_s: float | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.code = code
        self.retryable = retryable
        self.retry_after_s = retry_after_s


class DeadEndError(ToolError):
    """Raised by a tool that has no action left: at its own step, or at the earlier step that led it here."""

    def __init__(self, reason: str, *, step_id: str | None = None) -> None:
        super().__init__(reason, kind="invalid", code="dead_end", retryable=False)
        self.step_id = step_id
