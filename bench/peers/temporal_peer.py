"""Temporal: the development server of its command line, on a SQLite file that is synced at each commit."""

import asyncio
import socket
import sys
import tempfile
from collections.abc import Awaitable, Callable
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker
from workload import STEPS, measure, nothing

QUEUE = "bench"
SETTINGS = [
    "--sqlite-pragma=journal_mode=WAL",
    "--sqlite-pragma=synchronous=FULL",
    # By default its one shard hands out tasks twenty times a second, which would be all that was measured.
    "--dynamic-config-value=history.transferProcessorMaxPollRPS=10000",
    "--dynamic-config-value=system.enableActivityEagerExecution=true",
]


@activity.defn
async def tool(run_id: str) -> dict[str, bool]:
    return nothing(run_id)


async def step() -> None:
    await workflow.execute_activity(tool, workflow.info().workflow_id, start_to_close_timeout=timedelta(minutes=1))


@workflow.defn
class Chain:
    @workflow.run
    async def run(self) -> None:
        for _ in range(STEPS):
            await step()


@workflow.defn
class Gated:
    approved = False

    @workflow.signal
    def approve(self) -> None:
        self.approved = True

    @workflow.run
    async def run(self) -> None:
        await workflow.wait_condition(lambda: self.approved)
        await step()


async def connect(port: int) -> Client:
    for _ in range(60):
        try:
            return await Client.connect(f"127.0.0.1:{port}")
        except RuntimeError:
            await asyncio.sleep(1)
    raise TimeoutError("Temporal's server did not start within a minute")


async def drive(client: Client, server_pid: int) -> None:
    async def run(run_id: str) -> None:
        await client.execute_workflow(Chain.run, id=run_id, task_queue=QUEUE)

    async def pause(run_id: str) -> Callable[[], Awaitable[None]]:
        handle = await client.start_workflow(Gated.run, id=run_id, task_queue=QUEUE)

        async def decide() -> None:
            await handle.signal(Gated.approve)
            await handle.result()

        return decide

    runner = UnsandboxedWorkflowRunner()
    async with Worker(client, task_queue=QUEUE, workflows=[Chain, Gated], activities=[tool], workflow_runner=runner):
        await measure(run, pause, {"server": server_pid})


async def main(program: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--headless", "--ip=127.0.0.1", f"--port={port}", f"--db-filename={folder}/temporal.db", *SETTINGS]
        quiet = asyncio.subprocess.DEVNULL
        server = await asyncio.create_subprocess_exec(
            program, "server", "start-dev", *flags, stdout=quiet, stderr=quiet
        )
        try:
            await drive(await connect(port), server.pid)
        finally:
            server.terminate()
            await server.wait()


asyncio.run(main(sys.argv[2]))
