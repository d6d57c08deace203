"""Keeps Ctrl-C for the places where a blocking call can wind down: its waits, and its calls of tools and hooks.

Python raises `KeyboardInterrupt` at any line. Between taking a task and reporting it, that would strand the attempt.
These are functions, since a press inside a context manager's own code would skip its clean-up.
"""

import contextlib
import os
import signal
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class _Holder:
    def __init__(self) -> None:
        self.pressed = False
        self._process = os.getpid()

    def __call__(self, *_: object) -> None:
        # Whoever presses twice will not wait. A forked child inherits this handler, and nothing there releases it.
        if self.pressed or os.getpid() != self._process:
            raise KeyboardInterrupt
        self.pressed = True


def holding_ctrl_c(function: Callable[[], T]) -> T:
    """A press is raised by the next `allowing_ctrl_c`, or at the end. A program's own handler is left alone."""
    try:
        _hold()
        return function()
    finally:
        _release()


def allowing_ctrl_c(function: Callable[[], T]) -> T:
    was_held = isinstance(signal.getsignal(signal.SIGINT), _Holder)
    try:
        _release()
        return function()
    finally:
        if was_held:
            _hold()


def _hold() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        with contextlib.suppress(ValueError):  # Only the main thread gets signals.
            signal.signal(signal.SIGINT, _Holder())


def _release() -> None:
    if isinstance(holder := signal.getsignal(signal.SIGINT), _Holder):
        with contextlib.suppress(ValueError):
            signal.signal(signal.SIGINT, signal.default_int_handler)
            if holder.pressed:
                raise KeyboardInterrupt
