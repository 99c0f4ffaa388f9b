"""The solvers' model: a world's numbers alone, in a shape that can be cut down and merged."""

from typing import NamedTuple

import numpy as np

from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.policies import TIE


class Model(NamedTuple):
    """State `s` owns the pairs from `pairs[s]` up to `pairs[s + 1]`; the rest is as in `World`.

    A *chain* is a model with one pair to a state, which is what a fixed policy makes of a world.
    """

    pairs: Ints  # int32, by state, and one more
    first: Ints  # int32, by pair, and one more
    probability: Floats  # by outcome
    next_state: Ints  # int32, by outcome
    reward: Floats  # by pair: the mean, or −inf for an action that the state lacks
    gamma: float

    @property
    def n_states(self) -> int:
        return len(self.pairs) - 1

    @property
    def n_outcomes(self) -> int:
        return len(self.next_state)


def model_of(world: World) -> Model:
    world.need_table("An exact answer")
    world = world.possible
    pairs = np.arange(0, len(world.first), world.width, dtype=np.int32)
    gamma = float(world.gamma)
    model = Model(pairs, world.first, world.probability, world.next_state, np.empty(0), gamma)
    reward = by_pair(model, world.reward)
    if gamma == 1 and world.reward.min() < 0 < world.reward.max():
        reward = zero_if_rounding(reward, by_pair(model, np.abs(world.reward)))
    reward[world.first[1:] == world.first[:-1]] = -np.inf
    return model._replace(reward=reward)


def chain_of(world: World, policy: Floats) -> Model:
    world.need_table("An exact value")
    world = world.possible
    weight = policy.ravel()[world.pair_of_outcome]
    taken = (weight > 0).nonzero()[0]
    probability = weight[taken] * world.probability[taken]
    state, n = world.pair_of_outcome[taken] // world.width, world.n_states
    paid = probability * world.reward[taken]
    reward = zero_if_rounding(sums(state, paid, n), sums(state, np.abs(paid), n))
    first = taken.searchsorted(world.first[:: world.width]).astype(np.int32)
    pairs = np.arange(n + 1, dtype=np.int32)
    return Model(pairs, first, probability, world.next_state[taken], reward, float(world.gamma))


def zero_if_rounding(total: Floats, size: Floats) -> Floats:
    """A fair bet must pay exactly 0, since at γ = 1 a rounding error would add up for ever."""
    return np.where(np.abs(total) <= TIE * size, 0.0, total)


def sums(group: Ints, numbers: Floats | Bools, n_groups: int) -> Floats:
    return np.asarray(np.bincount(group, numbers, n_groups), dtype=np.float64)


def bounds(lengths: Ints) -> Ints:
    """Where each of some runs begins, and where the last one ends."""
    edges = np.zeros(len(lengths) + 1, dtype=np.int32)
    lengths.cumsum(out=edges[1:])
    return edges


def owners(edges: Ints) -> Ints:
    """The run that each item is in: of `model.pairs`, the state of each pair."""
    return np.arange(len(edges) - 1, dtype=np.int32).repeat(edges[1:] - edges[:-1])


def runs(begin: Ints, edges: Ints) -> Ints:
    """Runs of consecutive numbers, one from each beginning, as long as the `edges` say."""
    numbers = np.arange(edges[-1])
    numbers += (begin - edges[:-1]).repeat(edges[1:] - edges[:-1])
    return numbers


def by_pair(model: Model, by_outcome: Floats | Bools) -> Floats:
    """The expectation, for each pair, of a number given for each outcome."""
    present = model.first[1:] > model.first[:-1]
    means = np.zeros(len(present))
    means[present] = np.add.reduceat(model.probability * by_outcome, model.first[:-1][present])
    return means


def action_values(model: Model, values: Floats) -> Floats:
    """Q by pair, from V by state."""
    return model.reward + model.gamma * by_pair(model, np.append(values, 0.0)[model.next_state])


def select(model: Model, chosen: Ints, pairs: Ints, place: Ints | None = None) -> Model:
    """A model of the `chosen` pairs, owned as `pairs` says, with states renumbered by `place`."""
    begin = model.first[chosen]
    first = bounds(model.first[1:][chosen] - begin)
    outcomes = runs(begin, first)
    next_state = model.next_state.take(outcomes)
    if place is not None:
        next_state = place.take(next_state)
    probability = model.probability.take(outcomes)
    return Model(pairs, first, probability, next_state, model.reward[chosen], model.gamma)


def keeping(model: Model, allowed: Bools) -> Model:
    """The same states, with the allowed pairs only."""
    chosen = allowed.nonzero()[0]
    return select(model, chosen, chosen.searchsorted(model.pairs).astype(np.int32))


def following(model: Model, choice: Ints) -> Model:
    """The chain of a policy that takes the pair `choice[s]` in each state."""
    return select(model, choice, np.arange(model.n_states + 1, dtype=np.int32))


def places(kept: Bools) -> Ints:
    """New numbers for the kept states, in order. The others, and the end, become the new end."""
    count = kept.cumsum()
    return np.append(np.where(kept, count - 1, count[-1]), count[-1]).astype(np.int32)


def within(chain: Model, states: Ints) -> Model:
    """The chain among these states, in this order. Going anywhere else ends it."""
    numbers = np.arange(len(states) + 1, dtype=np.int32)
    place = np.full(chain.n_states + 1, len(states), dtype=np.int32)
    place[states] = numbers[:-1]
    return select(chain, states, numbers, place)
