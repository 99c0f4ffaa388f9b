"""The empirical model of some samples, which every backup of a batch method goes through."""

from functools import cached_property

import numpy as np

from hatter_tui.learners.offline.batch_model import BatchModel
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.solvers.model import Model, bounds, sums, zero_if_rounding
from hatter_tui.solvers.numerics import graph
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Bools, Floats, Ints, World


class EmpiricalModel(BatchModel):
    """Only the states and pairs that the data covers, each numbered from 0.

    A link is a transition from a pair to a state. It leads *out*, to the number `size`, where the
    episode ended or the data gives out. What it is worth there is already part of `reward`.

    A policy is a share for each pair. A state whose shares are all 0 rests in a loop that pays 0.
    """

    def __init__(self, world: World, samples: Samples, meter: WorkMeter) -> None:
        self.world, self.gamma, self.steps, self.meter = world, world.gamma, samples.steps, meter
        heads, self.source = _runs(samples.state * world.width + samples.action)  # source: by link
        self.state, self.action = samples.state[heads], samples.action[heads]  # by pair
        self.first, self.owner = _runs(self.state)  # each state's first pair; each pair's state
        self.states = self.state[self.first]
        self.size = len(self.states)
        self.count = self.by_pair(samples.count)
        self.probability = samples.count / self.count[self.source]

        paid = self.by_pair(samples.reward_sum), self.by_pair(np.abs(samples.reward_sum))
        self.reward = zero_if_rounding(*paid) / self.count
        horizon = 1 / (1 - self.gamma) if self.gamma < 1 else max(world.max_steps, self.size + 1)
        worst = float((samples.reward_sum / samples.count).min(initial=0.0))
        self.pessimistic = worst * horizon
        self.bound = max(float(self.reward.max()), -worst) * horizon  # on any sound |Q|

        number = np.full(world.end + 1, self.size, dtype=np.int32)
        number[self.states] = np.arange(self.size)
        self.target = number[samples.next_state]
        ended = samples.next_state == world.end
        self.has_ending = bool(ended.any())
        self._resting = np.zeros(len(self.state), dtype=bool)  # pairs that go on for nothing
        self.can_rest = np.zeros(self.size, dtype=bool)
        if self.gamma == 1:
            self._bound_loops(self.by_pair((self.target == self.size) & ~ended) == 0)
        unknown = (self.target == self.size) & ~ended
        self.gives_out = bool(unknown.any())
        self.reward += self.gamma * self.pessimistic * self.by_pair(self.probability * unknown)

    def _bound_loops(self, followed_up: Bools) -> None:
        """Give every state a finite value at γ = 1: it can rest, or it can find a way out."""
        free = followed_up & (self.reward == 0)
        if self.pessimistic < 0 and free.any():
            stuck = np.append(self.by_state(free) == 0, False)
            self._resting = graph.avoiding(self._predecessors, stuck, free, self.meter)
            self.can_rest = self.by_state(self._resting) > 0
        # Data that only goes round in circles says no more of a state than no data does.
        stranded = self.steps_out(self.count > 0, self.can_rest) == graph.UNREACHED
        if stranded.any():
            self.target[stranded[self.target]] = self.size
            del self._predecessors

    @cached_property
    def _predecessors(self) -> graph.Predecessors:
        edges = bounds(np.bincount(self.owner)), bounds(np.bincount(self.source))
        model = Model(*edges, self.probability, self.target, self.reward, self.gamma)
        return graph.predecessors_of(model, self.meter)

    def steps_out(self, allowed: Bools, resting: Bools) -> Ints:
        """The fewest steps in which allowed pairs may lead out or to rest. The last cell is 0."""
        return graph.distances(self._predecessors, np.append(resting, True), allowed, self.meter)

    def by_pair(self, by_link: Floats | Bools | Ints) -> Floats:
        return sums(self.source, np.asarray(by_link, dtype=np.float64), len(self.state))

    def by_state(self, by_pair: Floats | Bools) -> Floats:
        return sums(self.owner, by_pair, self.size)

    def at_next_state(self, values: Floats) -> Floats:
        """For each pair, the mean of V(s′) over its samples."""
        return self.by_pair(self.probability * np.concatenate((values, (0.0,)))[self.target])

    def max_over_actions(self, q: Floats) -> Floats:
        best = np.maximum.reduceat(q, self.first)
        return np.maximum(best, 0.0, out=best, where=self.can_rest)

    def zeros(self) -> Floats:
        return np.zeros(len(self.state))

    def remarks(self) -> str:
        worth = f"{self.pessimistic:,.6g}"
        return f" Where the data gives out, a state is taken to be worth {worth}." * self.gives_out

    def safe_start(self) -> Floats:
        """A Q to iterate from: 0, but low at γ = 1, where a loop holds on to too high a value."""
        if self.gamma < 1:
            return self.zeros()
        # Twice: a way out may cost that much, and then lead to a state with no data.
        return np.where(self._resting, 0.0, 2 * self.pessimistic)

    def behaviour(self) -> Floats:
        """The policy that chooses each action as often as the data does."""
        return self.count / self.by_state(self.count)[self.owner]

    def first_of(self, candidates: Bools) -> Floats:
        """The policy that takes each state's first candidate, and rests if it has none."""
        found = np.flatnonzero(candidates)
        policy = np.zeros(len(candidates))
        policy[found[_runs(self.owner[found])[0]]] = 1.0
        return policy

    def greedy(self, q: Floats, present: Floats | None = None) -> Floats:
        """A best action in each state. The `present` one stays if it ties, or ties would cycle."""
        best = self.max_over_actions(q)
        policy = self.first_of(q >= best[self.owner])
        if present is None:
            return policy
        margin = 1e-11 * np.abs(best) + 1e-14 * np.abs(best).max()
        mixed = self.by_state(present > 0) > 1
        stays = ~mixed & (self.by_state(present * q) >= best - margin)
        return np.where(stays[self.owner], present, policy)

    def table(self, q: Floats) -> Floats:
        """A whole Q-table, pessimistic where there is no data."""
        table = np.full(self.world.real.shape, self.pessimistic)
        table[self.state, self.action] = q
        return table


def _runs(keys: Ints) -> tuple[Ints, Ints]:
    """Where each run of equal keys begins, and the run that each key is in."""
    begins = np.ones(len(keys), dtype=bool)
    begins[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(begins), np.cumsum(begins) - 1
