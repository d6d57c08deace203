import asyncio
import socket
import time

import pytest
from support.server import eventually

from signalbox import AsyncSignalbox, Signalbox, SignalboxError


@pytest.mark.parametrize(
    ("url", "key", "setting"),
    [
        ("", "k", "URL"),
        ("localhost:3000", "k", "URL"),
        ("http://a:b@localhost", "k", "URL"),
        ("http://localhost:99999", "k", "URL"),
        ("http://localhost", "two words", "KEY"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, url, key, setting):
    monkeypatch.delenv("SIGNALBOX_URL", raising=False)
    with pytest.raises(SignalboxError, match=f"Set SIGNALBOX_{setting}"):
        Signalbox(url, key)


@pytest.mark.parametrize("listens", [False, True], ids=["refuses", "never answers"])
def test_a_server_that_is_not_there_is_named(listens):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(SignalboxError, match=f"Cannot reach Signalbox at {url}: .") as error:
            Signalbox(url, "key", timeout_s=0.3).open_run("Work")
    assert error.value.code == "unreachable"


def test_a_wrong_key_and_a_wrong_server_are_told_apart(proxy):
    with pytest.raises(SignalboxError) as wrong_key:
        Signalbox(key="wrong").open_run("Work")
    proxy.fate = lambda route: (200, {"content-type": "text/html"}, b"<h1>Sign in</h1>")
    with pytest.raises(SignalboxError) as wrong_server:
        Signalbox(proxy.url).open_run("Work")
    assert (wrong_key.value.status, wrong_server.value.code) == (401, "unexpected_answer")


def test_a_lost_answer_loses_no_task_and_doubles_none(server, proxy):
    fates = {"runs": ["lose answer"], "calls": ["lose answer", (503, {}, b"")], "result": ["drop", "lose answer"]}
    proxy.fate = lambda route: fates[route].pop() if fates.get(route) else None
    run = Signalbox(proxy.url, timeout_s=20).open_run("Work", functions={"save": lambda: "saved"})
    assert (run.call("c", "save").output, server.steps()) == ("saved", {"c": ("succeeded", 1)})
    for route, tries in [("runs", 2), ("calls", 3), ("result", 3)]:
        keys = [key for seen, key, _ in proxy.requests if seen == route]
        assert (len(keys), len(set(keys))) == (tries, 1)


def test_an_error_of_the_server_gets_four_tries(proxy):
    run = Signalbox(proxy.url).open_run("Work")
    proxy.fate = lambda route: (500, {"retry-after": "0.01"}, b"")
    with pytest.raises(SignalboxError, match="answered 500"):
        run.read()
    assert [route for route, _, _ in proxy.requests].count(run.id) == 4


def test_a_rate_limit_is_sat_out_for_as_long_as_it_says(proxy):
    run = Signalbox(proxy.url).open_run("Work")
    fates = [(429, {"retry-after": "1"}, b"")]
    proxy.fate = lambda route: fates.pop() if fates else None
    started = time.monotonic()
    run.read()
    assert time.monotonic() - started >= 1


def test_a_wait_outlasts_an_outage(server, proxy, meanwhile):
    def cut_off(_):
        proxy.fate = lambda route: "drop"

    run = Signalbox(proxy.url).open_run("Work", functions={"save": lambda: "saved"})
    outcome = meanwhile(run.call, "c", "save", requires_approval=True, on_wait=cut_off)
    server.resolve(server.item(), "approve")
    eventually(lambda: [route for route, _, _ in proxy.requests].count("calls") > 2)
    proxy.fate = lambda route: None
    assert outcome().output == "saved"


def test_one_client_serves_several_event_loops(server):
    run = asyncio.run(AsyncSignalbox().open_run("Work", functions={"save": lambda: "saved"}))
    assert asyncio.run(run.call("c", "save")).output == "saved"
