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
TRACED = {"_attempt.py", "_ctrl_c.py", "_open_run.py", "_planned_run.py", "_waiting.py", "contextlib.py"}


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
    """Presses Ctrl-C when this thread first reaches one place: a line, before or after a tool has begun."""

    def __init__(self, place=None):
        self.place = place
        self.reached = set()
        self.tool_began = False
        self.pressed = False
        self.raised = None

    def during(self, work):
        sys.settrace(self._trace)
        try:
            work()
        except KeyboardInterrupt as press:
            self.raised = press
        finally:
            sys.settrace(None)

    def _trace(self, frame, event, _):
        place = (Path(frame.f_code.co_filename).name, frame.f_lineno, self.tool_began)
        if place[0] not in TRACED:
            return None
        if event == "line":
            self.reached.add(place)
            if place == self.place and not self.pressed:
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
    def work():
        keyboard.tool_began = True

    run = signalbox.open_run("Work", tools=[{"name": "work"}], functions={"work": work})
    keyboard.during(lambda: run.call("a", "work"))
    return run


@pytest.mark.parametrize("agent", [planned, unplanned])
# A press at the very start leaves the call's coroutine unstarted.
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_ctrl_c_at_any_line_stops_the_agent_and_leaves_no_step_running(server, signalbox, monkeypatch, agent):
    # A busy machine must not make the agent give up on an answer.
    monkeypatch.setattr("signalbox._run._LAST_ANSWER_S", 20)
    monkeypatch.setattr("signalbox._attempt._LAST_REPORT_S", 20)
    agent(signalbox, untouched := Keyboard())
    assert len(untouched.reached) > 20

    needlessly_escalated = []
    for place in sorted(untouched.reached):
        run = agent(signalbox, keyboard := Keyboard(place)).read()
        assert bool(keyboard.raised) == keyboard.pressed, place
        assert "running" not in [step["status"] for step in run["steps"]], place
        keyboard.raised = None  # Whatever its traceback kept suspended ends now.
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler, place
        if run["status"] == "waiting" and not keyboard.tool_began:
            needlessly_escalated.append(place)
        if run["status"] != "succeeded":
            server.api("POST", f"/runs/{run['id']}/abort", {})
    # At the line that calls the tool, nobody can tell whether it began.
    assert len(needlessly_escalated) <= 1


def test_a_second_press_is_not_held(signalbox):
    presses = []

    def tools():
        for number in (1, 2, 3):
            presses.append(number)
            signal.raise_signal(signal.SIGINT)
            yield {"name": f"tool_{number}"}

    with pytest.raises(KeyboardInterrupt):
        signalbox.open_run("Work", tools=tools())
    assert presses == [1, 2]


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
def test_a_process_that_is_forked_during_a_call_heeds_ctrl_c(signalbox):
    def child():
        with contextlib.suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
            sys.exit(1)

    process = multiprocessing.get_context("fork").Process(target=child)

    def tools():
        process.start()
        yield {"name": "work"}

    signalbox.open_run("Work", tools=tools())
    process.join()
    assert process.exitcode == 0
