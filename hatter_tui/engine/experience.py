"""Steps that were played, and the bounded log that keeps the latest."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.world import Bools, Floats, Ints, World


class Experience(NamedTuple):
    """Steps in the order of play, an entry each."""

    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints  # `world.end` where the episode ended
    cut: Bools  # play broke off after this step, though the episode had not ended

    def checked(self, world: World) -> "Experience":
        """A copy that is safe for compiled code, with a cut wherever the next step is elsewhere."""
        state, action, next_state = (
            np.array(part, np.int64) for part in (self.state, self.action, self.next_state)
        )
        reward, cut = np.array(self.reward, np.float64), np.array(self.cut, np.bool_)
        if not (
            len({len(part) for part in self}) == 1
            and ((state >= 0) & (state < world.n_states)).all()
            and ((action >= 0) & (action < world.n_actions[state])).all()
            and ((next_state >= 0) & (next_state <= world.end)).all()
            and np.isfinite(reward).all()
        ):
            raise HatterError("The experience has a step that this level cannot have.")
        cut |= np.append(next_state[:-1] != state[1:], True)
        return Experience(state, action, reward, next_state, cut)

    @classmethod
    def joined(cls, chunks: Iterable["Experience"]) -> "Experience":
        return cls(*map(np.concatenate, zip(*chunks, strict=True)))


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
