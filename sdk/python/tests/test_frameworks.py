"""What both wrappers promise."""

import pytest
from support.agents import LangGraphAgent, OpenAIAgent

from signalbox import RunAbortedError, Signalbox, SignalboxError


@pytest.fixture(params=[LangGraphAgent, OpenAIAgent])
def agent(request, server, model, tmp_path, external_id):
    return request.param(model, tmp_path, external_id)


def refund(call_id, amount):
    return call_id, "refund", {"amount": amount}


def error_of(function):
    """The Agents SDK wraps whatever a tool raises."""
    with pytest.raises(Exception) as raised:  # noqa: PT011
        function()
    return raised.value if isinstance(raised.value, SignalboxError) else raised.value.__cause__


def test_calls_become_steps_and_a_replay_runs_nothing(server, model, agent):
    model.scripts["main"] = [[("a", "look_up", {"order": 3544790567247868102})], [("b", "email", {"to": "ada"})]]
    agent.start()
    first = model.results()
    assert "3544790567247868102" in first[0]
    assert first[1] == "Sent Your order to ada"
    agent.start()
    assert (model.results(), agent.ran) == (first, [("look_up", 3544790567247868102), ("email", "ada")])

    run = server.latest_run()
    assert (run["goal"], run["external_id"]) == ("Refund order 1042", agent.external_id)
    assert {t["name"]: t["effect"] for t in run["tools"]} == {
        "look_up": "read",
        "email": "write",
        "refund": "financial",
    }
    assert str(server.api("GET", f"/runs/{run['id']}/context")).count("Refund order 1042") == 1


def test_an_edit_runs_and_is_told_and_the_original_needs_its_own_approval(server, model, agent, meanwhile):
    model.scripts["main"] = [[refund("a", 100)], [refund("b", 100)]]
    done = meanwhile(agent.start)
    server.edit(server.item("a"), "refund", {"amount": 40})
    server.resolve(server.item("b"), "reject", note="Forty is all she gets.")
    done()
    edited, rejected = model.results()
    assert edited.startswith('A person changed this call. What ran in its place: refund {"amount":40}\n\nRefunded 40')
    assert rejected == "A person rejected this call. Do not repeat it. Forty is all she gets."
    assert agent.ran == [("refund", 40)]


def test_a_person_can_put_another_tool_in_a_calls_place(server, model, agent, meanwhile):
    model.scripts["main"] = [[refund("a", 100)]]
    done = meanwhile(agent.start)
    server.edit(server.item(), "email", {"to": "billing"})
    done()
    assert 'in its place: email {"to":"billing"}\n\nSent Your order to billing' in model.results()[0]
    assert agent.ran == [("email", "billing")]


def test_parallel_calls_are_answered_one_by_one(server, model, agent):
    model.scripts["main"] = [[refund("a", 1), refund("b", 2), refund("c", 3)]]
    agent.options = {"pause": True}
    assert (agent.start(), len(server.open_items())) == (3, 3)
    server.resolve(server.item("c"), "approve")
    server.resolve(server.item("a"), "reject", note="Not that one.")
    assert (agent.resume(), agent.ran) == (1, [("refund", 3)])
    assert [item["step_id"] for item in server.open_items()] == ["b"]
    server.resolve(server.item("b"), "approve")
    assert (agent.resume(), agent.ran) == (0, [("refund", 3), ("refund", 2)])
    assert any(result.endswith("Do not repeat it. Not that one.") for result in model.results())


def test_sub_agents_of_one_name_are_told_apart_after_a_restart(server, model, agent):
    agent.helpers, agent.options = ["first", "second"], {"pause": True}
    model.scripts["main"] = [[(f"to_{name}", name, {"input": "Pay"}) for name in agent.helpers]]
    model.scripts |= {name: [[("e", "email", {"to": name})], [refund("p", 5)]] for name in agent.helpers}
    assert agent.start() == 2
    [second] = [item for item in server.open_items() if item["step_id"].startswith("to_second/")]
    server.resolve(second, "approve")
    assert agent.resume() == 1
    assert sorted(agent.ran) == [("email", "first"), ("email", "second"), ("refund", 5)]
    assert model.results("second") == ["Sent Your order to second", "Refunded 5"]
    assert server.item()["step_id"].startswith("to_first/")

    server.resolve(server.item(), "reject")
    assert (agent.resume(), len(agent.ran), model.results()) == (0, 3, ["Done.", "Done."])


def test_a_policy_gates_a_call_that_the_agent_does_not(server, model, agent, policy, meanwhile):
    policy(approval_rules=[{"name": "Big orders", "tools": ["look_up"], "condition": "order > 500"}])
    model.scripts["main"] = [[("a", "look_up", {"order": 1})], [("b", "look_up", {"order": 501})]]
    done = meanwhile(agent.start)
    item = server.item("b")
    assert agent.ran == [("look_up", 1)]
    server.resolve(item, "approve")
    done()
    assert len(agent.ran) == 2


def test_a_write_that_timed_out_goes_to_a_person(server, model, agent, meanwhile):
    model.scripts["main"] = [[("a", "email", {"to": "slow"})]]
    done = meanwhile(agent.start)
    assert server.item()["reason"] == "OUTCOME_UNKNOWN"
    server.resolve(server.item(), "provide_output", output="It did arrive")
    done()
    assert model.results()[0].startswith("It did arrive")
    assert agent.ran == [("email", "slow")]


def test_a_mistaken_call_goes_back_to_the_model(model, agent):
    model.scripts["main"] = [[("a", "refund", {"amount": "all"})]]
    agent.start()
    assert "amount" in model.results()[0]
    assert agent.ran == []


@pytest.mark.parametrize("helpers", [[], ["helper"]], ids=["agent", "sub-agent"])
def test_no_tool_runs_while_signalbox_is_out_of_reach(model, agent, proxy, helpers):
    write = [[("a", "email", {"to": "ada"})]]
    model.scripts = {"main": [[("h", "helper", {"input": "Write"})]] if helpers else write, "helper": write}
    proxy.fate = lambda route: "drop" if route == "calls" else None
    agent.helpers, agent.options = helpers, {"signalbox": Signalbox(proxy.url, timeout_s=1)}
    error = error_of(agent.start)
    assert str(error).startswith(f"Cannot reach Signalbox at {proxy.url}: ")
    assert agent.ran == []


def test_an_abort_stops_the_agent(server, model, agent, meanwhile):
    model.scripts["main"] = [[refund("a", 1)]]
    done = meanwhile(agent.start)
    server.resolve(server.item(), "abort")
    assert isinstance(error_of(done), RunAbortedError)
