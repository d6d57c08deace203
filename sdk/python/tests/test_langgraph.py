import asyncio
import operator
import time
from typing import Annotated

import pytest
from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langchain_core.messages import HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition
from langgraph.types import Command, interrupt
from support.agents import SETTINGS, Shop, chat_model

from signalbox.langgraph import Supervisor

REQUEST = {"messages": [("user", "Refund order 1042")]}


class State(MessagesState):
    notes: Annotated[list[str], operator.add]


def graph_of(model, tool_node):
    chat = chat_model(model)
    graph = StateGraph(State).add_node("tools", tool_node)
    graph.add_node("model", lambda state: {"messages": [chat.invoke(state["messages"])]})
    return graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")


@pytest.fixture
def config(server, external_id):
    return {"configurable": {"thread_id": external_id}}


@pytest.fixture
def shop():
    return Shop()


def test_a_subgraph_resumes_after_agent_and_server_restart(server, model, shop, config, tmp_path):
    model.scripts["main"] = [[("e", "email", {"to": "ada"}), ("r", "refund", {"amount": 5})]]

    def process(request):
        inner = graph_of(model, Supervisor(pause=True).tool_node(shop.functions, SETTINGS)).compile()
        with SqliteSaver.from_conn_string(str(tmp_path / "saved")) as saver:
            outer = StateGraph(State).add_node("billing", inner).add_edge(START, "billing")
            return outer.compile(saver).invoke(request, config)

    [paused] = process(REQUEST)["__interrupt__"]
    server.restart()
    assert paused.value["signalbox"]["escalation_id"] == server.item()["id"]
    # No resume value can stand in for the approval.
    assert process(Command(resume="approve"))["__interrupt__"] == [paused]
    assert Supervisor().is_waiting(config["configurable"]["thread_id"])
    server.resolve(server.item(), "approve")
    assert not Supervisor().is_waiting(config["configurable"]["thread_id"])
    assert process(None)["messages"][-1].text == "Done."
    assert shop.ran == [("email", "ada"), ("refund", 5)]
    assert list(server.steps().values()) == [("succeeded", 1)] * 2


def test_a_node_pauses_only_when_its_other_calls_are_done_and_a_replay_keeps_their_commands(
    server, model, shop, config
):
    async def note(text: str, runtime: ToolRuntime) -> Command:
        """Keeps a note."""
        await asyncio.sleep(0.3)
        shop.ran.append(("note", text))
        return Command(update={"notes": [text], "messages": [ToolMessage("Noted", tool_call_id=runtime.tool_call_id)]})

    calls = [("a", "refund", {"amount": 1}), ("b", "refund", {"amount": 2}), ("n", "note", {"text": "VIP"})]
    model.scripts["main"] = [calls]
    graph = graph_of(model, Supervisor(pause=True).tool_node([*shop.functions, note], SETTINGS)).compile(
        InMemorySaver()
    )
    paused = asyncio.run(graph.ainvoke(REQUEST, config))["__interrupt__"]
    assert (len({each.id for each in paused}), shop.ran) == (2, [("note", "VIP")])

    server.edit(server.item("a"), "refund", {"amount": 9})
    assert len(asyncio.run(graph.ainvoke(None, config))["__interrupt__"]) == 1
    server.resolve(server.item("b"), "approve")
    assert asyncio.run(graph.ainvoke(None, config))["notes"] == ["VIP"]
    assert shop.ran == [("note", "VIP"), ("refund", 9), ("refund", 2)]
    assert 'refund {"amount":1} to refund {"amount":9}' in model.results()[0]
    assert model.results()[2].startswith("Noted")


def test_a_long_call_keeps_its_one_attempt(server, model, config):
    def export() -> str:
        """Takes long."""
        time.sleep(2.5)
        return "Exported"

    model.scripts["main"] = [[("a", "export", {})]]
    middleware = [Supervisor().middleware({"export": {"lease_s": 1}})]
    create_agent(chat_model(model), [export], middleware=middleware).invoke(REQUEST, config)
    run = server.latest_run()
    assert (run["steps"][0]["lease_s"], server.steps()) == (1, {"a": ("succeeded", 1)})
    assert server.api("GET", f"/escalations?run_id={run['id']}")["data"] == []


def test_a_reused_call_id_is_a_new_call(server, model, shop, config, meanwhile):
    model.scripts["main"] = [[("Bash_0", "refund", {"amount": amount})] for amount in (1, 2, 1)]
    agent = create_agent(chat_model(model), shop.functions, middleware=[Supervisor().middleware(SETTINGS)])
    done = meanwhile(asyncio.run, agent.ainvoke(REQUEST, config))
    for step_id in ("Bash_0", "Bash_0.2", "Bash_0.3"):
        server.resolve(server.item(step_id), "approve")
    done()
    assert model.results() == ["Refunded 1", "Refunded 2", "Refunded 1"]


def test_a_later_process_does_not_repeat_what_the_model_was_told(server, model, shop, config):
    model.scripts["main"] = [[("a", "refund", {"amount": 1})], [("b", "refund", {"amount": 2})]]
    saver = InMemorySaver()

    def process(request):
        middleware = [Supervisor(pause=True).middleware(SETTINGS)]
        create_agent(chat_model(model), shop.functions, middleware=middleware, checkpointer=saver).invoke(
            request, config
        )

    process(REQUEST)
    for step_id, action, note in [("a", "reject", "Ask for more."), ("b", "approve", "more")]:
        server.resolve(server.item(step_id), action, note=note)
        process(None)
    assert model.results()[1] == "Refunded 2\n\nYour supervisor says, about b: more"


def test_without_a_thread_each_invocation_is_a_run_that_ends_with_it(server, model, shop, meanwhile):
    model.scripts["main"] = [[("a", "refund", {"amount": 1})]]
    agent = create_agent(chat_model(model), shop.functions, middleware=[Supervisor(pause=True).middleware(SETTINGS)])
    request = {"messages": [HumanMessage("Refund order 1042")]}
    for _ in range(2):
        done = meanwhile(agent.invoke, request)
        server.resolve(server.item(), "approve")
        done()
        assert server.latest_run()["status"] == "succeeded"
    assert len(shop.ran) == 2


def test_a_tools_own_interrupt_and_exception_work_as_before(server, model, config):
    def confirm() -> str:
        """Asks the user."""
        return f"They said {interrupt('Sure?')}"

    def crash() -> str:
        """Fails."""
        raise LookupError("No such order")

    model.scripts["main"] = [[("a", "confirm", {})], [("b", "crash", {})]]
    graph = graph_of(model, Supervisor().tool_node([confirm, crash])).compile(InMemorySaver())
    assert graph.invoke(REQUEST, config)["__interrupt__"][0].value == "Sure?"
    with pytest.raises(LookupError, match="No such order"):
        graph.invoke(Command(resume="yes"), config)
    assert model.results() == ["They said yes"]
    assert server.latest_run()["steps"][1]["error"]["message"] == "No such order"


@pytest.mark.parametrize("settings", [{"refnud": {}}, {"refund": {"requires_aproval": True}}])
def test_a_misspelt_setting_is_refused(server, shop, settings):
    with pytest.raises(ValueError, match=r'"(refnud|requires_aproval)"'):
        Supervisor().tool_node(shop.functions, settings)
