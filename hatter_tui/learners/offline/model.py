"""What the samples say of the world: the empirical model, which every backup goes through."""

import numpy as np

from hatter_tui.learners.offline.samples import Samples
from hatter_tui.world import Bools, Floats, Ints, World

SMALL = 200  # states up to which NumPy alone is quicker than SciPy's sparse routines


class Model:
    """Only the states and pairs that the data covers, each numbered from 0.

    A link is a transition from a pair to a covered state. What the other transitions are worth
    is already in `reward`: 0 for an ending, `pessimistic` where the data gives out.

    A policy is a share for each pair. A state whose shares are all 0 rests in a loop that pays 0.
    """

    def __init__(self, world: World, samples: Samples) -> None:
        self.world, self.gamma, self.steps = world, world.gamma, samples.steps
        heads, source = _runs(samples.state * world.width + samples.action)
        self.state, self.action = samples.state[heads], samples.action[heads]  # by pair
        self.count: Floats = np.bincount(source, samples.count).astype(np.float64)
        self.first, self.owner = _runs(self.state)  # each state's first pair; each pair's state
        self.states = self.state[self.first]
        self.size = len(self.states)

        paid = np.bincount(source, samples.reward_sum) / self.count
        horizon = 1 / (1 - self.gamma) if self.gamma < 1 else max(world.max_steps, self.size + 1)
        worst = float((samples.reward_sum / samples.count).min(initial=0.0))
        self.pessimistic = worst * horizon
        self.bound = max(float(paid.max(initial=0.0)), -worst) * horizon  # on any sound |Q|

        number = np.full(world.end + 1, -1)
        number[self.states] = np.arange(self.size)
        target, ended = number[samples.next_state], samples.next_state == world.end
        probability = samples.count / self.count[source]
        self.has_ending = bool(ended.any())
        self.can_rest = np.zeros(self.size, dtype=bool)
        self._link(source, target, probability)
        if self.gamma == 1 and self.size:
            if worst < 0:
                unknown = np.bincount(source, (target < 0) & ~ended) > 0
                self.can_rest = self._resting_states((paid == 0) & ~unknown)
            # Data that only goes round in circles says no more of a state than no data does.
            stranded = np.isinf(self.steps_to_leave(self.count, self.can_rest))
            if stranded.any():
                target = np.where((target >= 0) & stranded[target], -1, target)
                self._link(source, target, probability)
        unknown = (target < 0) & ~ended
        self.gives_out = bool(unknown.any())
        lost = np.bincount(source, probability * unknown)
        self.reward = paid + self.gamma * self.pessimistic * lost

    def _link(self, source: Ints, target: Ints, probability: Floats) -> None:
        inside = target >= 0
        self.source, self.target = source[inside], target[inside]
        self.probability = probability[inside]
        self.origin = self.owner[self.source]
        self.leaves = np.bincount(source, ~inside) > 0  # by pair

    def expected(self, values: Floats) -> Floats:
        """For each pair, the mean over its samples of the next state's value."""
        weighted = self.probability * values[self.target]
        return np.asarray(np.bincount(self.source, weighted, len(self.state)), dtype=np.float64)

    def backup(self, values: Floats) -> Floats:
        """For each pair, the mean over its samples of r + γ V(s′)."""
        return self.reward + self.gamma * self.expected(values)

    def best_values(self, q: Floats) -> Floats:
        best = np.maximum.reduceat(q, self.first)
        return np.maximum(best, 0.0, out=best, where=self.can_rest)

    def by_state(self, by_pair: Floats | Bools) -> Floats:
        return np.asarray(np.bincount(self.owner, by_pair, self.size), dtype=np.float64)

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
        best = self.best_values(q)
        policy = self.first_of(q >= best[self.owner])
        if present is None:
            return policy
        margin = 1e-11 * np.abs(best) + 1e-14 * np.abs(best).max()
        mixed = self.by_state(present > 0) > 1
        stays = ~mixed & (self.by_state(present * q) >= best - margin)
        return np.where(stays[self.owner], present, policy)

    def steps_to_leave(self, policy: Floats, resting: Bools) -> Floats:
        """The fewest links from each state to one that rests or may leave; infinite if none."""
        taken = policy > 0
        exits = resting | (self.by_state(taken & self.leaves) > 0)
        used = taken[self.source]
        return _distances(exits, self.origin[used], self.target[used])

    def table(self, q: Floats) -> Floats:
        """A whole Q-table, pessimistic where there is no data."""
        table = np.full(self.world.real.shape, self.pessimistic)
        table[self.state, self.action] = q
        return table

    def _resting_states(self, free: Bools) -> Bools:
        """The states from which `free` pairs alone can be played for ever, or to an ending."""
        if not free.any():
            return self.can_rest
        left = self.by_state(free)
        links = np.flatnonzero(free[self.source])
        links = links[np.argsort(self.target[links], kind="stable")]
        into = np.searchsorted(self.target[links], np.arange(self.size + 1)).tolist()
        sources, owner = self.source[links].tolist(), self.owner.tolist()
        fallen = np.flatnonzero(left == 0).tolist()
        for state in fallen:
            for pair in sources[into[state] : into[state + 1]]:
                if free[pair]:
                    free[pair] = False
                    left[owner[pair]] -= 1
                    if not left[owner[pair]]:
                        fallen.append(owner[pair])
        return left > 0


def _runs(keys: Ints) -> tuple[Ints, Ints]:
    """Where each run of equal keys begins, and the run that each key is in."""
    begins = np.ones(len(keys), dtype=bool)
    begins[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(begins), np.cumsum(begins) - 1


def _distances(goals: Bools, origin: Ints, target: Ints) -> Floats:
    distance = np.where(goals, 0.0, np.inf)
    if len(goals) > SMALL and goals.any():
        from scipy.sparse import csgraph, csr_matrix

        backwards = csr_matrix((np.ones(len(origin)), (target, origin)), (len(goals),) * 2)
        found = csgraph.dijkstra(
            backwards, indices=np.flatnonzero(goals), unweighted=True, min_only=True
        )
        return np.asarray(found)
    reached, steps = goals.copy(), 0
    while len(fresh := origin[reached[target] > reached[origin]]):
        steps += 1
        reached[fresh], distance[fresh] = True, steps
    return distance
