"""Drawing one step of a world. These functions run interpreted and compiled alike."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.random import Generator

from hatter_tui.world.arrays import Bools, Floats, Ints
from hatter_tui.world.world import World


class Dynamics(NamedTuple):
    """A world as compiled code takes it. Unsigned indices spare it the test for negative ones."""

    first: Ints
    cumulative: Floats  # by outcome; or, if `alike`, for the outcomes of any one pair
    alike: bool  # every pair has the same chances, as on most grids
    next_state: Ints
    reward: Floats
    spread: Floats
    setback: Bools
    starts: Ints
    start_cumulative: Floats
    width: int
    end: int
    max_steps: int
    points: Floats  # with no variables: a state's number says all

    def draw_start(self, rng: Generator) -> int:
        chosen = draw_index(self.start_cumulative, 0, len(self.starts) - 1, rng)
        return int(self.starts[chosen])

    def draw_step(self, state: int, action: int, rng: Generator) -> tuple[int, float, int]:
        """The outcome's number, its reward, and the next state (`self.end` on an ending)."""
        pair = state * self.width + action
        if self.alike and len(self.cumulative) == 1:
            outcome = pair
        elif self.alike:  # the draw then need not wait for the pair, nor for memory
            each = len(self.cumulative)
            outcome = pair * each + draw_index(self.cumulative, 0, each - 1, rng)
        else:
            low, last = non_negative(int(self.first[pair])), int(self.first[pair + 1]) - 1
            outcome = draw_index(self.cumulative, low, last, rng)
        outcome = non_negative(outcome)
        reward = self.reward[outcome]
        if len(self.spread) and self.spread[outcome] > 0:
            reward += self.spread[outcome] * rng.standard_normal()
        return outcome, reward, int(self.next_state[outcome])

    def copy_points(self, ring: Floats, slot: int) -> None:
        pass

    def is_cut(self, length: int) -> bool:
        return length >= self.max_steps

    def is_setback(self, outcome: int) -> bool:
        return self.setback[outcome]  # type: ignore[no-any-return]


_known: WeakKeyDictionary[World, Dynamics] = WeakKeyDictionary()


def dynamics_of(world: World) -> Dynamics:
    if world not in _known:
        world.need_table("Imagining futures")
        each = int(world.first[1])
        alike = bool(
            (np.diff(world.first) == each).all()
            and (world.probability.reshape(-1, each) == world.probability[:each]).all()
        )
        first = world.first[:2] if alike else world.first
        _known[world] = Dynamics(
            _unsigned(world.first),
            _running_sums(world.probability[: first[-1]], first),
            alike,
            _unsigned(world.next_state),
            np.require(world.reward, np.float64, ["C", "W"]),
            np.require(world.spread, np.float64, ["C", "W"]),
            world.setback,
            _unsigned(world.starts),
            np.cumsum(world.start_probability),
            world.width,
            world.end,
            int(world.max_steps),
            np.zeros((2, 0)),
        )
    return _known[world]


def _unsigned(indices: Ints) -> Ints:
    return np.require(indices, np.int32, ["C", "W"]).view(np.uint32)


def _running_sums(probability: Floats, first: Ints) -> Floats:
    """Sums that start anew at each pair, so that no pair inherits the rounding of others."""
    sums = probability.astype(np.float64)
    at, stop = first[:-1] + 1, first[1:]
    while (inside := at < stop).any():
        at, stop = at[inside], stop[inside]
        sums[at] += sums[at - 1]
        at += 1
    return sums


def non_negative(index: int) -> int:
    """The index itself. The compiler then knows that it does not count from the end."""
    return index & 0x7FFFFFFF


def draw_below(count: int, rng: Generator) -> int:
    return int(rng.random() * count)


def draw_index(cumulative: Floats, low: int, last: int, rng: Generator) -> int:
    """An index from `low` to `last`. Where there is no choice, no random number is spent."""
    if low == last:
        return low
    chance = rng.random()
    while last - low > 8:
        middle = (low + last) >> 1
        if chance < cumulative[middle]:
            last = middle
        else:
            low = middle + 1
    chosen = low
    for index in range(low, last):  # counted, since a branch on chance cannot be predicted
        chosen += 1 if chance >= cumulative[index] else 0
    return chosen
