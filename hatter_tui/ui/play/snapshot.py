"""A snapshot of the game as a frame began. The learner plays on while the frame is drawn."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from hatter_tui.engine.history import last_episode
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.game.backups import backup_of
from hatter_tui.game.controls import Controls, Driver
from hatter_tui.game.explain import explain
from hatter_tui.game.game import SOLVED
from hatter_tui.game.greedy_episode import GreedyEpisode
from hatter_tui.learners.features import Active, LinearQ, active_at, weighted_sums
from hatter_tui.levels.layout import Spot
from hatter_tui.text.lines import window
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.world import Floats, Ints

MOST_ROWS = 2_000  # of the tables, around the state in focus
MOST_MOVES = 1_000


class FeaturesHere(NamedTuple):
    held: LinearQ
    active: Active  # with one slot

    @property
    def q(self) -> Floats:
        return np.asarray(weighted_sums(self.active, self.held.weights)[0])

    def listed(self) -> list[tuple[int, float]]:
        """Each active feature with its amount, the largest first."""
        features = self.held.features
        each = (features.feature(self.active, 0, at) for at in range(features.n_active()))
        return sorted(each, key=lambda pair: -abs(pair[1]))


class Snapshot:
    def __init__(
        self, controls: Controls, showing: GreedyEpisode | None, cursor: Spot | None
    ) -> None:
        game = controls.game
        self._run, shown, states = game.run, showing or game, game.level.world.n_states
        self.position = shown.position
        self.moves = shown.history.moves(shown.history.steps - MOST_MOVES)
        solved = controls.driver is Driver.SOLVED or game.player == SOLVED
        self.explanation = explain(game.level, shown.run, "solved" if solved else "yours")
        episode = last_episode(game.level.world, self.moves)["outcome"]
        self.backup = backup_of(game.run, episode, controls.futures)
        under = Scene(game.level, self.position.state).state_at(cursor) if cursor else None
        self.state = self.position.state if under is None else under  # which panels are about
        self.point = self.position.point if under is None else ()  # else the middle of its cell
        self.probabilities = self._run.probabilities(self.state, self.point)
        self.rows = window(self.state, MOST_ROWS, states)
        self._knowledge = self._run.knowledge(slice(self.rows.start, self.rows.stop), fresh=False)

    @cached_property
    def features(self) -> FeaturesHere | None:
        if (held := self._run.weighted(fresh=False)) is None:
            return None
        point = self.point or self._run.world.coordinates[self.state]
        return FeaturesHere(held, active_at(held.features, np.array([point])))

    def knowledge(self, states: Ints) -> Knowledge:
        """A board that shows more of a large world than was copied reads the tables themselves."""
        if self.rows.start <= states.min() and states.max() < self.rows.stop:
            return self._knowledge.rows(states - self.rows.start)
        return self._run.knowledge(states, fresh=False)

    @property
    def prefers_untried(self) -> bool:
        """Whether π and the greedy action differ here, because untried actions start high."""
        known, chances = self.knowledge(np.array([self.state])), self.probabilities
        tried, greedy = known.tried[0, : len(chances)], known.greedy[0, : len(chances)]
        return not self._run.linear and bool(
            (greedy & tried).any() and not tried[chances == chances.max()].any()
        )
