"""One shop's agent in each framework, behind one interface, so that every wrapper is held to the same promises."""

import asyncio

import agents
import openai
from langchain.agents import create_agent
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver

import signalbox.langgraph
import signalbox.openai_agents

from .loopback import NO_TLS

SETTINGS = {"look_up": {"effect": "read"}, "refund": {"effect": "financial", "requires_approval": True}}


class Shop:
    """Plain functions, which know nothing of Signalbox."""

    def __init__(self):
        self.ran = []

        def look_up(order: int) -> dict:
            """Finds an order."""
            self.ran.append(("look_up", order))
            return {"order": order, "total": 100}

        def email(to: str, subject: str = "Your order") -> str:
            """Writes to a customer."""
            self.ran.append(("email", to))
            if to == "slow":
                raise TimeoutError("The relay did not answer")
            return f"Sent {subject} to {to}"

        def refund(amount: int) -> str:
            """Pays money back."""
            self.ran.append(("refund", amount))
            return f"Refunded {amount}"

        self.functions = [look_up, email, refund]


def chat_model(model, name="main"):
    clients = {"http_client": openai.DefaultHttpxClient(verify=NO_TLS), "http_async_client": async_client()}
    return ChatOpenAI(model=name, base_url=model.url, api_key="none", max_retries=0, **clients)


def agents_model(model, name="main"):
    client = openai.AsyncOpenAI(base_url=model.url, api_key="none", max_retries=0, http_client=async_client())
    return agents.OpenAIChatCompletionsModel(name, client)


def async_client():
    return openai.DefaultAsyncHttpxClient(verify=NO_TLS)


class ShopAgent(Shop):
    """Each `start` and `resume` builds everything anew, as a new process would. Only a file is kept between them.

    Both return how many calls the agent is paused at. With `helpers`, it has a sub-agent for each, all of one name.
    """

    def __init__(self, model, folder, external_id):
        super().__init__()
        self.model, self.saved, self.external_id = model, folder / "saved", external_id
        self.helpers = []
        self.options = {}

    def start(self):
        return self.work(resuming=False)

    def resume(self):
        return self.work(resuming=True)


class LangGraphAgent(ShopAgent):
    def work(self, resuming):
        supervisor = signalbox.langgraph.Supervisor(**self.options)

        def helper(name):
            middleware = [supervisor.middleware(SETTINGS)]
            agent = create_agent(chat_model(self.model, name), self.functions, middleware=middleware, name="Assistant")
            ask = tool(name, description="Asks a helper.")
            return ask(lambda input: agent.invoke({"messages": [("user", input)]})["messages"][-1].text)

        tools = [*self.functions, *map(helper, self.helpers)]
        middleware = [supervisor.middleware(SETTINGS | {name: {"sub_agent": True} for name in self.helpers})]
        with SqliteSaver.from_conn_string(str(self.saved)) as saver:
            checkpointer = saver if self.options.get("pause") else None
            agent = create_agent(chat_model(self.model), tools, middleware=middleware, checkpointer=checkpointer)
            request = None if resuming else {"messages": [("user", "Refund order 1042")]}
            return len(
                agent.invoke(request, {"configurable": {"thread_id": self.external_id}}).get("__interrupt__", [])
            )


class OpenAIAgent(ShopAgent):
    def work(self, resuming):
        return asyncio.run(self._work(resuming))

    async def _work(self, resuming):
        def agent_for(name, *more):
            tools = [*map(agents.function_tool, self.functions), *more]
            return agents.Agent("Assistant", model=agents_model(self.model, name), tools=tools)

        agent = agent_for("main", *(agent_for(name).as_tool(name, "Asks a helper.") for name in self.helpers))
        supervisor = signalbox.openai_agents.Supervisor(**self.options)
        state = await agents.RunState.from_string(agent, self.saved.read_text()) if resuming else None
        async with supervisor.watch(agent, SETTINGS, external_id=self.external_id) as watch:
            result = await agents.Runner.run(agent, await watch.resume(state) if state else "Refund order 1042")
        self.saved.write_text(result.to_state().to_string())
        return len(result.interruptions)
