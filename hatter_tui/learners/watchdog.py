"""Calling a student's code so that it can be given up on, and Ctrl+C still answers."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import wait
from typing import TypeVar

from hatter_tui.threads import in_background

T = TypeVar("T")

POLL = 0.05  # seconds
ATTEMPTS = 20  # to stop it, since a bare `except` can swallow one


class StuckError(Exception):
    def __init__(self, seconds: float, frames: traceback.StackSummary) -> None:
        super().__init__(f"This was still running after {seconds:g} seconds, and was stopped.")
        self.frames = frames


def supervised(job: Callable[[], T], progress: Callable[[], object], seconds: float) -> T:
    """Run it on a thread of its own. It is stuck if `progress` stays the same for `seconds`."""
    result, thread = in_background(job)
    try:
        # Looks are counted, not seconds, so that a suspended process is not taken for stuck.
        seen, idle = None, 0
        while not wait([result], POLL).done:
            before, seen = seen, progress()
            idle = idle + 1 if seen == before else 0
            if idle * POLL >= seconds and not _in_debugger(frames := _stack_of(thread)):
                raise StuckError(seconds, frames)
        return result.result()
    finally:
        if not result.done():
            _stop(thread)


def _stack_of(thread: threading.Thread) -> traceback.StackSummary:
    frame = sys._current_frames().get(thread.ident or 0)
    return traceback.extract_stack(frame) if frame else traceback.StackSummary()


def _in_debugger(frames: traceback.StackSummary) -> bool:
    return any(frame.filename.endswith("bdb.py") for frame in frames)


def _stop(thread: threading.Thread) -> None:
    """Raises in the thread at its next line of Python. One that never comes to any is left."""
    for _ in range(ATTEMPTS):
        if thread.is_alive():
            ident, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)
            thread.join(0.01)
