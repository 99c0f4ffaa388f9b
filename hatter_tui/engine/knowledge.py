"""What a learner knows, as panels and reports show it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hatter_tui.learners.agent import Agent
from hatter_tui.learners.approximators import Linear
from hatter_tui.learners.features import Active, LinearQ, active_at, weighted_sums
from hatter_tui.learners.forest import Forest
from hatter_tui.learners.learner import Learner, Settings
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.policies import TIE, greedy_actions, uniform_over

if TYPE_CHECKING:
    from hatter_tui.learners.offline.fit import Fit


RUNAWAY = 1e3  # times the largest return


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
        bound: float = np.inf,
    ) -> None:
        """`failed` marks what has only ever gone wrong. Values within `tie` count as equal.

        One whose size has reached the `bound` has diverged.
        """
        self._tie, self._failed, self._bound = tie, failed, bound
        self.tried, self.real, self.visits = tried, real, visits.copy()
        self.diverged = not (np.abs(q[tried]) < bound).all()
        self.q: Floats = np.where(tried & np.isfinite(q), q, np.nan)  # NaN: nothing is known
        self._ranking = self.q if preferences is q else preferences.copy()

    @classmethod
    def of_fit(cls, world: World, fit: "Fit", q: Floats) -> "Knowledge":
        """`q` is the fit's own, or that of one of its iterations."""
        failed = np.zeros_like(fit.covered) if fit.failed is None else fit.failed
        return cls(q, q, fit.known, failed, world.real, fit.covered.astype(np.int64))

    def rows(self, rows: Ints) -> "Knowledge":
        """The knowledge of some of its states, by their places here."""
        q, ranking, tried = self.q[rows], self._ranking[rows], self.tried[rows]
        failed, real, visits = self._failed[rows], self.real[rows], self.visits[rows]
        return Knowledge(q, ranking, tried, failed, real, visits, self._tie, self._bound)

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


class Reader:
    """Reads the knowledge of one agent. It keeps the features of the states, which never change."""

    def __init__(self, world: World, learner: Learner) -> None:
        self._world, self._learner = world, learner
        self._active: Active | None = None

    def knowledge(
        self, agent: Agent, settings: Settings, fit: "Fit | None", rows: Ints | slice
    ) -> Knowledge:
        visits, real, bound = agent.visits[rows], self._world.real[rows], np.inf
        failed = (visits > 0) & (agent.setbacks[rows] == visits)
        if fit:
            q, tried = fit.q[rows], fit.known[rows]
        elif isinstance(held := agent.approximator, Linear):
            q = self.weighted(LinearQ(held.features, held.weights), rows)
            first = settings.get("initial_q", 0.0)
            moved = ~(np.abs(q - first) <= TIE * abs(first))
            tried = real & moved.any(axis=1, keepdims=True)  # by an update here, or nearby
            bound = RUNAWAY * (abs(first) + self._largest_return)
        else:
            q, tried = agent.q[rows], agent.updates[rows] > 0
        preferences = agent.preferences[rows] if self._learner.preferences else q
        tie = TIE if fit else 0.0  # as the actor sees it
        return Knowledge(q, preferences, tried, failed, real, visits, tie, bound)

    @cached_property
    def _largest_return(self) -> float:
        """A simulator does not say what it may pay, so there it is a generous guess."""
        world = self._world
        reward = np.abs(world.reward).max() + world.spread.max(initial=0)
        return float(1e3 if world.simulator else reward or 1) * world.horizon

    def weighted(self, linear: LinearQ, rows: Ints | slice) -> Floats:
        """Its features at some states, with these weights."""
        if self._active is None or isinstance(linear.features, Forest):  # which is regrown
            self._active = active_at(linear.features, self._world.coordinates)
        return weighted_sums(
            Active(self._active.number[rows], self._active.amount[rows]), linear.weights
        )
