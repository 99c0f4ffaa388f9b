"""A thread that plays steps at a chosen speed. Nobody ever waits for it."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

from hatter_tui.game.controls import FRAME, SPEEDS, TURBO


class Pacer:
    """`play` takes the most steps to play, and gives those played and the seconds to rest."""

    def __init__(
        self, play: Callable[[int], tuple[int, float]], speed: int, on_change: Callable[[], object]
    ) -> None:
        self.speed, self.paused = speed, False
        self.crash: Exception | None = None  # a fault of ours, for the app to raise
        self._play, self._on_change = play, on_change
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._closed = False
        self._owed, self._since = 0.0, time.monotonic()

    def start(self) -> None:
        threading.Thread(target=self._work, name="pacer", daemon=True).start()

    def do(self, job: Callable[[], object]) -> None:
        """On the thread, between two slices."""
        self._jobs.put(job)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self.do(self._forgive)

    def change_speed(self, rungs: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + rungs, 0), len(SPEEDS) - 1)]
        self.do(self._forgive)

    def close(self) -> None:
        self._closed = True
        self.do(self._forgive)

    def _forgive(self) -> None:
        self._owed, self._since = 0.0, time.monotonic()

    def _work(self) -> None:
        rest = 0.0
        while not self._closed:
            try:
                job = self._jobs.get(timeout=None if self.paused else rest)
            except Empty:
                job = None
            try:
                if job:
                    job()
                rest = 0.0 if job or self.paused else self._take_turn()
            except Exception as error:
                self.crash, self.paused = error, True
            self._on_change()

    def _take_turn(self) -> float:
        """Gives the seconds until more steps are due."""
        speed, now, rest = self.speed, time.monotonic(), 0.0
        # Steps lost while the compiler had the interpreter are made up, unless they can be counted.
        most = 5 * speed if speed >= 1_000 else max(1.5, speed / 10)
        self._owed = min(self._owed + (now - self._since) * speed, most)
        self._since = now
        if due := TURBO if speed == TURBO else int(self._owed):
            played, rest = self._play(due)
            self._owed -= played
        return rest if speed == TURBO or self._owed >= 1 else max(FRAME, (1 - self._owed) / speed)
