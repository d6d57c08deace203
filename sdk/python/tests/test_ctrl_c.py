import contextlib
import inspect
import multiprocessing
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from signalbox import tool_context

SOURCE = Path(__file__).parents[1] / "src"
FILES_THAT_HOLD_TASKS = {"_attempt.py", "_open_run.py", "_planned_run.py"}


@pytest.fixture(autouse=True)
def foreground():
    """A process that was started in the background ignores SIGINT, and so would the ones that it starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def agent(external_id):
    from signalbox import Signalbox, tool_context

    def first():
        print("began", flush=True)
        return {"stopped": tool_context().interrupted.wait(20)}

    steps = [{"id": "a", "tool": "first"}, {"id": "b", "tool": "second", "depends_on": ["a"]}]
    functions = {"first": first, "second": lambda: "done"}
    return Signalbox().plan_run("Work", steps=steps, functions=functions, external_id=external_id).execute()


def test_ctrl_c_reports_the_running_tool_and_the_next_process_goes_on(server, external_id):
    program = [sys.executable, "-c", f"{inspect.getsource(agent)}\nagent({external_id!r})"]
    with subprocess.Popen(program, cwd=SOURCE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as first:
        assert first.stdout.readline() == "began\n"
        first.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in first.communicate(timeout=30)[1]
    assert server.steps() == {"a": ("succeeded", 1), "b": ("pending", 0)}
    assert agent(external_id)["outputs"] == {"a": {"stopped": True}, "b": "done"}


class Keyboard:
    """Presses Ctrl-C when this thread first reaches one line of the client."""

    def __init__(self, line=None):
        self.line = line
        self.reached = set()
        self.pressed = False
        self.stopped = False

    def during(self, work):
        sys.settrace(self._trace)
        try:
            work()
        except KeyboardInterrupt:
            self.stopped = True
        finally:
            sys.settrace(None)

    def _trace(self, frame, event, _):
        line = (Path(frame.f_code.co_filename).name, frame.f_lineno)
        if line[0] not in FILES_THAT_HOLD_TASKS:
            return None
        if event == "line":
            self.reached.add(line)
            if line == self.line and not self.pressed:
                self.pressed = True
                signal.raise_signal(signal.SIGINT)
        return self._trace


def planned(signalbox, keyboard):
    def work():
        # Still running when the agent returns, unless the agent stops it.
        return keyboard.pressed and tool_context().interrupted.wait(20)

    steps = [{"id": "a", "tool": "work"}, {"id": "b", "tool": "work", "depends_on": ["a"]}]
    run = signalbox.plan_run("Work", steps=steps, functions={"work": work})
    keyboard.during(lambda: run.execute(concurrency=1))
    return run


def unplanned(signalbox, keyboard):
    run = signalbox.open_run("Work", tools=[{"name": "work"}], functions={"work": lambda: "done"})
    keyboard.during(lambda: run.call("a", "work"))
    return run


@pytest.mark.parametrize("agent", [planned, unplanned])
def test_ctrl_c_at_any_line_stops_the_agent_and_leaves_no_step_running(server, signalbox, monkeypatch, agent):
    # A busy machine must not make the agent give up on an answer.
    monkeypatch.setattr("signalbox._run._LAST_ANSWER_S", 20)
    monkeypatch.setattr("signalbox._attempt._LAST_REPORT_S", 20)
    agent(signalbox, untouched := Keyboard())
    assert len(untouched.reached) > 20

    faults = []
    for line in sorted(untouched.reached):
        run = agent(signalbox, keyboard := Keyboard(line))
        if keyboard.stopped != keyboard.pressed or "running" in [step["status"] for step in run.read()["steps"]]:
            faults.append(line)
        server.abort_all()
    assert faults == []
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_reaches_a_tool_in_the_calling_thread_at_once(server, signalbox):
    went_on = []

    def work():
        signal.raise_signal(signal.SIGINT)
        went_on.append(True)

    run = signalbox.open_run("Work", tools=[{"name": "work"}], functions={"work": work})
    with pytest.raises(KeyboardInterrupt):
        run.call("a", "work")
    assert went_on == []
    assert server.item("a")["run_id"] == run.id


def test_a_handler_that_a_tool_sets_stays(signalbox):
    presses = []

    def work():
        signal.signal(signal.SIGINT, lambda *_: presses.append(True))

    signalbox.open_run("Work", tools=[{"name": "work"}], functions={"work": work}).call("a", "work")
    signal.raise_signal(signal.SIGINT)
    assert presses == [True]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_process_that_a_tool_forks_heeds_ctrl_c(signalbox):
    def child():
        with contextlib.suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
            sys.exit(1)

    def work():
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        return process.exitcode

    run = signalbox.plan_run("Work", steps=[{"id": "a", "tool": "work"}], functions={"work": work}).execute()
    assert run["outputs"] == {"a": 0}
