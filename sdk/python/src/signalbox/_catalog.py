"""A run's tools: what is declared about each, and the function behind it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ._json import plain
from ._types import Tool

ToolLike = Tool | Callable[..., Any]

_RISK_OF_EFFECT = {"read": 0, "write": 1, "financial": 2, "delete": 2}


@dataclass(frozen=True)
class Decorated:
    """What `@tool` leaves on a function."""

    declaration: Tool
    function: Callable[..., Any]


def split_tools(tools: Iterable[ToolLike]) -> tuple[list[Tool], dict[str, Callable[..., Any]]]:
    declarations, functions = [], {}
    for tool in tools:
        if not callable(tool):
            declarations.append(tool)
        elif decorated := getattr(tool, "__signalbox__", None):
            declarations.append(decorated.declaration)
            functions[decorated.declaration["name"]] = decorated.function
        else:
            raise TypeError(f"{tool!r} is not a tool. Decorate it with @signalbox.tool, or pass it in `functions`.")
    return declarations, functions


def with_tools(catalog: list[Tool], tools: Iterable[Tool]) -> list[Tool]:
    """The catalog with these tools added or renewed.

    The server refuses to weaken a tool within a run. So that a run outlives a deployment that does, it stays as strict.
    """
    merged = {tool["name"]: tool for tool in catalog}
    for offered in tools:
        effect = offered.get("effect", "write")
        tool: Tool = plain({"effect": effect, "idempotent": effect == "read", **offered})
        if earlier := merged.get(tool["name"]):
            tool["effect"] = max(tool["effect"], earlier["effect"], key=lambda name: _RISK_OF_EFFECT.get(name, 3))
            tool["idempotent"] = tool["idempotent"] and earlier["idempotent"]
            if earlier.get("requires_approval"):
                tool["requires_approval"] = True
        merged[tool["name"]] = tool
    return list(merged.values())
