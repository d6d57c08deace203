"""Between the SDK's items, schemas and outputs, and Signalbox's."""

from collections.abc import Iterable
from typing import Any

from agents import ItemHelpers, ToolOutputText

from .._conversation import Message
from .._json import plain
from .._outcomes import CallOutcome, framed, remarks
from .._types import JsonObject


def messages_of(items: Iterable[Any]) -> list[Message]:
    return [
        Message("tool", _text_of(item["output"]), item["call_id"])
        if item.get("type") == "function_call_output"
        else Message(item.get("role", ""), _text_of(item.get("content")))
        for item in items
        if isinstance(item, dict)
    ]


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content or [] if isinstance(part, dict))


def lenient(schema: Any) -> Any:
    """A strict schema calls every field required, though the tool can do without one that has a default."""
    if isinstance(schema, list):
        return [lenient(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    result: JsonObject = {key: lenient(value) for key, value in schema.items()}
    if isinstance(schema.get("required"), list) and isinstance(fields := schema.get("properties"), dict):
        result["required"] = [name for name in schema["required"] if not _is_optional(fields.get(name))]
    return result


def _is_optional(field: Any) -> bool:
    return isinstance(field, dict) and ("default" in field or {"type": "null"} in field.get("anyOf", []))


def to_record(output: Any) -> Any:
    try:
        return plain(output)
    except (TypeError, ValueError):
        # The SDK gives a model the text of any object.
        return str(output)


def with_remarks(output: Any, outcome: CallOutcome) -> Any:
    """Tells the model of any edit, warning or guidance. Images and files stay what they are."""
    before, after = ([ToolOutputText(text=text) for text in side] for side in remarks(outcome))
    if not before and not after:
        return output
    if ItemHelpers._convert_tool_output_as_structured(output) is None:
        return framed(outcome, str(output))
    return [*before, *(output if isinstance(output, list | tuple) else [output]), *after]
