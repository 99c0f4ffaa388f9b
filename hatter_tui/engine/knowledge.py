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
        self, q: Floats, guide: Floats, tried: Bools, real: Bools, visits: Ints, tie: float = TIE
    ) -> None:
        """`tie` is how near two values must be to count as equal."""
        self._tie = tie
        self.tried, self.real, self.visits = tried, real, visits.copy()
        self.diverged = not np.isfinite(q[tried]).all()
        self.q: Floats = np.where(tried & np.isfinite(q), q, np.nan)  # NaN: nothing is known
        self._ranking = self.q if guide is q else guide.copy()

    @classmethod
    def of_fit(cls, world: World, fit: "Fit", q: Floats) -> "Knowledge":
        """`q` is the fit's own, or that of one of its iterations."""
        return cls(q, q, fit.known, world.real, fit.covered.astype(np.int64))

    @cached_property
    def greedy(self) -> Bools:
        """The best of the tried actions, ties included; every action where none was tried."""
        return greedy_actions(self._ranking, self.tried, self.real, self._tie)

    @property
    def policy(self) -> Floats:
        return uniform_over(self.greedy)

    @cached_property
    def values(self) -> Floats:
        """The Q of each state's greedy action. NaN where nothing is known."""
        return np.asarray(np.fmax.reduce(np.where(self.greedy, self.q, np.nan), axis=-1))
