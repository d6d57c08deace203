import dataclasses
import datetime
import decimal
import enum
import hashlib
import json
import pathlib
import uuid
from collections.abc import Mapping, Set
from typing import Any


def to_text(value: object) -> str:
    """Raises TypeError or ValueError for what JSON cannot hold. NaN and the infinities are written as null."""
    try:
        return json.dumps(value, default=_stand_in, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except ValueError:
        return to_text(json.loads(json.dumps(value, default=_stand_in), parse_constant=lambda _: None))


def encode(value: object) -> bytes:
    # UTF-8 has no form for half a surrogate pair. Python's escape for it is also JSON's.
    return to_text(value).encode("utf-8", "backslashreplace")


def plain(value: object) -> Any:
    """The value as the server would return it."""
    return json.loads(encode(value))


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()


def same(left: object, right: object) -> bool:
    """Equality of plain values. Unlike `==`, it tells true from 1, and lets the server write a float as an integer."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(item, right[key]) for key, item in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    if {type(left), type(right)} == {int, float}:
        return decimal.Decimal(repr(left)) == decimal.Decimal(repr(right))
    return type(left) is type(right) and left == right


def with_own_objects(approved: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """An argument that nobody changed reaches its tool as the caller's object, such as a Path, and not as its JSON."""
    return {
        key: given[key] if key in given and same(plain(given[key]), value) else value for key, value in approved.items()
    }


def _stand_in(value: Any) -> object:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, decimal.Decimal | uuid.UUID | pathlib.PurePath):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        # A set's order differs from one process to the next, and a call must look the same after a restart.
        return sorted(value, key=to_text)
    raise TypeError(f"a value of type {type(value).__name__} has no JSON form")
