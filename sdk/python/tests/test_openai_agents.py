import asyncio

import mcp.types as mcp
import pydantic
import pytest
from agents import (
    Agent,
    LocalShellTool,
    ModelBehaviorError,
    Runner,
    SQLiteSession,
    ToolOutputImage,
    UserError,
    function_tool,
)
from agents.mcp import MCPServer
from agents.testing import ScriptedModel, assistant_message, function_call
from support.agents import SETTINGS, Shop, agents_model

from signalbox.openai_agents import Supervisor

DONE = assistant_message("Done.")


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def agent(server, model, shop):
    return Agent("Support", model=agents_model(model), tools=[*map(function_tool, shop.functions)])


def supervised(agent, settings=None, **options):
    async def work():
        async with Supervisor().watch(agent, settings, **options):
            return await Runner.run(agent, "Refund order 1042")

    return asyncio.run(work())


def test_a_handoff_and_a_stream_are_supervised_and_nothing_outside_the_block_is(server, model, shop, agent, meanwhile):
    triage = Agent("Triage", model=agents_model(model, "triage"), handoffs=[agent])
    model.scripts = {"triage": [[("h", "transfer_to_support", {})]], "main": [[], [("a", "refund", {"amount": 1})]]}
    done = meanwhile(supervised, triage, SETTINGS)
    server.resolve(server.item(), "reject", note="No.")
    done()
    assert (shop.ran, server.latest_run()["status"]) == ([], "succeeded")
    asyncio.run(Runner.run(triage, "Refund order 1042"))
    assert shop.ran == [("refund", 1)]

    async def stream():
        streaming = agent.clone(model=ScriptedModel([[function_call("refund", {"amount": 2}, call_id="a")], [DONE]]))
        with Supervisor().watch(agent, SETTINGS):
            return [event async for event in Runner.run_streamed(streaming, "Again").stream_events()]

    done = meanwhile(asyncio.run, stream())
    server.edit(server.item(), "refund", {"amount": 3})
    done()
    assert shop.ran[1:] == [("refund", 3)]


def test_a_call_id_that_comes_again_in_a_later_turn_is_a_new_call(server, shop, agent, external_id):
    calls = [function_call("refund", {"amount": amount}, call_id="Bash_0") for amount in (1, 2, 2)]
    agent.model = ScriptedModel([turn for call in calls for turn in ([call], [DONE])])
    session = SQLiteSession(external_id)

    async def conversation():
        with Supervisor(pause=True).watch(agent, SETTINGS, external_id=external_id) as watch:
            for _ in calls:
                paused = await Runner.run(agent, "Refund", session=session)
                server.resolve(server.item(), "approve")
                await Runner.run(agent, await watch.resume(paused.to_state()), session=session)

    asyncio.run(conversation())
    assert (shop.ran, len(server.steps())) == ([("refund", 1), ("refund", 2), ("refund", 2)], 3)


def test_an_mcp_servers_tools_are_supervised(server, model, meanwhile):
    class Files(MCPServer):
        name = "files"
        connect = cleanup = list_prompts = get_prompt = None

        async def list_tools(self, *_):
            return [
                mcp.Tool(name="remove", input_schema={"type": "object", "properties": {"path": {"type": "string"}}})
            ]

        async def call_tool(self, tool_name, arguments, meta=None):
            said = mcp.TextContent(type="text", text=f"Removed {arguments['path']}")
            return mcp.CallToolResult(content=[said])

    model.scripts["main"] = [[("a", "remove", {"path": "a.txt"})]]
    agent = Agent("Tidier", model=agents_model(model), mcp_servers=[Files()])
    done = meanwhile(supervised, agent, {"remove": {"requires_approval": True}})
    server.edit(server.item(), "remove", {"path": "b.txt"})
    done()
    assert "Removed b.txt" in str(model.results())


def test_the_sdk_itself_refuses_an_id_that_comes_again_within_one_run(model, shop, agent):
    model.scripts["main"] = [[("Bash_0", "email", {"to": to})] for to in ("ada", "bob")]
    with pytest.raises(ModelBehaviorError, match="reused"):
        supervised(agent)
    assert shop.ran == [("email", "ada")]


