"""Plays the frames of a page's experiment on a thread, at a pace that the eye can follow."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from hatter_tui.errors import HatterError
from hatter_tui.game.pacer import TURBO, Pacer
from hatter_tui.lessons.experiments.frames import Frame
from hatter_tui.threads import OnError, Progress

LONGEST = 20.0  # seconds, after which it no longer lingers over frames


class Playback(Pacer):
    """One for each page: the compiler cannot be interrupted, nor waited for."""

    def __init__(
        self,
        frames: Callable[[Progress], Iterator[Frame]],
        on_change: Callable[[], object],
        on_error: OnError,
    ) -> None:
        super().__init__(TURBO, on_change, on_error)
        self.frame: Frame | None = None
        self.trouble = ""
        self.done = self.hurried = False
        self._next: Frame | None = None
        self._lingered = self._due = 0.0
        self.do(partial(self._start, frames))

    def hurry(self) -> None:
        self.hurried = True
        self.wake()

    def play(self, steps: int) -> tuple[int, float]:
        """Show the next frame, and work out the one after it while that is on screen."""
        if self._next and not self.hurried and (wait := self._due - time.monotonic()) > 0:
            return 0, wait
        if self._next is None:
            self.done = True
            self.close()
            return 0, 0.0
        self.frame, self._lingered = self._next, self._lingered + self._next.pause
        self.on_change()
        self._due = time.monotonic() + self.frame.pause * (self._lingered < LONGEST)
        self._next = next(self._frames, None)
        return 1, 0.0

    def _start(self, frames: Callable[[Progress], Iterator[Frame]]) -> None:
        self._frames = frames(self.check_cancelled)
        self._next = next(self._frames, None)

    def _failed(self, error: Exception) -> None:
        self._next, self.trouble = None, str(error)
        if not isinstance(error, HatterError):
            self.on_error(error)
