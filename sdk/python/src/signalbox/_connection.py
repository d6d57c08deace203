import asyncio
import functools
import json
import logging
import math
import os
import random
import re
import time
import uuid
from concurrent.futures import Future
from typing import Any

import httpx

from ._errors import SignalboxError
from ._failure import describe, retry_after_seconds
from ._json import encode
from ._waiting import in_background, result_of

# Under the 30 and 60 seconds after which proxies commonly drop a quiet request.
LONG_POLL_S = 25

_ANSWER_TIMEOUT_S = 60
_LONGEST_BACKOFF_S = 3
_TRIES_AFTER_500 = 4

logger = logging.getLogger("signalbox")


class Connection:
    """Requests to one server. Each is repeated, under one `Idempotency-Key`, until it is answered."""

    def __init__(self, url: str | None, key: str | None, timeout_s: float) -> None:
        self.timeout_s = timeout_s
        self._url = (url or os.environ.get("SIGNALBOX_URL", "")).rstrip("/")
        self._key = (key or os.environ.get("SIGNALBOX_KEY", "")).strip()
        if not _is_address(self._url):
            message = "Set SIGNALBOX_URL, or pass `url`: the server's address, such as http://127.0.0.1:3000."
            raise SignalboxError(message, code="not_configured")
        if not re.fullmatch(r"[!-~]+", self._key):
            message = "Set SIGNALBOX_KEY, or pass `key`: the last line that `signalbox agent add NAME` prints."
            raise SignalboxError(message, code="not_configured")
        if not timeout_s > 0:
            raise ValueError(f"timeout_s must be more than 0, not {timeout_s}.")

    async def request(
        self, method: str, path: str, body: object = None, *, key: str | None = None, within_s: float = math.inf
    ) -> Any:
        return await result_of(self.start(method, path, body, key=key, within_s=within_s))

    def start(
        self, method: str, path: str, body: object = None, *, key: str | None = None, within_s: float = math.inf
    ) -> Future[Any]:
        """`body` is a value, or JSON that is already encoded. After `within_s`, the last setback is raised."""
        content = body if body is None or isinstance(body, bytes) else encode(body)
        headers = {"authorization": f"Bearer {self._key}", "content-type": "application/json"}
        if method == "POST":
            headers["idempotency-key"] = key or str(uuid.uuid4())
        return in_background(self._persist(method, f"{self._url}/api/v1{path}", headers, content, within_s))

    async def _persist(
        self, method: str, url: str, headers: dict[str, str], content: bytes | None, within_s: float
    ) -> Any:
        client = _client_of(asyncio.get_running_loop())
        deadline = time.monotonic() + within_s
        backoff_s, tries = 0.1, 0
        while True:
            tries += 1
            timeout_s = min(deadline - time.monotonic(), _ANSWER_TIMEOUT_S)
            retry_after_s = None
            try:
                response = await client.request(method, url, headers=headers, content=content, timeout=timeout_s)
            except httpx.RequestError as error:
                why = (
                    f"no answer in {timeout_s:.0f} s" if isinstance(error, httpx.TimeoutException) else describe(error)
                )
                setback = SignalboxError(f"Cannot reach Signalbox at {self._url}: {why}", code="unreachable")
            else:
                if response.is_success and "json" in response.headers.get("content-type", ""):
                    return json.loads(response.content)
                setback = _refusal(response)
                if not (setback.status in (429, 502, 503, 504) or (setback.status == 500 and tries < _TRIES_AFTER_500)):
                    raise setback
                retry_after_s = retry_after_seconds(response.headers.get("retry-after"))
            delay_s = retry_after_s or backoff_s * random.uniform(0.5, 1)
            if time.monotonic() + delay_s + backoff_s >= deadline:
                raise setback
            logger.warning("%s. Trying again.", str(setback).rstrip("."))
            await asyncio.sleep(delay_s)
            backoff_s = min(backoff_s * 2, _LONGEST_BACKOFF_S)


@functools.cache
def _client_of(_: asyncio.AbstractEventLoop) -> httpx.AsyncClient:
    # Every waiting call holds a connection, and a heartbeat must never queue behind them.
    return httpx.AsyncClient(limits=httpx.Limits(max_connections=None, max_keepalive_connections=20))


def _is_address(text: str) -> bool:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host) and not url.userinfo and (url.port or 0) < 65536


def _refusal(response: httpx.Response) -> SignalboxError:
    status = response.status_code
    if response.headers.get("content-type", "").startswith("application/problem+json"):
        problem = json.loads(response.content)
        return SignalboxError(problem["detail"], code=problem["code"], status=status, faults=problem["errors"])
    message = f"{response.url} answered {status} {response.reason_phrase}, which is not an answer of Signalbox's API."
    return SignalboxError(message, code="unexpected_answer", status=status)
