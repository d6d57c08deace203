"""What travels to or from the server, as plain dictionaries."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict

JsonObject = dict[str, Any]
Functions = Mapping[str, Callable[..., Any]]
FailureKind = Literal["timeout", "connection", "rate_limit", "server", "auth", "invalid", "other"]


class ToolOptions(TypedDict, total=False):
    """What is declared about a tool. By default it is a `write`, and only a `read` is safe to run twice."""

    description: str
    effect: Literal["read", "write", "financial", "delete"]
    idempotent: bool
    requires_approval: bool
    input_schema: Mapping[str, Any]
    output_schema: Mapping[str, Any]
    success_criteria: str
    compensate_with: str


class Tool(ToolOptions):
    name: str


class ToolSettings(ToolOptions, total=False):
    """What Signalbox should know about a framework's tool, beyond what its own definition says."""

    lease_s: float
    sub_agent: bool
    """The tool only runs another supervised agent. It is no step, and that agent's calls are named under it."""


class CallOptions(TypedDict, total=False):
    title: str
    requires_approval: bool
    lease_s: float
    expect: Mapping[str, Any]
    success_criteria: str


class _StepOptions(CallOptions, total=False):
    tool: str
    args: Mapping[str, Any]
    depends_on: Sequence[str]
    max_attempts: int
    backoff_ms: int
    branches: Sequence[str]
    branch: str


class Step(_StepOptions):
    id: str


class RunSettings(TypedDict, total=False):
    risk_level: Literal["low", "medium", "high"]
    constraints: Sequence[str]
    labels: Mapping[str, str]
    max_backtracks: int
    parent_run_id: str


class RunOptions(RunSettings, total=False):
    external_id: str
    """Your own id for the run. Starting a run with it again resumes that run."""


class _OperationOptions(TypedDict, total=False):
    target_step_id: str
    new_step_definition: Mapping[str, Any]
    reason: str


class Operation(_OperationOptions):
    operation: Literal["INSERT", "MODIFY", "REORDER", "DELETE"]


class Revision(TypedDict):
    id: str
    status: Literal["applied", "proposed"]


class _FailureDetails(TypedDict, total=False):
    code: str | int
    retryable: bool
    retry_after_s: float


class Failure(_FailureDetails):
    message: str
    kind: FailureKind


class Fault(TypedDict):
    """One thing that is wrong with a request."""

    code: str
    path: str
    message: str


class Guidance(TypedDict):
    """Something that a person or a check has told the agent."""

    seq: int
    step_id: str | None
    text: str


class StepState(Step):
    status: Literal[
        "pending",
        "awaiting_approval",
        "running",
        "checking",
        "held",
        "succeeded",
        "failed",
        "skipped",
        "dormant",
        "abandoned",
    ]
    attempts: int
    output: Any
    error: Failure | None
    live_branch: str | None
    tried_branches: list[str]


class Backtrack(TypedDict):
    """A dead end, and the way out of it. The fields of the way out are None until one is found."""

    id: str
    status: Literal["deciding", "applied", "escalated", "closed"]
    step_id: str
    trigger: Literal["failure", "agent"]
    reason: str
    source: Literal["model", "rules", "person"]
    dead_end_branch_id: str | None
    backtrack_target_step_id: str | None
    alternative_branch_id: str | None
    next_action: JsonObject | None
    lessons_from_dead_end: str | None
    require_human_approval: bool
    outcome: Literal["succeeded", "failed"] | None
    escalation_id: str | None


class RunState(TypedDict):
    """`outputs` has the output of each step that succeeded, by id. `output` is what an open run was finished with."""

    id: str
    goal: str
    status: Literal["running", "waiting", "paused", "succeeded", "aborted"]
    constraints: list[str]
    plan_version: int
    tools: list[Tool]
    steps: list[StepState]
    guidance: list[Guidance]
    backtracks: list[Backtrack]
    outputs: JsonObject
    output: Any


class Task(TypedDict):
    attempt_id: str
    step_id: str
    tool: str
    args: JsonObject
    idempotency_key: str
    lease_s: float
