"""The ladder of speeds, and a thread that plays steps at one of them, in short slices."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hatter_tui.engine.run import FOR_EVER

TURBO = FOR_EVER
SPEEDS = (1, 2, 5, 12, 30, 100, 300, 1_000, 10_000, 100_000, TURBO)  # steps a second
SLICE = 0.012  # seconds, and so about the longest that a key waits
FRAME = 1 / 60


def faster(speed: int, rungs: int) -> int:
    return SPEEDS[min(max(SPEEDS.index(speed) + rungs, 0), len(SPEEDS) - 1)]


class Allowance:
    """The steps that time has earned, less those that were played."""

    def __init__(self, owed: float = 0.0) -> None:
        self.owed, self._since = owed, time.monotonic()

    def due(self, speed: int, backlog: float = 0.1) -> int:
        """No more than `backlog` seconds of lost time are made up."""
        now = time.monotonic()
        self.owed = min(self.owed + (now - self._since) * speed, max(1.5, speed * backlog))
        self._since = now
        return TURBO if speed == TURBO else int(self.owed)

    def spend(self, steps: int) -> None:
        self.owed = max(0.0, self.owed - steps)


class Pacer:
    """`play` takes the most steps to play, and gives those played and the seconds to rest.

    `on_change` is called from the thread. Nobody ever has to wait for it.
    """

    def __init__(
        self, play: Callable[[int], tuple[int, float]], speed: int, on_change: Callable[[], object]
    ) -> None:
        self.speed, self.paused = speed, False
        self.crash: Exception | None = None  # a fault of ours, for the app to raise
        self._slice, self._on_change = play, on_change
        self._allowance = Allowance()
        self._jobs: deque[Callable[[], object]] = deque()
        self._turn = threading.RLock()
        self._queue = threading.Lock()  # held by whoever is next in line, so none is starved
        self._news = threading.Event()
        self._started = self._closed = False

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

    def start(self) -> None:
        if not self._started:
            self._started = True
            threading.Thread(target=self._work, name="pacer", daemon=True).start()

    def do(self, job: Callable[[], object]) -> None:
        """On the thread, between two slices."""
        self._jobs.append(job)
        self._news.set()

    def pause(self, paused: bool) -> None:
        self.paused, self._allowance = paused, Allowance()
        self.do(lambda: None)  # so that the change is reported

    def change_speed(self, rungs: int) -> None:
        self.speed = faster(self.speed, rungs)
        self._news.set()

    def close(self) -> None:
        self._closed = True
        self._news.set()

    @contextmanager
    def _still(self) -> Iterator[None]:
        with self._queue:
            self._turn.acquire()
        try:
            yield
        finally:
            self._turn.release()

    def _fail(self, error: Exception) -> None:
        self.crash = error

    def _work(self) -> None:
        while True:
            self._news.clear()
            with self._still():
                if self._closed:
                    return
                try:
                    rest = self._take_turn()
                except Exception as error:
                    self._fail(error)
                    self.paused, rest = True, 0.0
                    self._on_change()
            if rest != 0:
                self._news.wait(rest)

    def _take_turn(self) -> float | None:
        """Do a job, or play the steps that are due. Gives the seconds until more are, if ever."""
        if self._jobs:
            self._jobs.popleft()()
            self._on_change()
            return 0.0
        if not self.moving:
            return None
        speed, allowance, rest = self.pace, self._allowance, 0.0
        if due := allowance.due(speed, self.backlog):
            played, rest = self._slice(due)
            allowance.spend(played)
            self._on_change()
        if speed == TURBO or allowance.owed >= 1:
            return rest
        return max(FRAME, (1 - allowance.owed) / speed)
