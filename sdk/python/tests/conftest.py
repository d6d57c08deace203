import contextvars
import gc
import os
import threading
import uuid
from concurrent.futures import Future

import pytest
from support.loopback import Proxy, ScriptedModel, serving
from support.server import Server

from signalbox import Signalbox

# Before the frameworks are imported, so that neither sends a trace anywhere.
os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")
os.environ.update(LANGSMITH_TRACING_V2="false", NO_PROXY="127.0.0.1")


def pytest_collection_finish():
    # The frameworks leave a great many objects, which the collector need not visit again and again.
    gc.freeze()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("signalbox")) as server:
        yield server


@pytest.fixture
def server(shared_server, monkeypatch):
    """The queue is empty at the start of each test, and no agent is left waiting at its end."""
    monkeypatch.setenv("SIGNALBOX_URL", shared_server.url)
    monkeypatch.setenv("SIGNALBOX_KEY", shared_server.key)
    yield shared_server
    shared_server.abort_all()


@pytest.fixture
def policy(server):
    yield lambda **rules: server.api("PUT", "/policy", rules)
    server.api("PUT", "/policy", {"approval_rules": [], "deadlines": {}})


@pytest.fixture
def signalbox(server):
    return Signalbox()


@pytest.fixture
def proxy(server):
    proxy = Proxy(server.url)
    with serving(proxy.answer) as proxy.url:
        yield proxy


@pytest.fixture
def model(monkeypatch):
    model = ScriptedModel()
    with serving(model.answer) as model.url:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_BASE", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        yield model


@pytest.fixture
def external_id():
    return str(uuid.uuid4())


@pytest.fixture
def meanwhile():
    """Starts an agent in a thread, and returns a function that waits for its result."""

    def start(function, *args, **kwargs):
        future = Future()

        def work():
            try:
                future.set_result(function(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
        return lambda: future.result(30)

    return start
