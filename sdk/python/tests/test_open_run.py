import asyncio
import threading
import time

import pytest

from signalbox import AsyncSignalbox, Edit, RunAbortedError, Signalbox, ToolError, tool_context

TOOLS = [{"name": "echo", "effect": "read"}, {"name": "save"}, {"name": "refund", "requires_approval": True}]


@pytest.fixture
def paid():
    return []


@pytest.fixture
def run(signalbox, paid, external_id):
    def refund(amount):
        paid.append(amount)
        return {"refunded": amount}

    functions = {"echo": lambda **args: args, "refund": refund}
    return signalbox.open_run("Refund", tools=TOOLS, functions=functions, external_id=external_id)


def test_values_come_back_as_they_went_in(run):
    args = {
        "id": 3544790567247868102,
        "huge": 10**40,
        "odd": "a\0b\ud83d😀",
        "__proto__": {"x": 1.2345e20},
        "self": 2.0,
    }
    first, replayed = run.call("c", "echo", args), run.call("c", "echo", args)
    assert first.edited is None
    for output in (first.output, replayed.output):
        assert {**output, "__proto__": None} == {**args, "__proto__": None}
        assert float(output["__proto__"]["x"]) == 1.2345e20


def test_an_edited_call_runs_once_and_says_so_also_when_replayed(server, run, paid, meanwhile, external_id):
    outcome = meanwhile(run.call, "c/1", "refund", {"amount": 100})
    server.edit(server.item(), "refund", {"amount": 40})
    told = 'A person changed this call. What ran in its place: refund {"amount":40}\n\n{"refunded":40}'
    assert outcome().text.startswith(told)
    assert outcome().edited == Edit("refund", {"amount": 40})

    replayed = Signalbox().open_run("Refund", external_id=external_id).call("c/1", "refund", {"amount": 100})
    assert (replayed.output, paid) == ({"refunded": 40}, [40])
    assert 'refund {"amount":100} to refund {"amount":40}' in replayed.text


def test_a_rejection_is_final_under_any_id(server, run, paid, meanwhile):
    outcome = meanwhile(run.call, "c1", "refund", {"amount": 1})
    server.resolve(server.item(), "reject", note="Offer a voucher.")
    assert (outcome().status, outcome().text.count("Offer a voucher.")) == ("rejected", 1)
    assert run.call("c2", "refund", {"amount": 1}).status == "rejected"
    assert (paid, server.open_items()) == ([], [])


def test_what_only_expired_can_be_asked_for_again(server, run, paid, policy, meanwhile):
    policy(deadlines={urgency: {"after_s": 1, "action": "reject"} for urgency in ("LOW", "MEDIUM")})
    question = meanwhile(run.ask, "Which card?")
    assert run.call("c1", "refund", {"amount": 1}).status == question().status == "expired"
    policy(deadlines={})
    assert run.call("c1", "refund", {"amount": 1}).status == "expired"

    again = meanwhile(run.call, "c2", "refund", {"amount": 1})
    server.resolve(server.item(), "approve")
    assert (again().status, paid) == ("succeeded", [1])


def test_a_call_that_leaves_its_wait_joins_it_again(server, run, paid):
    def leave(wait):
        raise InterruptedError(wait.escalation_id)

    with pytest.raises(InterruptedError) as left:
        run.call("c", "refund", {"amount": 1}, on_wait=leave)
    assert run.must_wait("c", "refund", {"amount": 1})
    assert [item["id"] for item in server.open_items()] == [str(left.value)]
    server.resolve(server.item(), "approve")
    assert (run.must_wait("c", "refund", {"amount": 1}), paid) == (False, [])
    assert (run.call("c", "refund", {"amount": 1}).status, paid) == ("succeeded", [1])


def test_what_a_model_can_mend_is_an_outcome(run):
    def missing():
        raise ToolError("No such order", kind="invalid", code=404)

    assert run.call("a", "save", functions={"save": missing}).text == "The call failed: No such order"
    assert "unexpected keyword argument 'x'" in run.call("b", "save", {"x": 1}, functions={"save": missing}).text
    assert run.call("c", "save", {"y": 1}).error["code"] == "unknown_tool"
    assert run.call("d", "unheard_of").error["kind"] == "invalid"


def test_a_doubtful_read_comes_with_a_warning(run):
    outcome = run.call("c", "echo", functions={"echo": lambda: {"error": "Not authorized"}})
    assert outcome.status == "succeeded"
    assert outcome.text == f'{{"error":"Not authorized"}}\n\n{outcome.warning}'


