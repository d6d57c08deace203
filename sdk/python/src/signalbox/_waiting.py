"""Lets one body of code serve blocking and asynchronous callers.

Requests and heartbeats run on an event loop in a thread of their own, where no tool can hold them up. The rest is
written as coroutines that wait only through this module. On a caller's event loop they suspend as usual. Under `block`
they block instead, so they run to their end with no loop, and tools run in the thread that called.
"""

import asyncio
import contextlib
import contextvars
import functools
import inspect
import os
import queue
import threading
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterator
from concurrent.futures import Future
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from ._ctrl_c import allowing_ctrl_c, holding_ctrl_c

T = TypeVar("T")
P = ParamSpec("P")

_blocking = contextvars.ContextVar("signalbox_blocking", default=False)
_loops: dict[int, asyncio.AbstractEventLoop] = {}
_tasks: set[asyncio.Task[None]] = set()


@contextlib.contextmanager
def holding(variable: contextvars.ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def in_background(work: Coroutine[Any, Any, T]) -> Future[T]:
    # By process, because a forked child inherits the loop but not its thread.
    if os.getpid() not in _loops:
        loop = asyncio.new_event_loop()
        if _loops.setdefault(os.getpid(), loop) is loop:
            threading.Thread(target=loop.run_forever, name="signalbox", daemon=True).start()
        else:
            loop.close()
    return contextvars.Context().run(asyncio.run_coroutine_threadsafe, work, _loops[os.getpid()])


def block(work: Coroutine[Any, Any, T]) -> T:
    return holding_ctrl_c(lambda: _run_to_end(work))


def _run_to_end(work: Coroutine[Any, Any, T]) -> T:
    with holding(_blocking, True), contextlib.closing(work):
        try:
            work.send(None)
        except StopIteration as end:
            return cast(T, end.value)
    raise RuntimeError("A blocking call tried to suspend.")


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Any, P], T]:
    """The blocking form of a method, for a class that keeps its asynchronous twin in `_twin`."""

    @functools.wraps(method)
    def blocking_method(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return block(method(self._twin, *args, **kwargs))

    return blocking_method


async def first_of(futures: Collection[Future[Any]], timeout_s: float | None = None) -> None:
    """Waits until one is done. Giving the wait up cancels none of them."""
    if _blocking.get():
        # Ctrl-C inside `concurrent.futures.wait` can leave a future locked for good.
        ended: queue.SimpleQueue[None] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(lambda _: ended.put(None))
        with contextlib.suppress(queue.Empty):
            allowing_ctrl_c(lambda: ended.get(timeout=timeout_s))
        return
    loop = asyncio.get_running_loop()
    done = asyncio.Event()

    def wake(_: object) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed, so nobody waits.
            loop.call_soon_threadsafe(done.set)

    for future in futures:
        future.add_done_callback(wake)
    with contextlib.suppress(asyncio.TimeoutError):
        await asyncio.wait_for(done.wait(), timeout_s)


async def result_of(future: Future[T]) -> T:
    """Giving the wait up cancels the work."""
    try:
        await first_of([future])
    except BaseException:
        future.cancel()
        raise
    return future.result()


def alongside(work: Coroutine[Any, Any, T]) -> Future[T]:
    """Runs the work beside its caller: in a thread if that one blocks, and otherwise on its loop."""
    if _blocking.get():
        return _in_thread(work)
    future: Future[T] = Future()
    task = asyncio.create_task(_settle(future, work))
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return future


async def call_back(function: Callable[[T], object] | None, value: T) -> None:
    """Calls a user's hook, which may be a coroutine function."""
    if function:
        await outside(functools.partial(function, value))


async def outside(function: Callable[[], Any]) -> Any:
    """Calls code that is not this package's, and awaits its result if that is needed."""
    was_blocking = _blocking.get()
    with holding(_blocking, False):
        result = allowing_ctrl_c(function)
        if not inspect.isawaitable(result):
            return result
        return allowing_ctrl_c(lambda: asyncio.run(_awaited(result))) if was_blocking else await result


async def run_tool(
    function: Callable[[], Any],
    interruption: Future[None],
    on_begin: Callable[[], None],
    on_cancel: Callable[[BaseException], None],
) -> Any:
    """Runs a tool to its end, even if the caller is cancelled meanwhile: then `on_cancel` is called.

    An interruption cancels a coroutine, which raises `InterruptedError`. A plain function has to notice it.
    """

    async def interruptible(awaitable: Awaitable[Any]) -> Any:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(awaitable)
        interruption.add_done_callback(lambda _: task.done() or loop.call_soon_threadsafe(task.cancel))
        await outlast(lambda: asyncio.wait([task]))
        if task.cancelled():
            raise InterruptedError("The tool was interrupted.")
        return task.result()

    async def outlast(wait: Callable[[], Awaitable[object]]) -> None:
        try:
            await wait()
        except asyncio.CancelledError as cancellation:
            on_cancel(cancellation)
            await wait()

    def announce_and_call() -> Any:
        on_begin()
        return function()

    async def begin(call: Callable[[], Any]) -> Any:
        with holding(_blocking, False):
            return allowing_ctrl_c(call)

    if _blocking.get() or inspect.iscoroutinefunction(function):
        result = await begin(announce_and_call)
    else:
        on_begin()  # From here on, nothing can keep the thread from running the tool.
        thread = _in_thread(begin(function))
        await outlast(lambda: first_of([thread]))
        result = thread.result()
    return await outside(lambda: interruptible(result)) if inspect.isawaitable(result) else result


def _in_thread(work: Coroutine[Any, Any, T]) -> Future[T]:
    future: Future[T] = Future()
    threading.Thread(target=contextvars.copy_context().run, args=(block, _settle(future, work)), daemon=True).start()
    return future


async def _settle(future: Future[T], work: Coroutine[Any, Any, T]) -> None:
    try:
        future.set_result(await work)
    except BaseException as error:
        future.set_exception(error)


async def _awaited(awaitable: Awaitable[T]) -> T:
    return await awaitable
