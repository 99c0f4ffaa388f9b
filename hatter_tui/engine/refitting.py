"""Schedules and makes the fits of an offline method while it drives."""

from typing import TYPE_CHECKING, Any

import numpy as np

from hatter_tui.learners.agent import Agent
from hatter_tui.learners.learner import Learner, Settings
from hatter_tui.world import World
from hatter_tui.world.policies import best_actions

if TYPE_CHECKING:
    from hatter_tui.learners.offline.fit import Fit

GROWTH = 16  # a fit waits for a sixteenth more data, so that fitting costs ever less of the time
FIRST_FIT = 10  # steps
PAIRS_A_STEP = 64  # a fit writes the whole table, so in a large world it waits that much longer


class Refitter:
    def __init__(self, world: World, learner: Learner) -> None:
        self._world, self._learner = world, learner
        self._least = world.real.size // PAIRS_A_STEP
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
        q, real = agent.q[:-1], self._world.real
        q[:] = np.where(real, self.latest.q, -np.inf)
        seen = self.latest.covered.any(axis=1)  # there, what ties but for rounding must tie exactly
        rows = q[seen]
        q[seen] = np.where(best_actions(rows, real[seen]), rows.max(axis=1, keepdims=True), rows)
        self._due[0] = steps + max(settings["refit_every"], steps // GROWTH, self._least)

    def report(self, agent: Agent, settings: Settings) -> "Fit":
        """A fit on all the samples so far, of which the run itself knows nothing."""
        samples = int(agent.memory.times.sum())
        if self._report is None or self._report[:2] != (samples, settings):
            self._report = samples, settings, self._fit(agent, settings, keep=True)
        self.latest = self._report[2]
        return self.latest

    def forget(self) -> None:
        self._report = self.latest = None

    def _fit(self, agent: Agent, settings: Settings, keep: bool) -> "Fit":
        from hatter_tui.learners.offline.samples import Samples

        assert self._learner.fit
        samples = Samples.from_counts(self._world, agent.memory.times, agent.memory.reward_sum)
        start = None if keep or not np.any(agent.q[:-1], where=self._world.real) else agent.q[:-1]
        return self._learner.fit(self._world, samples, settings, start, keep)
