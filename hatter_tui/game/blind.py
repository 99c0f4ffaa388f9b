"""Blind play: the person and a learner get the same steps in a world that neither can see."""

import math

import numpy as np

from hatter_tui.experiments.entrants import Entrant
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner, Timing
from hatter_tui.learners.prediction import FOLLOWER
from hatter_tui.learners.registry import active
from hatter_tui.levels.level import Level
from hatter_tui.text.numbers import number
from hatter_tui.text.printable import printable
from hatter_tui.world.arrays import Floats, Ints
from hatter_tui.world.world import World

FEWEST_STEPS, MOST_USUAL_STEPS, MOST_STEPS = 60, 200, 1_600


class Side:
    """One player's own game. An ending starts the next episode, with what was found kept."""

    def __init__(self, game: Game, prize: float) -> None:
        self.game, self._prize = game, prize

    @property
    def outcomes(self) -> Ints:
        return self.game.history.moves()["outcome"]

    @property
    def paid(self) -> Floats:
        """By step, with any prize."""
        moves = self.game.history.moves()
        arrived = np.isin(moves["outcome"], self.game.level.arrivals)
        return np.asarray(moves["reward"] + self._prize * arrived)

    @property
    def tea(self) -> float:
        return float(self.paid.sum())


class BlindMatch:
    def __init__(
        self, level: Level, rival: Entrant, steps: int, par: float, seed: int, compile: Compile
    ) -> None:
        self.level, self.steps, self.seed = (level := level.frozen()), steps, seed
        # Where even the best episode only costs, standing still would do as well as arriving.
        costly = (level.world.reward[level.world.next_state != level.world.end] < 0).any()
        self.prize = float(math.ceil(-2 * par) * (par < 0 and costly and len(level.arrivals) > 0))
        self.you = Side(Game(level, FOLLOWER, seed=seed, compile=compile), self.prize)
        theirs = Game(level, rival.learner, active(rival.settings), seed, compile)
        self.rival = Side(theirs, self.prize)

    @property
    def over(self) -> bool:
        return self.you.game.steps >= self.steps

    @property
    def lead(self) -> float:
        """The person's. Sums that differ only by rounding are level."""
        return round(self.you.tea - self.rival.tea, 9)

    def move(self, action: int) -> None:
        """The person's move, if there is such a one, and the rival's."""
        you = self.you.game
        if not self.over and action < self.level.world.n_actions[you.position.state]:
            self.rival.game.drive(steps=1)  # first, since a student's rule may fail
            you.move(action)

    def line(self) -> str:
        """The result in one line, to compare with others who play the same level."""
        result = "won" if self.lead > 0 else "lost" if self.lead < 0 else "drew"
        rival = self.rival.game.run.learner.title
        return (
            f"Hatter {printable(self.level.source.stem)} · blind, {self.steps:,} steps · {result}"
            f" {number(self.you.tea, 1)} to {number(self.rival.tea, 1)} v {rival}"
            f" · try {self.seed + 1:,}"
        )


def usual_steps(world: World) -> int:
    """About enough to try each move once."""
    return min(max(round(int(world.n_actions.sum()), -1), FEWEST_STEPS), MOST_USUAL_STEPS)


def can_play_blind(learner: Learner) -> bool:
    """A planner draws its futures from the world's own rules, and so is never blind."""
    return learner.timing is not Timing.PLANNING
