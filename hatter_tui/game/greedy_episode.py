"""One episode of a learner's greedy policy, played apart from its game."""

import numpy as np

from hatter_tui.engine.history import History
from hatter_tui.engine.loop import Position
from hatter_tui.engine.run import Run
from hatter_tui.game.game import Game
from hatter_tui.learners.prediction import FOLLOWER

LAPS = 3  # visits to one state that prove a walk with no chance in it to be a circle


class GreedyEpisode:
    """It has a `run`, a `position` and a `history`, as a game has, so a board can draw either."""

    def __init__(self, game: Game, seed: int) -> None:
        self.level, world = game.level, game.level.world
        policy = game.run.greedy_policy()
        self.run = Run(world, FOLLOWER, seed=seed, policy=policy, compile=game.compile)
        self.history = History(world, 1_000)
        self.score: float | None = None  # once the episode is over
        self.circles = False  # it was stopped, since it would go round until the cut
        certain = np.diff(world.first).reshape(world.real.shape) == 1
        certain &= isinstance(policy, np.ndarray) and policy == 1
        self._certain = certain.any(axis=1) & world.can_end

    @property
    def position(self) -> Position:
        return self.run.position

    @property
    def over(self) -> bool:
        return self.circles or self.score is not None

    def advance(self, steps: int, seconds: float) -> int:
        """Gives the steps that were played."""
        before = self.run.steps
        returns = self.run.advance(steps, 1, seconds=seconds, log=self.history.log)
        if len(returns):
            self.score = float(self.run.scores(returns)[0])
        else:
            world = self.run.world
            walk = world.pair_of_outcome[self.history.last_outcomes(1_000)] // world.width
            here = np.flatnonzero(walk == self.run.position.state)
            self.circles = len(here) >= LAPS and bool(self._certain[walk[here[-LAPS] :]].all())
        return self.run.steps - before
