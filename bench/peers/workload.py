"""Puts an engine through the workload that `workload.ts` defines, and prints what it measured as JSON."""

import asyncio
import json
import os
import subprocess
import sys
import time
import uuid
from collections.abc import Awaitable, Callable

WORKLOAD = json.loads(sys.argv[1])
STEPS: int = WORKLOAD["steps"]

Run = Callable[[str], Awaitable[None]]
Pause = Callable[[str], Awaitable[Callable[[], Awaitable[None]]]]

_starts: dict[str, list[float]] = {}


def nothing(run_id: str) -> dict[str, bool]:
    """The tool."""
    _starts[run_id].append(time.perf_counter())
    return {"done": True}


async def measure(run: Run, pause: Pause, servers: dict[str, int]) -> None:
    """`run` carries out a chain of steps. `pause` starts a run that waits, and returns the way to decide it."""
    loads = []
    for at_once in WORKLOAD["at_once"]:
        await _under_load(run, at_once, WORKLOAD["warm_up_s"])
        loads.append(await _under_load(run, at_once, WORKLOAD["measure_s"]))
    memory = {name: _resident_mb(pid) for name, pid in {**servers, "worker": os.getpid()}.items()}
    resumes = [await _pause_and_resume(pause) for _ in range(WORKLOAD["pauses"])]
    print(json.dumps({"loads": loads, "resume_ms": resumes, "memory_mb": memory}))


async def _under_load(run: Run, at_once: int, seconds: float) -> dict[str, object]:
    started = time.perf_counter()
    step_ms: list[float] = []

    async def lane() -> None:
        while time.perf_counter() - started < seconds:
            run_id = uuid.uuid4().hex
            _starts[run_id] = [time.perf_counter()]
            await run(run_id)
            starts = _starts.pop(run_id)
            if len(starts) != STEPS + 1:
                raise RuntimeError(f"The tool ran {len(starts) - 1} times in a run of {STEPS} steps")
            step_ms.extend((starts[index + 1] - starts[index]) * 1000 for index in range(STEPS))

    await asyncio.gather(*(lane() for _ in range(at_once)))
    return {"steps_per_s": len(step_ms) / (time.perf_counter() - started), "step_ms": step_ms}


async def _pause_and_resume(pause: Pause) -> float:
    run_id = uuid.uuid4().hex
    _starts[run_id] = []
    decide = await pause(run_id)
    await asyncio.sleep(WORKLOAD["pause_s"])
    decided = time.perf_counter()
    await decide()
    [resumed] = _starts.pop(run_id)
    return (resumed - decided) * 1000


def _resident_mb(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
