"""A snapshot of the game as a frame began. The learner plays on while the frame is drawn."""

import numpy as np

from hatter_tui.engine.history import last_episode
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.game.backups import backup_of
from hatter_tui.game.controls import Controls, Driver
from hatter_tui.game.explain import explain
from hatter_tui.game.game import SOLVED
from hatter_tui.game.greedy_episode import GreedyEpisode
from hatter_tui.levels.layout import Spot
from hatter_tui.text.lines import window
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.world import Ints

MOST_ROWS = 2_000  # of the tables, around the state in focus
MOST_MOVES = 1_000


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
        self.probabilities = self._run.probabilities(self.state)
        self.rows = window(self.state, MOST_ROWS, states)
        self._knowledge = self._run.knowledge(slice(self.rows.start, self.rows.stop), fresh=False)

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
        return bool((greedy & tried).any() and not tried[chances == chances.max()].any())
