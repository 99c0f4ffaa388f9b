"""The base of each lab's model: a level, a picked state, and a thread for jobs and for running."""

import time
from collections.abc import Callable

from hatter_tui.game.controls import Controls
from hatter_tui.game.pacer import Pacer
from hatter_tui.levels.level import Level
from hatter_tui.solvers.exact import solve
from hatter_tui.ui.kinds.registry import presenter_of

SLICE, REST = 0.025, 0.005  # seconds of stepping between two frames, and of leaving them the GIL
PATIENCE = 0.02  # seconds that a key waits for its job


class LabModel(Pacer):
    """Only its own thread changes it. The screen reads it at any time."""

    def __init__(self, level: Level) -> None:
        super().__init__(speed=5)
        self.level, self.world, self.presenter = level, level.world, presenter_of(level)
        self.state = int(level.world.starts[0])  # the last that was under the cursor
        self.ready, self.paused = False, True
        self._task = ""

    def prepare(self) -> None:
        """Slow work that must come before any other job."""
        self.solution = solve(self.world, progress=self.progress)

    def advance(self, most: int) -> int:
        """Take some steps, and say how many. None means that there is no more to do."""
        raise NotImplementedError

    def catch_up(self, controls: Controls) -> None:
        """Take again whatever came from the game, if more has been played since."""

    @property
    def task(self) -> str:
        """What the person is waiting for, if anything."""
        return self._task if self.busy else ""

    def work(self, task: str, job: Callable[[], object]) -> None:
        """A job, in place of running. `task` names it while the person waits."""
        self.stop()
        self._task = self.task or task

        def attempt() -> None:
            self.announce(task)
            self._get_ready()
            job()

        self.do(attempt, PATIENCE)

    def announce(self, task: str, share: float = 0.0) -> None:
        self.progress(share)
        self._task = task

    def cancel(self) -> None:
        super().cancel()
        self.paused, self._task = True, ""

    def stop(self) -> None:
        if not self.paused:
            self.cancel()

    def run_or_stop(self) -> None:
        if self.paused:
            self.pause(False, owed=1.0)
        else:
            self.cancel()

    def play(self, steps: int) -> tuple[int, float]:
        self._get_ready()
        played, until = 0, time.monotonic() + SLICE
        while played < steps and not self.paused and time.monotonic() < until:
            played += (taken := self.advance(steps - played))
            if not taken:
                self.paused = True
        return played, REST

    def _get_ready(self) -> None:
        if not self.ready:
            self.prepare()
            self.ready = True
