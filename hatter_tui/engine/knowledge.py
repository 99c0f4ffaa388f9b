"""What a learner knows, as panels and reports show it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.policies import TIE, greedy_actions, uniform_over

if TYPE_CHECKING:
    from hatter_tui.learners.offline.fit import Fit


class Knowledge:
    """A copy of some rows of a learner's tables, one for each state asked about."""

    def __init__(
        self,
        q: Floats,
        preferences: Floats,
        tried: Bools,
        failed: Bools,
        real: Bools,
        visits: Ints,
        tie: float = TIE,
    ) -> None:
        """`failed` marks what has only ever gone wrong. Values within `tie` count as equal."""
        self._tie, self._failed = tie, failed
        self.tried, self.real, self.visits = tried, real, visits.copy()
        self.diverged = not np.isfinite(q[tried]).all()
        self.q: Floats = np.where(tried & np.isfinite(q), q, np.nan)  # NaN: nothing is known
        self._ranking = self.q if preferences is q else preferences.copy()

    @classmethod
    def of_fit(cls, world: World, fit: "Fit", q: Floats) -> "Knowledge":
        """`q` is the fit's own, or that of one of its iterations."""
        failed = np.zeros_like(fit.covered) if fit.failed is None else fit.failed
        return cls(q, q, fit.covered, failed, world.real, fit.covered.astype(np.int64))

    def rows(self, rows: Ints) -> "Knowledge":
        """The knowledge of some of its states, by their places here."""
        q, ranking, tried = self.q[rows], self._ranking[rows], self.tried[rows]
        failed, real, visits = self._failed[rows], self.real[rows], self.visits[rows]
        return Knowledge(q, ranking, tried, failed, real, visits, self._tie)

    def hide_below(self, least: float) -> None:
        """Show lower values as unknown. The greedy actions stay as they are."""
        self.q = np.where(self.q < least, np.nan, self.q)

    @cached_property
    def greedy(self) -> Bools:
        """The best actions, ties included, as `greedy_actions` chooses them."""
        return greedy_actions(self._ranking, self.tried, self._failed, self.real, self._tie)

    @property
    def policy(self) -> Floats:
        return uniform_over(self.greedy)

    @property
    def arrows(self) -> Bools:
        """The greedy actions that are worth showing: those that were tried."""
        return self.greedy & self.tried

    @cached_property
    def values(self) -> Floats:
        """The Q of each state's greedy action. NaN where nothing is known."""
        return np.asarray(np.fmax.reduce(np.where(self.greedy, self.q, np.nan), axis=-1))