def test_an_approval_in_the_app_does_not_stand_in_for_one_in_signalbox(server, model, shop, agent, external_id):
    model.scripts["main"] = [[("a", "refund", {"amount": 1})]]

    async def conversation():
        with Supervisor(pause=True).watch(agent, SETTINGS, external_id=external_id):
            state = (await Runner.run(agent, "Refund")).to_state()
            state.approve(state.get_interruptions()[0])
            server.resolve(server.item(), "reject", note="No.")
            await Runner.run(agent, state)

    asyncio.run(conversation())
    assert (shop.ran, model.results()) == ([], ["A person rejected this call. Do not repeat it. No."])


def test_a_tools_own_approval_is_asked_in_signalbox_and_its_timeout_starts_after(server, model, meanwhile):
    async def is_large(context, args, call_id):
        return args["amount"] > 10

    @function_tool(needs_approval=is_large, timeout=0.2)
    async def pay(amount: int) -> str:
        return f"Paid {amount}"

    model.scripts["main"] = [[("a", "pay", {"amount": 1})], [("b", "pay", {"amount": 11})]]
    done = meanwhile(supervised, Agent("Payer", model=agents_model(model), tools=[pay]))
    item = server.item()
    asyncio.run(asyncio.sleep(0.3))
    server.resolve(item, "approve")
    done()
    assert (item["step_id"], model.results()) == ("b", ["Paid 1", "Paid 11"])


def test_failures_are_recorded_and_worded_as_the_tool_is_set_up(server, model):
    def find() -> str:
        raise LookupError("No such order")

    async def slow() -> str:
        await asyncio.sleep(20)

    tools = [
        function_tool(find, name_override="worded", failure_error_function=lambda _, error: f"Sorry: {error}"),
        function_tool(slow, timeout=0.01),
        function_tool(find, name_override="fatal", failure_error_function=None),
    ]
    model.scripts["main"] = [[(tool.name, tool.name, {})] for tool in tools]
    with pytest.raises(UserError, match="No such order"):
        supervised(Agent("Finder", model=agents_model(model), tools=tools), {"slow": {"effect": "read"}})
    assert model.results()[0] == "Sorry: No such order"
    assert "timed out" in model.results()[1]
    errors = [step["error"] for step in server.latest_run()["steps"]]
    assert [error["kind"] for error in errors] == ["other", "timeout", "other"]
    assert errors[0]["message"] == "No such order"


def test_outputs_keep_their_shape_and_words_pass_an_output_schema(server, meanwhile):
    class Receipt(pydantic.BaseModel):
        paid: int

    @function_tool(needs_approval=True, output_type=Receipt)
    def pay(amount: int) -> Receipt:
        return Receipt(paid=amount)

    @function_tool(needs_approval=True)
    def draw(width: int) -> ToolOutputImage:
        return ToolOutputImage(image_url=f"data:image/png;base64,{width}")

    calls = [function_call("pay", {"amount": n}, call_id=f"p{n}") for n in (1, 2)]
    model = ScriptedModel([[*calls, function_call("draw", {"width": 1}, call_id="d")], [DONE]])
    done = meanwhile(supervised, Agent("Payer", model=model, tools=[pay, draw]))
    server.resolve(server.item("p1"), "approve")
    server.resolve(server.item("p2"), "reject")
    server.edit(server.item("d"), "draw", {"width": 2222})
    told = {item["call_id"]: item["output"] for item in done().to_input_list() if "output" in item}
    assert told["p1"] == '{"paid":1}'
    assert told["p2"].startswith("A person rejected this call.")
    assert {"type": "input_image", "image_url": "data:image/png;base64,2222"} in told["d"]
    assert 'draw {"width":2222}' in str(told["d"])


def test_what_cannot_be_supervised_is_refused(agent):
    with pytest.raises(ValueError, match='"refnud" has settings'):
        Supervisor().watch(agent, {"refnud": {"requires_approval": True}})
    with pytest.raises(TypeError, match="`pause` needs an `external_id`"):
        Supervisor(pause=True).watch(agent)
    with pytest.raises(UserError, match="LocalShellTool, which Signalbox cannot supervise"):
        supervised(agent.clone(tools=[LocalShellTool(executor=str)]))
