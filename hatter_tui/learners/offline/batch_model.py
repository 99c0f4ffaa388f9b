"""What a batch method asks of its samples, and the answers where states are continuous."""

import numpy as np

from hatter_tui.learners.offline.samples import PointSamples
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.simulator import BEFORE

# Features cannot tell whether a policy ever ends, and at γ = 1 one that does not has no value.
HIGHEST_GAMMA = 0.99


class BatchModel:
    """A Q, like a policy, has a number for each action of each state that a sample leads to."""

    world: World
    gamma: float
    steps: int
    meter: WorkMeter
    state: Ints  # with `action` and `reward`: by row, each of which has one target
    action: Ints
    reward: Floats
    has_ending: bool
    pessimistic: float  # the value of a state of which the data says nothing
    bound: float  # on any sound |Q|

    def zeros(self) -> Floats:
        raise NotImplementedError

    def max_over_actions(self, q: Floats) -> Floats:
        raise NotImplementedError

    def at_next_state(self, values: Floats) -> Floats:
        raise NotImplementedError

    def behaviour(self) -> Floats:
        """The policy to begin with."""
        raise NotImplementedError

    def greedy(self, q: Floats, present: Floats | None = None) -> Floats:
        raise NotImplementedError

    def remarks(self) -> str:
        """What a fit's note must add."""
        raise NotImplementedError


class PointModel(BatchModel):
    """A row is one sample. A Q has a column for each, and a row for each action."""

    def __init__(
        self, world: World, samples: PointSamples, meter: WorkMeter, hopeful: bool
    ) -> None:
        """A `hopeful` fit rates the unknown highest, as a learner must that is to go and see."""
        self.world, self.steps, self.meter = world, samples.steps, meter
        self.gamma = world.gamma if world.gamma < 1 else HIGHEST_GAMMA
        self.state, self.action, self.reward, ended, self.points = samples
        self.goes_on, self.has_ending = 1.0 - ended, bool(ended.any())
        edges = np.searchsorted(self.action, np.arange(world.width + 1)).tolist()
        self.rows = list(map(slice, edges, edges[1:]))  # by action
        horizon = 1 / (1 - self.gamma)
        worst, worst_ending = (self.reward[each].min(initial=0.0) for each in (~ended, ended))
        self.pessimistic = float(min(worst * horizon, worst_ending))
        self.unknown = (
            float(self.reward.max(initial=0.0) * horizon) if hopeful else self.pessimistic
        )
        self.bound = float(np.abs(self.reward).max()) * horizon

    def zeros(self) -> Floats:
        return np.zeros((self.world.width, self.steps))

    def max_over_actions(self, q: Floats) -> Floats:
        return np.asarray(q.max(axis=0))

    def at_next_state(self, values: Floats) -> Floats:
        return values * self.goes_on

    def behaviour(self) -> Floats:
        return self.zeros() + 1 / self.world.width

    def greedy(self, q: Floats, present: Floats | None = None) -> Floats:
        """Ties share. After an ending no action matters, so none is chosen."""
        best = q >= q.max(axis=0) - 1e-9 * self.bound
        return np.asarray(best * (self.goes_on / np.maximum(best.sum(axis=0), 1)))

    def remarks(self) -> str:
        discounted = self.gamma != self.world.gamma
        words = f" At γ = 1 features may have no answer, so it used {self.gamma}." * discounted
        assert self.world.simulator
        for each, values in zip(
            self.world.simulator.variables, self.points[:, BEFORE].T, strict=True
        ):
            if 2 * np.count_nonzero((values < each.low) | (values > each.high)) > len(values):
                span = f"{each.low:.3g} to {each.high:.3g}"
                words += f" Most of the data's {each.name} lies outside {span}: check its units."
        return words
