"""Steps that were played, and the bounded log that keeps the latest."""

from typing import NamedTuple

import numpy as np

from hatter_tui.world import Bools, Floats, Ints, World


class Experience(NamedTuple):
    """Steps in the order of play, an entry each."""

    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints  # `world.end` where the episode ended
    cut: Bools  # play broke off after this step, though the episode had not ended


class Log(NamedTuple):
    """A ring that the loop writes: step `i` is entry `i % capacity`. It may have no room at all."""

    outcome: Ints
    reward: Floats
    cut: Bools
    seen: Ints  # by outcome, since the beginning
    written: Ints  # one number: all the steps so far


def new_log(world: World, capacity: int) -> Log:
    return Log(
        np.zeros(capacity, np.int32),
        np.zeros(capacity),
        np.zeros(capacity, np.bool_),
        np.zeros(len(world.reward) if capacity else 0, np.int64),
        np.zeros(1, np.int64),
    )


def experience_of(world: World, outcome: Ints, reward: Floats, cut: Bools) -> Experience:
    state, action = np.divmod(world.pair_of_outcome[outcome], world.width)
    return Experience(state, action, reward, world.next_state[outcome], cut)
