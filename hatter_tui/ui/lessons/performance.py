"""A page's experiment, running on a thread of its own at a pace that the eye can follow."""

import threading
import time
from collections.abc import Callable, Iterator

from hatter_tui.lessons.experiments.frames import Frame
from hatter_tui.solvers.pace import Progress

LONGEST = 20.0  # seconds, after which it no longer lingers over frames


class _CancelledError(Exception):
    pass


class Performance:
    """The screen reads `frame`, `error` and `done` whenever it likes."""

    def __init__(self, frames: Callable[[Progress], Iterator[Frame]]) -> None:
        self.frame: Frame | None = None
        self.error: Exception | None = None
        self.done = False
        self._cancelled, self._hurried = False, threading.Event()
        # A daemon, and one for each page: the compiler cannot be interrupted, nor waited for.
        threading.Thread(target=self._perform, args=(frames,), name="lesson", daemon=True).start()

    @property
    def hurried(self) -> bool:
        return self._hurried.is_set()

    def hurry(self) -> None:
        self._hurried.set()

    def cancel(self) -> None:
        self._cancelled = True
        self.hurry()

    def _go_on(self, share: float = 0.0) -> None:
        if self._cancelled:
            raise _CancelledError

    def _perform(self, frames: Callable[[Progress], Iterator[Frame]]) -> None:
        due, lingered = time.monotonic(), 0.0
        try:
            for frame in frames(self._go_on):
                self._hurried.wait(max(0.0, due - time.monotonic()))
                self._go_on()
                self.frame, lingered = frame, lingered + frame.pause
                due = time.monotonic() + frame.pause * (lingered < LONGEST)
        except _CancelledError:
            return
        except Exception as error:
            self.error = error
        self.done = True
