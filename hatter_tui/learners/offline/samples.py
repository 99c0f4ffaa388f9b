"""Experience reduced to its distinct transitions, which is all that a batch method needs."""

from typing import NamedTuple

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.world import Bools, Floats, Ints, World


class Samples(NamedTuple):
    """Sorted by state, action and next state. A step that ended leads to `world.end`."""

    state: Ints
    action: Ints
    next_state: Ints
    count: Ints  # type: ignore[assignment]
    reward_sum: Floats

    @property
    def steps(self) -> int:
        return int(self.count.sum())

    @classmethod
    def from_counts(cls, world: World, counts: Ints | Floats, reward_sums: Floats) -> "Samples":
        """From tallies indexed by the world's outcomes."""
        seen = np.flatnonzero(counts)
        pair, next_state = world.pair_of_outcome[seen], world.next_state[seen]
        return cls._merged(world, pair, next_state, counts[seen], reward_sums[seen])

    @classmethod
    def from_steps(
        cls, world: World, state: Ints, action: Ints, reward: Floats, next_state: Ints
    ) -> "Samples":
        """From single steps, which need not be ones that the world can produce."""
        if not len(state) == len(action) == len(reward) == len(next_state):
            raise HatterError("The arrays of the experience differ in length.")
        state, action, next_state = (np.asarray(a, np.int64) for a in (state, action, next_state))
        bounds = (state, world.n_states), (action, world.width), (next_state, world.end + 1)
        pair = state * world.width + action
        if len(pair) and not (
            all(numbers.min() >= 0 and numbers.max() < limit for numbers, limit in bounds)
            and world.real.ravel()[pair].all()
        ):
            raise HatterError("The experience has a state or an action that the level lacks.")
        if not np.isfinite(reward).all():
            raise HatterError("The experience has a reward that is not finite.")
        return cls._merged(world, pair, next_state, None, reward)

    @classmethod
    def _merged(
        cls, world: World, pair: Ints, next_state: Ints, counts: Ints | Floats | None, paid: Floats
    ) -> "Samples":
        keys = pair.astype(np.int64) * (world.end + 1) + next_state
        if world.real.size * (world.end + 1) <= 4 * len(keys):  # a bin for each beats sorting
            count = np.bincount(keys, counts)
            distinct = np.flatnonzero(count)
            count, reward_sum = count[distinct], np.bincount(keys, paid)[distinct]
        else:
            distinct, group = np.unique(keys, return_inverse=True)
            count, reward_sum = np.bincount(group, counts), np.bincount(group, paid)
        pair, next_state = np.divmod(distinct, world.end + 1)
        state, action = np.divmod(pair, world.width)
        return cls(state, action, next_state, count.astype(np.int64), reward_sum.astype(np.float64))


class PointSamples(NamedTuple):
    """Where states are continuous no two steps are alike, so each is kept. Sorted by action."""

    state: Ints  # its cell
    action: Ints
    reward: Floats
    ended: Bools
    points: Floats  # before and after

    @property
    def steps(self) -> int:
        return len(self.state)


def samples_of(
    world: World, state: Ints, action: Ints, reward: Floats, next_state: Ints, points: Floats
) -> Samples | PointSamples:
    if not world.is_continuous:
        return Samples.from_steps(world, state, action, reward, next_state)
    order = np.argsort(action.astype(np.uint8), kind="stable")
    columns = state, action, reward, next_state == world.end, points
    return PointSamples._make(each[order] for each in columns)
