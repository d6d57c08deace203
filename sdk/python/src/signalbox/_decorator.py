from __future__ import annotations

import functools
import inspect
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, TypeVar, overload

from ._catalog import Decorated
from ._errors import CallError, SignalboxError
from ._json import digest, with_own_objects
from ._open_run import AsyncOpenRun, current_run
from ._types import JsonObject, Tool, ToolOptions
from ._waiting import block

if TYPE_CHECKING:
    from typing_extensions import Unpack

P = ParamSpec("P")
T = TypeVar("T")

# By name, since annotations may be strings.
_JSON_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}


@overload
def tool(function: Callable[P, T], /) -> Callable[P, T]: ...
@overload
def tool(
    *, name: str | None = None, as_text: Literal[False] = False, **options: Unpack[ToolOptions]
) -> Callable[[Callable[P, T]], Callable[P, T]]: ...
@overload
def tool(
    *, name: str | None = None, as_text: Literal[True], **options: Unpack[ToolOptions]
) -> Callable[[Callable[P, Any]], Callable[P, Any]]: ...
def tool(
    function: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    as_text: bool = False,
    **options: Unpack[ToolOptions],
) -> Any:
    """Makes a function a tool: an entry for a run's `tools`, and a supervised call inside an open run's `with` block.

    With `as_text`, such a call returns its whole outcome in words for a model, in place of an output or an exception.
    """
    # A misspelling would leave the tool without the approval that was meant for it.
    if strays := options.keys() - ToolOptions.__optional_keys__:
        raise TypeError(f"tool() has no option `{min(strays)}`.")

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        signature = inspect.signature(function)
        declaration: Tool = {"name": name or function.__name__, "input_schema": _schema_of(signature), **options}
        if description := inspect.getdoc(function):
            declaration.setdefault("description", description)
        decorated = Decorated(declaration, function)

        async def supervised(*args: Any, **kwargs: Any) -> Any:
            return await _call(decorated, _by_name(signature.bind(*args, **kwargs)), as_text)

        def supervised_blocking(*args: Any, **kwargs: Any) -> Any:
            return block(supervised(*args, **kwargs))

        wrapper = functools.wraps(function)(
            supervised if inspect.iscoroutinefunction(function) else supervised_blocking
        )
        wrapper.__dict__["__signalbox__"] = decorated
        return wrapper

    return decorate(function) if function else decorate


async def _call(decorated: Decorated, given: JsonObject, as_text: bool) -> Any:
    name, run = decorated.declaration["name"], current_run.get()
    if run is None:
        message = f'"{name}" was not run, as nothing supervises it. Call it inside `with signalbox.open_run(...)`.'
        raise SignalboxError(message, code="no_run")

    def perform(**args: Any) -> Any:
        return decorated.function(**with_own_objects(args, given))

    await run.add_tools([decorated.declaration])
    call_id, outcome = _take_call_id(run, name, given), None
    try:
        outcome = await run.call(call_id, name, given, functions={name: perform})
    finally:
        # A retry is the same call, or a restarted agent would run the failed one again after its retry succeeded.
        if outcome is None or outcome.status == "failed":
            run._direct_call_ids.discard(call_id)
    if as_text:
        return outcome.text
    if outcome.status != "succeeded":
        raise outcome._raised or CallError(outcome)
    return outcome._returned[0] if outcome._returned else outcome.output


def _take_call_id(run: AsyncOpenRun, name: str, args: JsonObject) -> str:
    """Counts the calls with these arguments, so that a restarted agent gets the same ids in whatever order it calls."""
    stem = f"{name}-{digest(args)[:8]}"
    with run._lock:
        numbered = (f"{stem}-{number}" for number in itertools.count(1))
        call_id = next(candidate for candidate in numbered if candidate not in run._direct_call_ids)
        run._direct_call_ids.add(call_id)
    return call_id


def _by_name(bound: inspect.BoundArguments) -> JsonObject:
    """With the defaults, so that a person approves every value that the function will get."""
    bound.apply_defaults()
    args: JsonObject = {}
    for name, value in bound.arguments.items():
        args |= value if bound.signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD else {name: value}
    return args


def _schema_of(signature: inspect.Signature) -> JsonObject:
    schema: JsonObject = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
    for name, parameter in signature.parameters.items():
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            raise TypeError(f"A tool's arguments are passed by name, which `{parameter}` cannot be.")
        if parameter.kind is parameter.VAR_KEYWORD:
            del schema["additionalProperties"]
            continue
        kind = _JSON_TYPES.get(getattr(parameter.annotation, "__name__", str(parameter.annotation)))
        schema["properties"][name] = {"type": kind} if kind and parameter.default is not None else {}
        if parameter.default is parameter.empty:
            schema["required"].append(name)
    return schema
