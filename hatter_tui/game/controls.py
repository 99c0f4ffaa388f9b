"""The controls of a game: who drives and how fast. A thread steps the learner, in slices."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum

import numpy as np

from hatter_tui.engine.run import FOR_EVER
from hatter_tui.errors import HatterError
from hatter_tui.game.game import SOLVED, Game
from hatter_tui.game.greedy_episode import GreedyEpisode
from hatter_tui.game.pacer import SLICE, TURBO, Pacer
from hatter_tui.game.rewind import Timeline
from hatter_tui.learners.learner import Future, Learner
from hatter_tui.levels.level import Level
from hatter_tui.threads import OnError, do_nothing, reraise
from hatter_tui.world import Floats
from hatter_tui.world.policies import draw_action

# Until the person sets a speed: each in turn, for so many seconds. The last stays.
RAMP = {2: 3, 5: 2, 12: 2, 30: 1, 100: 2, 300: 6, 1_000: 4, 10_000: 4, 100_000: math.inf}
LEAST_AT_THE_TOP = 3  # seconds, before it may slow down again
AFTERWARDS = 12  # steps a second, once it has
WATCHABLE = 8  # steps a second: the most at which a policy is shown, unless its walk is long


class Driver(Enum):
    YOU = "you"
    LEARNER = "the learner"
    SHOWING = "a greedy episode, apart from the game"
    SOLVED = "the solved policy"


class Controls(Pacer):
    """Every change to the game goes through here, or happens inside `with controls.held()`.

    Panels may read the game at any time. `on_change` is called, from either thread, whenever
    there is something new to draw.
    """

    def __init__(
        self, game: Game, on_change: Callable[[], object] = do_nothing, on_error: OnError = reraise
    ) -> None:
        super().__init__(min(RAMP), on_change, on_error)
        self.automatic = True  # the speed follows `RAMP`
        self.rising = True  # until the top, or until it has slowed down again
        self._steps_at_speed = 0
        self.game = game
        self.timeline = Timeline(game)
        self.driver = Driver.YOU
        self.greedy_episode: GreedyEpisode | None = None  # the one under way, or the last
        self.handed_over = game.run.steps > len(game.history.own)  # has a learner ever driven?
        self.trouble: str | None = None  # an error of a student's rule or a fit, which paused play
        self._turn = threading.RLock()
        self._queue = threading.Lock()  # held by whoever is next in line, so none is starved
        self._policy: Floats | None = None
        self._dice = np.random.default_rng(game.seed)  # the solved policy's, not the run's
        self.episodes_left: int | None = None  # until it pauses
        self._after_showing = Driver.YOU
        self.futures: Sequence[Future] = ()  # behind a planner's last move

    @property
    def moving(self) -> bool:
        return self.driver is not Driver.YOU and not self.paused

    @property
    def pace(self) -> int:
        if self.episodes_left is not None:
            return TURBO
        watchable = WATCHABLE if self.automatic else min(self.speed, WATCHABLE)
        if self.driver is Driver.SHOWING and self.greedy_episode:
            walked = self.greedy_episode.run.steps
            return watchable if walked < 40 else WATCHABLE * (walked // 20) ** 2
        return watchable if self.driver is Driver.SOLVED else self.speed

    @property
    def backlog(self) -> float:
        return 0.1

    @contextmanager
    def held(self) -> Iterator[Game]:
        """Keep the learner still, to read the game whole. Not to be nested."""
        with self._queue:
            self._turn.acquire()
        try:
            yield self.game
        finally:
            self._turn.release()

    @contextmanager
    def changing(self) -> Iterator[Game]:
        """As `held`, to change the game other than by a step: a setting, a learner, a restart."""
        with self._acting() as game:
            self.timeline.interrupt()
            run = game.run
            yield game
            if game.run is not run:
                self._begin_ramp()
                self.futures = ()

    def change_speed(self, rungs: int) -> None:
        self.automatic = self.rising = False
        super().change_speed(rungs)

    @property
    def may_slow_down(self) -> bool:
        at_the_top = self.automatic and self.speed == max(RAMP)
        return at_the_top and self._steps_at_speed >= LEAST_AT_THE_TOP * self.speed

    def slow_down_to_watch(self) -> None:
        """For a learner that has settled, so that what it has learned can be seen."""
        self.speed = AFTERWARDS

    def move(self, action: int) -> bool:
        """The person's move. If another is driving, it only takes control back, and gives False."""
        with self._acting():
            if self.driver is not Driver.YOU:
                self._drive(Driver.YOU)
                return False
            self.paused, self.trouble = False, None
            self.timeline.move(action)
            self.futures = ()
            return True

    def hand_over(self) -> None:
        """Give control to the learner, or take it back."""
        with self._acting():
            self._drive(Driver.LEARNER if self.driver is Driver.YOU else Driver.YOU)

    def follow(self, policy: Floats) -> None:
        """Give control to a solved policy. The learner learns from it as from the person."""
        with self._acting():
            self._policy = policy
            self._drive(Driver.SOLVED)

    def pause(self, paused: bool | None = None, owed: float = 0.0) -> None:
        with self.held():
            super().pause(paused, owed)
            self.trouble = self.trouble if self.paused else None

    def step(self) -> None:
        """One step by the learner, or by the policy that is driving. Then pause."""
        with self._acting():
            if self.driver is Driver.YOU:
                self._drive(Driver.LEARNER)
            self.paused = True
            self._play(1, FOR_EVER)

    def finish(self, episodes: int = 1) -> None:
        """The learner finishes so many episodes, this one first, at full speed. Then pause."""
        with self._acting():
            self._drive(Driver.LEARNER)
            self.episodes_left = episodes

    def show(self) -> None:
        """One greedy episode with no exploring and no learning, which leaves the game as it is."""
        with self._acting() as game:
            if self.driver is not Driver.SHOWING:
                self._after_showing = self.driver
            self.greedy_episode = GreedyEpisode(game, int(self._dice.integers(2**62)))
            self._drive(Driver.SHOWING)

    def go_to(self, step: int) -> None:
        """Rewind, or go forward again, to the step or as near as is kept. Play waits there."""
        with self._acting():
            self._drive(Driver.LEARNER if self.driver is Driver.LEARNER else Driver.YOU)
            self.paused = self.driver is Driver.LEARNER
            self.timeline.go_to(step)
            self.futures = self.game.run.futures()

    def change_level(self, level: Level) -> None:
        """A learner drives on. A policy that was made for the old level stops."""
        with self.changing() as game:
            game.change_level(level)
            self.greedy_episode = self._policy = None
            if self.driver in (Driver.SHOWING, Driver.SOLVED):
                self._drive(Driver.YOU)

    def reload_learner(self, learner: Learner) -> None:
        with self.changing() as game:
            game.reload_learner(learner)
            self.timeline.forget()
            self.trouble = None

    def close(self) -> None:
        with self.held():
            super().close()

    @contextmanager
    def _acting(self) -> Iterator[Game]:
        with self.held() as game:
            try:
                yield game
            finally:
                self.wake()
                self.on_change()

    def _drive(self, driver: Driver) -> None:
        if self.driver is Driver.YOU:
            self._begin_ramp()
        self.driver, self.episodes_left = driver, None
        super().pause(False)
        if driver is Driver.LEARNER:
            self.handed_over, self.trouble = True, None

    def _begin_ramp(self) -> None:
        if self.automatic:
            self.speed, self._steps_at_speed, self.rising = min(RAMP), 0, True

    def _follow_ramp(self, played: int) -> None:
        """By steps, not by the clock, so that a pause or a slow learner skips no stage."""
        self._steps_at_speed += played
        if self.rising and self._steps_at_speed >= self.speed * RAMP.get(self.speed, math.inf):
            self.speed, self._steps_at_speed = min(s for s in RAMP if s > self.speed), 0
            self.rising = self.speed < max(RAMP)

    def note_error(self, error: Exception) -> None:
        if isinstance(error, HatterError):
            self.trouble = str(error)
        else:
            self.on_error(error)

    def _failed(self, error: Exception) -> None:
        self.paused = True
        self.note_error(error)
        self.on_change()

    def _between_jobs(self) -> float | None:
        with self.held():
            return super()._between_jobs()

    def play(self, steps: int) -> tuple[int, float]:
        run, left = self.game.run, self.episodes_left
        before = run.episodes
        played = self._play(steps, left or FOR_EVER)
        if left is None and self.driver is Driver.LEARNER:
            self._follow_ramp(played)
        if left is not None:
            self.episodes_left = left - (run.episodes - before) or None
            self.paused = self.episodes_left is None
        # The interpreter holds the GIL, which the screen and the compiler need too.
        return played, 0.0 if run.kernel.fast and self.driver is Driver.LEARNER else SLICE

    def _play(self, steps: int, episodes: int) -> int:
        """Gives the steps that were played."""
        if self.driver is Driver.LEARNER:
            played = self.timeline.advance(steps, episodes, SLICE)
            self.futures = self.game.run.futures()  # here, since the next search overwrites them
            return played
        if self.driver is Driver.SOLVED and self._policy is not None:
            self.timeline.move(
                draw_action(self._policy, self.game.position.state, self._dice), SOLVED
            )
            return 1
        assert self.greedy_episode
        played = self.greedy_episode.advance(steps, SLICE)
        if self.greedy_episode.over:
            self.driver = self._after_showing
            self.paused = self.driver is not Driver.YOU
        return played
