"""Keeps Ctrl-C for the places where a blocking call can wind down: its waits, and its calls of the user's code.

Python raises `KeyboardInterrupt` at any line. Between taking a task and reporting it, that would strand the attempt.
A program that has its own handler for the signal is left alone.
"""

import contextlib
import os
import signal
from collections.abc import Iterator


class _Holder:
    def __init__(self) -> None:
        self.pressed = False
        self._process = os.getpid()

    def __call__(self, *_: object) -> None:
        # A child that a tool forked inherits this handler, and nothing there would release it.
        if os.getpid() != self._process:
            raise KeyboardInterrupt
        self.pressed = True


@contextlib.contextmanager
def ctrl_c_held() -> Iterator[None]:
    """A press is raised by the next `ctrl_c_allowed`, or at the end of the block."""
    try:
        _hold()
        yield
    finally:
        _release()


@contextlib.contextmanager
def ctrl_c_allowed() -> Iterator[None]:
    was_held = isinstance(signal.getsignal(signal.SIGINT), _Holder)
    try:
        _release()
        yield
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
