"""A simulated world: making one, and drawing its steps."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from hatter_tui.world.arrays import Floats
from hatter_tui.world.build import check_size
from hatter_tui.world.names import LazyNames, Repeated
from hatter_tui.world.sampling import Dynamics, dynamics_of, non_negative
from hatter_tui.world.simulator import AFTER, BEFORE, Physics, Simulator
from hatter_tui.world.world import World


def simulated_world(
    simulator: Simulator, actions: Sequence[str], gamma: float, max_steps: int
) -> World:
    cells, width = math.prod(simulator.shape), len(actions)
    check_size(cells, width, 2 * cells * width)
    centres = np.meshgrid(*(each.centres for each in simulator.variables), indexing="ij")
    coordinates = np.stack(centres, axis=-1).reshape(cells, -1)
    next_state = np.full((cells, width, 2), cells, np.int32)
    next_state[:, :, 0] = np.arange(cells)[:, None]
    usual = np.array([each.usual for each in simulator.variables])
    return World(
        n_actions=np.full(cells, width, np.int32),
        first=np.arange(0, next_state.size + 1, 2, dtype=np.int32),
        probability=np.empty(0),
        next_state=next_state.ravel(),
        reward=np.zeros(next_state.size),
        spread=np.empty(0),
        setback=np.zeros(next_state.size, np.bool_),
        starts=simulator.cells_of(usual[None]).astype(np.int32),
        start_probability=np.ones(1),
        gamma=float(gamma),
        max_steps=max_steps,
        state_names=CellNames(simulator, coordinates),
        action_names=Repeated(tuple(actions), cells),
        coordinates=coordinates,
        simulator=simulator,
    )


class CellNames(LazyNames[str]):
    """Each is named by its centre."""

    def __init__(self, simulator: Simulator, centres: Floats) -> None:
        super().__init__(len(centres))
        self._simulator, self._centres = simulator, centres

    def _at(self, index: int) -> str:
        pairs = zip(self._simulator.variables, self._centres[index].tolist(), strict=True)
        return ",".join(
            f"{value:.{self._simulator.decimals(each) + (not self._simulator.discrete)}f}"
            for each, value in pairs
            if each.cells > 1
        )


class Simulation(NamedTuple):
    """One player's place in a simulated world, as compiled code takes it. See `Dynamics`."""

    physics: Physics
    points: Floats  # before the last step, and after it
    axes: tuple[tuple[float, float, int], ...]  # by variable: its low end, cells to a unit, cells
    width: int
    end: int
    max_steps: int

    def cell(self) -> int:
        cell = 0
        for axis in range(len(self.axes)):
            low, scale, cells = self.axes[axis]
            cell = cell * cells + place_in(cells, (self.points[AFTER, axis] - low) * scale)
        return cell

    def draw_start(self, rng: Generator) -> int:
        self.physics.begin(self.points, rng)
        return self.cell()

    def draw_step(self, state: int, action: int, rng: Generator) -> tuple[int, float, int]:
        for axis in range(len(self.axes)):
            self.points[BEFORE, axis] = self.points[AFTER, axis]
        reward, ended = self.physics.advance(self.points, action, rng)
        outcome = non_negative(2 * (state * self.width + action))
        return (outcome + 1, reward, self.end) if ended else (outcome, reward, self.cell())

    def copy_points(self, ring: Floats, slot: int) -> None:
        for axis in range(len(self.axes)):
            ring[slot, BEFORE, axis] = self.points[BEFORE, axis]
            ring[slot, AFTER, axis] = self.points[AFTER, axis]

    def is_cut(self, length: int) -> bool:
        return length >= self.max_steps or self.physics.is_stopped()

    def is_setback(self, outcome: int) -> bool:
        return False


def place_in(count: int, along: float) -> int:
    """Which of so many unit intervals. What lies outside is in the nearest, and NaN the first."""
    along = along if along > 0.0 else 0.0
    return non_negative(int(along if along < count - 1.0 else count - 1.0))


def new_dynamics(world: World) -> Dynamics | Simulation:
    """For one player. A table is shared by all."""
    if (simulator := world.simulator) is None:
        return dynamics_of(world)
    axes = tuple(
        (float(each.low), each.cells / (each.high - each.low), each.cells)
        for each in simulator.variables
    )
    points = np.zeros((2, len(axes)))
    return Simulation(
        simulator.new_physics(), points, axes, world.width, world.end, world.max_steps
    )
