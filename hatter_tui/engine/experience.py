"""Steps that were played, and the bounded log that keeps the latest."""

from collections.abc import Iterable
from typing import NamedTuple, cast

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.simulator import AFTER, BEFORE


class Experience(NamedTuple):
    """Steps in the order of play, an entry each. A simulated world's states are cells."""

    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints  # `world.end` where the episode ended
    cut: Bools  # play broke off after this step, though the episode had not ended

    @property
    def points(self) -> Floats:
        """By step, the points before and after it. Only a simulated world's have any variables."""
        return np.zeros((len(self.state), 2, 0))

    def with_points(self, points: Floats) -> "Experience":
        if not points.shape[2]:
            return self
        found = _WithPoints(*self)
        vars(found)["given"] = points
        return found

    def checked(self, world: World) -> "Experience":
        """A copy that is safe for compiled code, with a cut wherever the next step is elsewhere."""
        state, action, next_state = (
            np.array(part, np.int64) for part in (self.state, self.action, self.next_state)
        )
        reward, cut = np.array(self.reward, np.float64), np.array(self.cut, np.bool_)
        points = np.array(self.points, np.float64, order="C")
        if not (
            len({len(part) for part in self}) == 1
            and ((state >= 0) & (state < world.n_states)).all()
            and ((action >= 0) & (action < world.n_actions[state])).all()
            and ((next_state >= 0) & (next_state <= world.end)).all()
            and points.shape == (len(state), 2, world.n_variables)
            and np.isfinite(reward).all()
            and np.isfinite(points).all()
        ):
            raise HatterError("The experience has a step that this level cannot have.")
        if world.simulator and (world.simulator.cells_of(points[:, BEFORE]) != state).any():
            raise HatterError("The experience is of another level: its points lie in other cells.")
        cut |= breaks_in(state, next_state, points)
        return Experience(state, action, reward, next_state, cut).with_points(points)

    @classmethod
    def joined(cls, chunks: Iterable["Experience"]) -> "Experience":
        *columns, points = map(np.concatenate, zip(*((*c, c.points) for c in chunks), strict=True))
        return Experience(*columns).with_points(points)


class _WithPoints(Experience):
    """The points are no field, so that any experience unpacks alike."""

    @property
    def points(self) -> Floats:
        return cast(Floats, vars(self)["given"])


def breaks_in(state: Ints, next_state: Ints, points: Floats) -> Bools:
    """The steps after which the next begins elsewhere, or there is none."""
    elsewhere = np.ones(len(state), np.bool_)
    moved = (points[:-1, AFTER] != points[1:, BEFORE]).any(axis=1)
    elsewhere[:-1] = (next_state[:-1] != state[1:]) | moved
    return elsewhere


class Log(NamedTuple):
    """A ring that the loop writes: step `i` is entry `i % capacity`. It may have no room at all."""

    outcome: Ints
    reward: Floats
    cut: Bools
    points: Floats  # before and after
    seen: Ints  # by outcome, since the beginning
    written: Ints  # one number: all the steps so far

    def write(self, slot: int, outcome: int, reward: float, cut: bool) -> None:
        self.outcome[slot], self.reward[slot], self.cut[slot] = outcome, reward, cut
        self.seen[outcome] += 1


def new_log(world: World, capacity: int) -> Log:
    return Log(
        np.zeros(capacity, np.int32),
        np.zeros(capacity),
        np.zeros(capacity, np.bool_),
        np.zeros((capacity, 2, world.n_variables)),
        np.zeros(len(world.reward) if capacity else 0, np.int64),
        np.zeros(1, np.int64),
    )
