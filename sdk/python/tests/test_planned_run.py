import asyncio
import threading

import pytest

from signalbox import AsyncSignalbox, DeadEndError, RunAbortedError, Signalbox, SignalboxError, ToolError, tool_context

WAYS = ("api", "scrape")


@pytest.fixture(params=["blocking", "async"])
def execute(request, server):
    def blocking(steps, functions, **options):
        return Signalbox().plan_run("Work", steps=steps, functions=functions).execute(**options)

    async def awaiting(steps, functions, **options):
        return await (await AsyncSignalbox().plan_run("Work", steps=steps, functions=functions)).execute(**options)

    return blocking if request.param == "blocking" else lambda *args, **options: asyncio.run(awaiting(*args, **options))


def test_steps_run_side_by_side_up_to_the_limit(execute):
    together, running, most = threading.Barrier(3, timeout=20), set(), []

    def double(n):
        running.add(n)
        together.wait()
        most.append(len(running))
        running.discard(n)
        return n * 2

    steps = [{"id": f"s{n}", "tool": "double", "args": {"n": n}} for n in range(1, 7)]
    total = {"id": "total", "tool": "add", "args": {"terms": [{"$from": step["id"], "path": ""} for step in steps]}}
    run = execute([*steps, total], {"double": double, "add": lambda terms: sum(terms)}, concurrency=3)
    assert (run["status"], run["outputs"]["total"], max(most)) == ("succeeded", 42, 3)


def test_a_retry_keeps_its_idempotency_key(execute):
    keys = []

    async def charge():
        keys.append(tool_context().idempotency_key)
        if len(keys) < 3:
            raise ToolError("Busy", kind="rate_limit")
        return "charged"

    run = execute([{"id": "pay", "tool": "charge", "backoff_ms": 0}], {"charge": charge})
    assert (run["outputs"], len(keys), len(set(keys))) == ({"pay": "charged"}, 3, 1)


def test_a_released_step_does_not_wait_for_a_running_one(server, execute, meanwhile):
    released, told = threading.Event(), []
    steps = [{"id": "slow", "tool": "wait"}, {"id": "gated", "tool": "release", "requires_approval": True}]
    functions = {"wait": lambda: {"released": released.wait(20)}, "release": lambda: released.set() or "done"}
    run = meanwhile(execute, steps, functions, on_guidance=told.append)
    server.resolve(server.item("gated"), "approve", note="Go ahead.")
    assert run()["outputs"]["slow"] == {"released": True}
    assert [guidance["text"] for guidance in told] == ["Go ahead."]


def test_an_abort_interrupts_plain_functions_and_coroutines(server, execute, meanwhile):
    began = threading.Semaphore(0)

    def plain():
        began.release()
        tool_context().effect("Wrote half")
        tool_context().interrupted.wait(20)
        raise RuntimeError("Stopped")

    async def coroutine():
        began.release()
        await asyncio.sleep(20)

    steps = [{"id": name, "tool": name, "lease_s": 3} for name in ("plain", "coroutine")]
    run = meanwhile(execute, steps, {"plain": plain, "coroutine": coroutine})
    assert [began.acquire(timeout=20) for _ in steps] == [True, True]
    server.abort_all()
    with pytest.raises(RunAbortedError) as aborted:
        run()
    assert [step["error"]["code"] for step in aborted.value.run["steps"]] == ["interrupted"] * 2
    assert server.api("GET", f"/runs/{aborted.value.run['id']}/steps/plain")["history"][0]["effects"] == ["Wrote half"]


def test_a_dead_end_takes_the_other_branch(signalbox):
    def api():
        raise DeadEndError("The API has no such page")

    steps = [{"id": "how", "branches": ["api", "scrape"]}, *({"id": way, "tool": way, "branch": way} for way in WAYS)]
    tools = [{"name": way, "effect": "read"} for way in WAYS]
    run = signalbox.plan_run(
        "Read", steps=steps, tools=tools, functions={"api": api, "scrape": lambda: "Text"}
    ).execute()
    assert run["outputs"]["scrape"] == "Text"
    assert [(found["trigger"], found["reason"]) for found in run["backtracks"]] == [
        ("agent", "The API has no such page")
    ]


def test_an_agent_can_revise_its_plan(signalbox):
    run = signalbox.plan_run("Greet", steps=[{"id": "a", "tool": "old"}], tools=[{"name": "old"}])
    run.set_tools([{"name": "old"}, {"name": "new"}], {"new": lambda: "Hello"})
    change = {"operation": "MODIFY", "target_step_id": "a", "new_step_definition": {"id": "a", "tool": "new"}}
    assert run.revise([change])["status"] == "applied"
    assert run.execute()["outputs"] == {"a": "Hello"}


def test_a_faulty_plan_is_refused_with_its_faults(signalbox):
    with pytest.raises(SignalboxError) as refused:
        signalbox.plan_run("Work", steps=[{"id": "a", "tool": "t", "depends_on": ["nothing"]}])
    assert refused.value.status == 422
    assert "nothing" in refused.value.faults[0]["message"]
