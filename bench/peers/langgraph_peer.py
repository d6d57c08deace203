"""LangGraph, with its PostgreSQL checkpointer in synchronous durability."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from typing import TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool
from workload import STEPS, measure, nothing

CONNECTIONS = 16


class State(TypedDict):
    run_id: str
    output: dict[str, bool]


async def step(state: State) -> dict[str, object]:
    return {"output": nothing(state["run_id"])}


async def gated_step(state: State) -> dict[str, object]:
    interrupt("May it run?")
    return await step(state)


def thread(run_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": run_id}}


async def main(database_url: str) -> None:
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    async with AsyncConnectionPool(database_url, min_size=CONNECTIONS, kwargs=options, open=False) as pool:
        await AsyncPostgresSaver(pool).setup()
        chain = StateGraph(State).add_sequence([(f"s{index}", step) for index in range(STEPS)]).add_edge(START, "s0")
        gated = StateGraph(State).add_node("act", gated_step).add_edge(START, "act")
        waiting = gated.compile(AsyncPostgresSaver(pool))
        # A checkpointer writes under one lock, so runs that shared one would take turns to commit.
        idle = []

        async def run(run_id: str) -> None:
            graph = idle.pop() if idle else chain.compile(AsyncPostgresSaver(pool))
            await graph.ainvoke({"run_id": run_id}, thread(run_id), durability="sync")
            idle.append(graph)

        async def pause(run_id: str) -> Callable[[], Awaitable[None]]:
            await waiting.ainvoke({"run_id": run_id}, thread(run_id), durability="sync")
            return lambda: waiting.ainvoke(Command(resume=True), thread(run_id), durability="sync")

        await measure(run, pause, {})


asyncio.run(main(sys.argv[2]))
