import socket
import urllib.request

import httpx
import pytest
import requests
from support.loopback import NO_TLS, serving

from signalbox import ToolError
from signalbox._failure import to_failure

CLIENTS = {
    "httpx": lambda url, timeout=20: httpx.get(url, timeout=timeout, verify=NO_TLS).raise_for_status(),
    "requests": lambda url, timeout=20: requests.get(url, timeout=timeout).raise_for_status(),
    "urllib": lambda url, timeout=20: urllib.request.urlopen(url, timeout=timeout),
}


def failure_of(function, *args, had_effects=False):
    try:
        function(*args)
    except Exception as error:
        return {key: value for key, value in to_failure(error, had_effects).items() if key != "message"}
    pytest.fail("It did not fail.")


@pytest.mark.parametrize("get", CLIENTS.values(), ids=CLIENTS)
def test_an_http_answer_is_understood(get):
    kinds = {401: "auth", 404: "invalid", 408: "timeout", 429: "rate_limit", 503: "server"}
    with serving(lambda request, _: (int(request.path[1:]), {"Retry-After": "7"}, b"")) as url:
        for status, kind in kinds.items():
            assert failure_of(get, f"{url}/{status}") == {"kind": kind, "code": status, "retry_after_s": 7}


@pytest.mark.parametrize("get", CLIENTS.values(), ids=CLIENTS)
def test_only_a_request_that_never_left_is_safe_to_repeat(get):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert failure_of(get, url) == {"kind": "server", "retryable": True}
        assert failure_of(get, url, had_effects=True) == {"kind": "server"}
        silent.listen()
        assert failure_of(get, url, 0.05) == {"kind": "timeout"}
    with serving(lambda *_: None) as url:
        assert failure_of(get, url) == {"kind": "connection"}


def test_an_exception_that_was_merely_being_handled_is_no_cause():
    def fall_back():
        try:
            raise ConnectionRefusedError
        except ConnectionRefusedError:
            int("The fallback paid, and then failed")

    assert failure_of(fall_back) == {"kind": "other"}


def test_a_tool_that_knows_better_has_the_last_word():
    error = ToolError("Nothing was charged", code="down", retryable=False)
    error.__cause__ = TimeoutError("after 3 s")
    stated = {"message": "Nothing was charged: after 3 s", "code": "down", "retryable": False}
    assert to_failure(error, False) == {**stated, "kind": "timeout"}