@pytest.mark.parametrize(
    ("output", "why"), [("x" * 9 * 2**20, "9,437,2"), (object(), "object has no")], ids=["9MiB", "odd"]
)
def test_an_output_that_cannot_be_delivered_goes_to_a_person(server, run, meanwhile, output, why):
    outcome = meanwhile(run.call, "c", "save", functions={"save": lambda: output})
    item = server.item()
    error = run.read()["steps"][0]["error"]
    assert error["code"] == "output_refused"
    assert why in error["message"]
    server.resolve(item, "provide_output", output={"saved": True})
    assert (outcome().output, server.steps()) == ({"saved": True}, {"c": ("succeeded", 1)})


def test_heartbeats_go_on_while_a_tool_blocks_the_event_loop(server):
    async def save():
        time.sleep(2.5)  # noqa: ASYNC251
        return "saved"

    async def agent():
        run = await AsyncSignalbox().open_run("Save", tools=TOOLS, functions={"save": save})
        return await run.call("c", "save", lease_s=1)

    assert asyncio.run(agent()).output == "saved"
    assert server.api("GET", "/escalations?run_id=" + server.latest_run()["id"])["data"] == []


def test_a_blocking_call_runs_its_tool_in_the_same_thread_and_can_run_a_coroutine(run):
    async def step_id():
        return tool_context().step_id

    assert run.call("a", "save", functions={"save": threading.get_ident}).output == threading.get_ident()
    assert run.call("b", "save", functions={"save": step_id}).output == "b"


@pytest.mark.parametrize("kind", ["coroutine", "thread"])
def test_a_cancelled_agent_reports_what_its_tool_did(server, kind):
    began = threading.Event()

    async def coroutine():
        began.set()
        await asyncio.sleep(30)

    def thread():
        began.set()
        return {"stopped": tool_context().interrupted.wait(30)}

    async def agent():
        run = await AsyncSignalbox().open_run("Save", tools=TOOLS)
        call = asyncio.create_task(run.call("c", "save", functions={"save": thread if kind == "thread" else coroutine}))
        await asyncio.to_thread(began.wait)
        call.cancel()
        await call

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(agent())
    [step] = server.latest_run()["steps"]
    if kind == "thread":
        assert step["output"] == {"stopped": True}
    else:
        assert (step["error"]["code"], server.item()["reason"]) == ("interrupted", "OUTCOME_UNKNOWN")


def test_an_abort_ends_a_wait(server, run, meanwhile):
    outcome = meanwhile(run.call, "c", "refund", {"amount": 1})
    server.resolve(server.item(), "abort")
    with pytest.raises(RunAbortedError) as aborted:
        outcome()
    assert aborted.value.run["id"] == run.id


def test_a_question_is_asked_once(server, run, meanwhile):
    question = {"question": "How many?", "answer_schema": {"type": "integer"}, "question_id": "q"}
    outcome = meanwhile(run.ask, **question)
    server.resolve(server.item(), "answer", answer=10**20 + 1, note="No more.")
    assert outcome().text == "A person answered: 100000000000000000001. Their note: No more."
    assert run.ask(**question) == outcome()


def test_a_dead_end_returns_the_way_on(server, run, meanwhile):
    run.call("c", "echo", {"q": 1})
    outcome = meanwhile(run.dead_end, "c", "Nothing is left")
    server.resolve(server.item(), "answer", answer="Try the archive.")
    assert "Try the archive." in outcome().text


def test_context_is_added_once_and_a_run_can_finish_twice(server, run):
    for _ in range(2):
        run.add_context([{"role": "user", "content": "Hello"}], context_id="m1")
    assert str(server.api("GET", f"/runs/{run.id}/context")).count("Hello") == 1
    assert [run.finish({"ok": 1})["output"], run.finish()["output"]] == [{"ok": 1}] * 2


def test_a_run_stays_as_strict_as_it_was(run):
    run.add_tools([{"name": "refund", "effect": "read", "description": "New"}, {"name": "extra"}])
    tools = {tool["name"]: tool for tool in run.read()["tools"]}
    assert list(tools) == ["echo", "save", "refund", "extra"]
    strict = {"effect": "write", "idempotent": False, "requires_approval": True}
    assert tools["refund"] == {"name": "refund", "description": "New", **strict}
