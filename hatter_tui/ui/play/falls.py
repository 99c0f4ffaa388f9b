"""Who fell how often. The game counts all falls together, so each learner's are told apart here."""

from weakref import WeakKeyDictionary

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.game.game import Game
from hatter_tui.levels.level import Event, GridLayout


class Falls:
    def __init__(self, game: Game) -> None:
        self._game, layout = game, game.level.layout
        events = layout.events if isinstance(layout, GridLayout) else np.zeros(0, np.int64)
        self._outcomes = np.flatnonzero(events & Event.FELL)
        self._recount()

    def counts(self) -> tuple[int, int] | None:
        """The person's and the chosen learner's, if there is anywhere to fall."""
        if not len(self._outcomes):
            return None
        if self._game.steps < self._settled_at:
            self._recount()
        own, others = self._totals()
        return own, max(0, self._by_run.get(self._game.run, 0) + others - self._settled)

    def settle(self) -> None:
        """Call it before another learner may take the seat."""
        if counts := self.counts():
            self._by_run[self._game.run] = counts[1]
            self._settled, self._settled_at = self._totals()[1], self._game.steps

    def _totals(self) -> tuple[int, int]:
        history = self._game.history
        own = int(np.isin(history.own["outcome"], self._outcomes).sum())
        return own, int(history.log.seen[self._outcomes].sum()) - own

    def _recount(self) -> None:
        """A learner that is younger than the game is spared the falls from before its time."""
        game, history = self._game, self._game.history
        self._by_run: WeakKeyDictionary[Run, int] = WeakKeyDictionary()
        self._settled = self._settled_at = 0
        born = game.steps - game.run.steps
        if born > 0 and born >= history.oldest:
            moves = history.moves(born)
            theirs = moves["outcome"][~np.isin(moves["step"], history.own["step"])]
            self._settled = self._totals()[1] - int(np.isin(theirs, self._outcomes).sum())
            self._settled_at = born
