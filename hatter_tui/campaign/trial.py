"""A trial: a few pupils practise side by side for a stop's steps, and are held to its target."""

import math
from collections.abc import Callable

import numpy as np

from hatter_tui.campaign.stop import Stop
from hatter_tui.engine.loop import Position
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.judging import judge
from hatter_tui.game.game import Game
from hatter_tui.game.pacer import TURBO
from hatter_tui.game.race import Lane, Race
from hatter_tui.jit import Compile
from hatter_tui.levels.level import Level
from hatter_tui.levels.measures import MEASURES
from hatter_tui.solvers.evaluation import expected_score, never_ends
from hatter_tui.threads import OnError, do_nothing, reraise

PUPILS = 5
SECONDS = 8  # that it takes, unless it is hurried


class Trial(Race):
    """`scores` are there once it is over. The pupils first learn from what was `shown`."""

    def __init__(
        self,
        stop: Stop,
        level: Level,
        pupil: Entrant,
        shown: Game | None = None,
        compile: Compile = Compile.IN_BACKGROUND,
        on_change: Callable[[], object] = do_nothing,
        on_error: OnError = reraise,
    ) -> None:
        pupils = [pupil] * (PUPILS if stop.steps else 1)  # with no practice, luck plays no part
        super().__init__(level, pupils, stop.seed, compile, on_change, on_error)
        self.stop, self.speed = stop, max(stop.steps // SECONDS, 10)
        self._shown = (shown.history.experience(), shown.position) if shown else None
        self.scores: list[float] = []
        self._lost: list[bool] = []

    @property
    def steps(self) -> int:
        return min((lane.run.steps for lane in self.lanes if not lane.trouble), default=0)

    @property
    def passes(self) -> list[bool]:
        return [score >= self.stop.score_to_reach - 1e-9 for score in self.scores]

    @property
    def middle(self) -> int:
        """The pupil to show: the first, and afterwards the median one, who decides it."""
        return (
            int(np.argsort(self.scores, kind="stable")[len(self.scores) // 2]) if self.scores else 0
        )

    def is_lost(self, pupil: int) -> bool:
        """It has failed, and its greedy policy may never end."""
        return self._lost[pupil] and not self.passes[pupil]

    def hurry(self) -> None:
        self.speed = TURBO
        self.pause(False)

    def run_to_end(self) -> None:
        """On this thread, with nobody watching."""
        self.close()
        self.line_up()
        while not self.scores:
            self.play(TURBO)

    def line_up(self) -> None:
        lanes = []
        for number, pupil in enumerate(self.racers):
            run = pupil.new_run(self.level.world, self.seed + number, self.compile)
            if self._shown:
                past, at = self._shown
                run.replay(past)
                run.stand_at(Position(at.state, 0, at.episode_steps, at.episode_return))
            lanes.append(
                Lane(pupil, run, self.evaluator, MEASURES[run.world.score_word], by_steps=False)
            )
        self.lanes = lanes

    def play(self, steps: int) -> tuple[int, float]:
        left = self.stop.steps - self.steps
        if left > 0 and not all(lane.trouble for lane in self.lanes):
            return super().play(min(steps, left))
        self._lost = [self._never_ends(lane) for lane in self.lanes]
        self.scores, self.paused = [self._score(lane) for lane in self.lanes], True
        self._ask_evaluator()
        return 0, 0.0

    def _never_ends(self, lane: Lane) -> bool:
        if lane.trouble or self.stop.measure == "learning":
            return lane.score.lately is None
        exact = not self.level.world.simulator
        return (
            exact
            and self.level.world.can_end
            and never_ends(self.level.world, lane.run.knowledge().policy)
        )

    def _score(self, lane: Lane) -> float:
        if lane.trouble:
            return -math.inf
        if self.stop.measure == "learning":
            return -math.inf if lane.score.lately is None else lane.score.lately
        if self.level.world.simulator:
            return judge(self.level.world, lane.run.greedy_policy()).shown
        return expected_score(self.stop.judged_on.world, lane.run.knowledge().policy)
