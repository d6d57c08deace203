"""What a tool's exception means for the retry budget."""

import email.utils
import math
import re
import socket
import time
import urllib.error
from typing import Any

from ._errors import ToolError
from ._types import Failure, FailureKind

_MAX_CAUSES = 10
# By name, so that httpx, requests, urllib3, aiohttp and the SDKs built on them are understood without importing them.
_NEVER_CONNECTED = re.compile(r"ConnectError|ConnectTimeout(Error)?|NewConnectionError|ClientConnectorError")
_TIMED_OUT = re.compile(r"Timeout")
_DISCONNECTED = re.compile(r"Connection|Disconnected|NetworkError|RemoteProtocolError|IncompleteRead")


def to_failure(raised: BaseException, had_effects: bool) -> Failure:
    chain = _causes(raised)
    failure = _diagnose(chain, describe(raised), had_effects)
    stated = next((error for error in chain if isinstance(error, ToolError)), None)
    if stated is None:
        return failure
    if stated.kind is not None:
        failure["kind"] = stated.kind
        failure.pop("retryable", None)
    if stated.code is not None:
        failure["code"] = stated.code
    if stated.retryable is not None:
        failure["retryable"] = stated.retryable
    if stated.retry_after_s is not None:
        failure["retry_after_s"] = stated.retry_after_s
    return failure


def describe(raised: BaseException) -> str:
    """An exception's message, followed by those of its causes."""
    text = ""
    for error in _causes(raised):
        # The message of a KeyError is only the key.
        message = repr(error) if isinstance(error, KeyError) else str(error)
        if message not in text:
            text = f"{text}: {message}" if text else message
    return text or type(raised).__name__


def retry_after_seconds(header: str | None) -> float | None:
    """RFC 9110, 10.2.3: `Retry-After` is a number of seconds or a date."""
    if not header:
        return None
    try:
        is_number = re.fullmatch(r"[\d.]+", header)
        seconds = float(header) if is_number else email.utils.parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return None
    return max(0.0, seconds) if math.isfinite(seconds) else None


def _causes(raised: BaseException) -> list[BaseException]:
    chain = [raised]
    while len(chain) < _MAX_CAUSES and (cause := _cause_of(chain[-1])) is not None:
        chain.append(cause)
    return chain


def _cause_of(error: BaseException) -> BaseException | None:
    # Of several failures at once, the one that may have reached its service counts.
    members: Any = getattr(error, "exceptions", None)
    if isinstance(members, tuple) and members and isinstance(members[0], BaseException):
        return next((member for member in members if not _never_connected(member)), members[0])
    # An exception that was merely being handled is no cause: a fallback may have done its work before it failed.
    wrapped = (*error.args, getattr(error, "reason", None))
    return error.__cause__ or next((value for value in wrapped if isinstance(value, BaseException)), None)


def _diagnose(chain: list[BaseException], message: str, had_effects: bool) -> Failure:
    for error in chain:
        if answered := _from_http_answer(error, message):
            return answered
    if any(map(_never_connected, chain)):
        # Not `connection`, which says that the request may have arrived. Earlier effects leave the outcome open.
        failure: Failure = {"message": message, "kind": "server"}
        return failure if had_effects else {**failure, "retryable": True}
    names = " ".join(name for error in chain for name in _class_names(error))
    if _TIMED_OUT.search(names):
        return {"message": message, "kind": "timeout"}
    return {"message": message, "kind": "connection" if _DISCONNECTED.search(names) else "other"}


def _never_connected(error: BaseException) -> bool:
    refused = isinstance(error, ConnectionRefusedError | socket.gaierror)
    return refused or any(map(_NEVER_CONNECTED.fullmatch, _class_names(error)))


def _class_names(error: BaseException) -> list[str]:
    return [kind.__name__ for kind in type(error).__mro__]


def _from_http_answer(error: BaseException, message: str) -> Failure | None:
    """HTTP clients keep the status and the headers on the error, or on its `response`."""
    for answer in (getattr(error, "response", None), error):
        names = ("code",) if isinstance(answer, urllib.error.HTTPError) else ("status_code", "status")
        for status in (getattr(answer, name, None) for name in names):
            if isinstance(status, int) and 400 <= status <= 599:
                failure: Failure = {"message": message, "kind": _kind_of_status(status), "code": status}
                headers = getattr(answer, "headers", None)
                delay = retry_after_seconds(headers.get("retry-after")) if headers else None
                return failure if delay is None else {**failure, "retry_after_s": delay}
    return None


def _kind_of_status(status: int) -> FailureKind:
    if status in (401, 403):
        return "auth"
    if status in (408, 504):
        return "timeout"
    if status == 429:
        return "rate_limit"
    return "server" if status >= 500 else "invalid"
