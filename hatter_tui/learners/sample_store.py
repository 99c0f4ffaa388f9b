"""The samples of an offline method that drives in a simulated world, in memory that stays flat."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hatter_tui.learners.agent import Agent, Step
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.arrays import within
from hatter_tui.world.matching import Matching
from hatter_tui.world.simulator import AFTER, BEFORE

if TYPE_CHECKING:
    from hatter_tui.learners.offline.samples import PointSamples, Samples

CAPACITY, DISCRETE_CAPACITY = 20_000, 200_000
MOST_IN_A_CELL = 8  # for each action
SEARCH = 16  # slots that are looked at, for one to give up
SIZE, NEXT, INHERITED = range(3)


class SampleStore(NamedTuple):
    """Good play keeps to a few cells, and its steps would crowd out the failures that a fit needs.

    So a cell has a share, and a sample gives way only to one of a cell that has fewer.
    After an edit of the physics, each old sample stands in until its pair is tried again.
    """

    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints
    points: Floats  # before and after, where states are continuous
    kept: Ints  # by pair, not counting the inherited
    extent: Ints  # SIZE, the NEXT slot to look at, and how many of the first are INHERITED
    most: int  # for one pair

    def is_valid(self, world: World) -> bool:
        return (
            within(self.state, world.n_states)
            and within(self.action, world.width)
            and within(self.next_state, world.end + 1)
            and within(self.extent, len(self.state) + 1)
            and bool(np.isfinite(self.reward).all() and np.isfinite(self.points).all())
        )

    def carry(self, old: "SampleStore", matching: Matching) -> None:
        world = matching.new
        if matching.same_physics:
            for new, before in zip(self[:-1], old[:-1], strict=True):
                new[...] = before
        elif matching.same_variables and world.simulator and world.is_continuous:
            slots = old.in_use()
            for new, before in zip(self[:5], old[:5], strict=True):
                new[: len(slots)] = before[slots]
            self.state[:], onward = world.simulator.cells_of(self.points).T
            self.next_state[:] = np.where(self.next_state == matching.old.end, world.end, onward)
            self.extent[SIZE] = self.extent[INHERITED] = len(slots)

    def in_use(self) -> Ints:
        slots = np.arange(self.extent[SIZE])
        tried_again = self.kept[self.state[slots], self.action[slots]] > 0
        return np.asarray(slots[(slots >= self.extent[INHERITED]) | ~tried_again])

    def by_pair(self, world: World) -> Ints:
        return self.kept

    def samples(self, world: World) -> "Samples | PointSamples":
        from hatter_tui.learners.offline.samples import samples_of

        slots = self.in_use()
        columns: list[Any] = [each[slots] for each in self[:5]]
        return samples_of(world, *columns)

    def taken(self) -> tuple[Floats, Bools]:
        """The points of its samples, and which of them ended an episode."""
        slots = self.in_use()
        return self.points[slots], self.next_state[slots] == len(self.kept)

    def keep(self, agent: Agent, step: Step) -> None:
        held, action = agent.approximator, step.action
        state = held.state_in(step.state)
        agent.updates[state, action] += 1
        slot = self.slot_for(self.kept[state, action])
        if slot >= 0:
            self.kept[state, action] += 1
            self.state[slot], self.action[slot], self.reward[slot] = state, action, step.reward
            next_row = step.state if step.ended else step.next_state
            self.next_state[slot] = len(self.kept) if step.ended else held.state_in(next_row)
            held.copy_point(step.state, self.points, slot, BEFORE)
            held.copy_point(next_row, self.points, slot, AFTER)

    def slot_for(self, alike: int) -> int:
        """For a sample of a pair that has so many already, or −1 if it is not to be kept."""
        if alike >= self.most:
            return -1
        if self.extent[SIZE] < len(self.state):
            self.extent[SIZE] += 1
            return int(self.extent[SIZE] - 1)
        if self.extent[INHERITED]:
            self.extent[INHERITED] -= 1
            return int(self.extent[INHERITED])
        for _ in range(SEARCH):
            slot = self.extent[NEXT] = (self.extent[NEXT] + 1) % len(self.state)
            if self.kept[self.state[slot], self.action[slot]] > alike + 1:
                self.kept[self.state[slot], self.action[slot]] -= 1
                return int(slot)
        return -1

    def seeks_untried(self) -> bool:
        """Features say something of an action, even in a cell where it was never tried."""
        return bool(self.points.shape[2] == 0)


def new_store(world: World) -> SampleStore:
    continuous = world.is_continuous
    size = CAPACITY if continuous else DISCRETE_CAPACITY
    # A map's cell holds all values of any further variables, so it needs more.
    most = MOST_IN_A_CELL * 8 ** max(0, world.n_variables - 2) if continuous else size
    return SampleStore(
        np.zeros(size, np.uint32),
        np.zeros(size, np.uint8),
        np.zeros(size),
        np.zeros(size, np.uint32),
        np.zeros((size, 2, world.n_variables * continuous)),
        np.zeros(world.real.shape, np.int64),
        np.zeros(3, np.int64),
        most,
    )
