"""Puts an agent under the supervision of a Signalbox server."""

from ._client import AsyncSignalbox, Signalbox
from ._context import ToolContext, tool_context
from ._decorator import tool
from ._errors import CallError, DeadEndError, RunAbortedError, SignalboxError, ToolError
from ._open_run import AsyncOpenRun, OpenRun
from ._outcomes import CallOutcome, DeadEndOutcome, Edit, QuestionOutcome, Wait
from ._planned_run import AsyncPlannedRun, PlannedRun
from ._types import (
    Backtrack,
    Failure,
    Fault,
    Guidance,
    Operation,
    RunOptions,
    RunState,
    Step,
    StepState,
    Tool,
    ToolOptions,
    ToolSettings,
)

__all__ = [
    "AsyncOpenRun",
    "AsyncPlannedRun",
    "AsyncSignalbox",
    "Backtrack",
    "CallError",
    "CallOutcome",
    "DeadEndError",
    "DeadEndOutcome",
    "Edit",
    "Failure",
    "Fault",
    "Guidance",
    "OpenRun",
    "Operation",
    "PlannedRun",
    "QuestionOutcome",
    "RunAbortedError",
    "RunOptions",
    "RunState",
    "Signalbox",
    "SignalboxError",
    "Step",
    "StepState",
    "Tool",
    "ToolContext",
    "ToolError",
    "ToolOptions",
    "ToolSettings",
    "Wait",
    "tool",
    "tool_context",
]
