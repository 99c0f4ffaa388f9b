"""Schedules and makes the fits of an offline method while it drives."""

from typing import TYPE_CHECKING, Any

import numpy as np

from hatter_tui.learners.agent import Agent
from hatter_tui.learners.approximators import Linear
from hatter_tui.learners.features import LinearQ
from hatter_tui.learners.learner import Learner, Settings
from hatter_tui.world import Floats, World
from hatter_tui.world.policies import best_actions

if TYPE_CHECKING:
    from hatter_tui.learners.offline.fit import Fit

GROWTH = 16  # a fit waits for a sixteenth more data, so that fitting costs ever less of the time
FIRST_FIT = 10  # steps
PAIRS_A_STEP = 64  # a fit writes the whole table, so in a large world it waits that much longer


class Refitter:
    def __init__(self, world: World, learner: Learner) -> None:
        self._world, self._learner = world, learner
        self._least = 0 if world.is_continuous else world.real.size // PAIRS_A_STEP
        self._due = np.array([max(FIRST_FIT, self._least)], np.int64)
        self._report: tuple[int, Settings, Fit] | None = None
        self.latest: Fit | None = None

    def arrays(self) -> dict[str, np.ndarray[Any, Any]]:
        return {"refit_due": self._due}

    def steps_to_next(self, steps: int) -> int:
        return max(0, int(self._due[0]) - steps)

    def refit(self, agent: Agent, settings: Settings, steps: int) -> None:
        """Fit, and let the actor follow the result."""
        self.latest = self._fit(agent, settings, keep=False)
        if isinstance(agent.approximator, Linear):
            self._follow_weights(agent, agent.approximator, self.latest)
        else:
            self._follow_table(agent, self.latest)
        self._due[0] = steps + max(settings["refit_every"], steps // GROWTH, self._least)

    def report(self, agent: Agent, settings: Settings) -> "Fit":
        """A fit on all the samples so far, of which the run itself knows nothing."""
        samples = int(agent.updates.sum())
        if self._report is None or self._report[:2] != (samples, settings):
            self._report = samples, settings, self._fit(agent, settings, keep=True)
        self.latest = self._report[2]
        return self.latest

    def forget(self) -> None:
        self._report = self.latest = None

    def _follow_table(self, agent: Agent, fit: "Fit") -> None:
        q, real = agent.q[:-1], self._world.real
        q[:] = np.where(real, fit.q, -np.inf)
        seen = fit.covered.any(axis=1)  # there, what ties but for rounding must tie exactly
        rows = q[seen]
        q[seen] = np.where(best_actions(rows, real[seen]), rows.max(axis=1, keepdims=True), rows)

    def _follow_weights(self, agent: Agent, linear: Linear, fit: "Fit") -> None:
        if fit.held:
            linear.weights[:] = fit.held.weights
            for name, array in getattr(fit.held.features, "arrays", dict)().items():
                getattr(linear.features, name)[:] = array
            linear.restore(agent.q)

    def _fit(self, agent: Agent, settings: Settings, keep: bool) -> "Fit":
        assert self._learner.fit
        samples, start = agent.memory.samples(self._world), None if keep else self._so_far(agent)
        return self._learner.fit(self._world, samples, settings, start, keep, hopeful=not keep)

    def _so_far(self, agent: Agent) -> Floats | LinearQ | None:
        """The Q to go on from, if there is one."""
        if isinstance(held := agent.approximator, Linear):
            return LinearQ(held.features, held.weights) if held.weights.any() else None
        return agent.q[:-1] if np.any(agent.q[:-1], where=self._world.real) else None
