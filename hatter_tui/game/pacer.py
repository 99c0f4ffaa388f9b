"""The ladder of speeds, and a worker that plays steps at one of them, in short slices."""

import time
from collections.abc import Callable

from hatter_tui.engine.run import FOR_EVER
from hatter_tui.threads import OnError, Worker, do_nothing, reraise

TURBO = FOR_EVER
SPEEDS = (1, 2, 5, 12, 30, 100, 300, 1_000, 10_000, 100_000, TURBO)  # steps a second
SLICE = 0.012  # seconds, and so about the longest that a key waits
FRAME = 1 / 60


def speed_words(speed: int) -> str:
    return "turbo" if speed == TURBO else f"{speed:,} steps/s"


class Pacer(Worker):
    """Define `play`. Between jobs it is called with the steps that time has earned."""

    def __init__(
        self, speed: int, on_change: Callable[[], object] = do_nothing, on_error: OnError = reraise
    ) -> None:
        super().__init__(on_change, on_error)
        self.speed, self.paused = speed, False
        self._owed, self._since = 0.0, time.monotonic()  # steps that are due, and when they were

    def play(self, steps: int) -> tuple[int, float]:
        """One slice of at most so many steps. Gives those played, and the seconds to rest."""
        raise NotImplementedError

    @property
    def moving(self) -> bool:
        return not self.paused

    @property
    def pace(self) -> int:
        """The steps a second that are aimed at just now."""
        return self.speed

    @property
    def backlog(self) -> float:
        """Steps lost while the compiler had the interpreter are made up, unless one could count."""
        return 5 if self.speed >= 1_000 else 0.1

    def pause(self, paused: bool | None = None, owed: float = 0.0) -> None:
        """With no argument, pause or go on. `owed` steps are then due at once."""
        self.paused = not self.paused if paused is None else paused
        self._owed, self._since = owed, time.monotonic()
        self.wake()
        self.on_change()

    def change_speed(self, rungs: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + rungs, 0), len(SPEEDS) - 1)]
        self.wake()

    def _failed(self, error: Exception) -> None:
        self.paused = True
        super()._failed(error)
        self.on_change()

    def _between_jobs(self) -> float | None:
        if self.closed or not self.moving:
            return None
        speed, now, rest = self.pace, time.monotonic(), 0.0
        most = max(1.5, speed * self.backlog)
        self._owed, self._since = min(self._owed + (now - self._since) * speed, most), now
        if due := TURBO if speed == TURBO else int(self._owed):
            played, rest = self.play(due)
            self._owed = max(0.0, self._owed - played)
            self.on_change()
        if speed == TURBO or self._owed >= 1:
            return rest
        return max(FRAME, (1 - self._owed) / speed)
