"""The map of a simulated world, over two of its variables, and how a person plays it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hatter_tui.levels.layout import Layout, Spot, Words
from hatter_tui.text.numbers import counted
from hatter_tui.world import Bools, Ints, World
from hatter_tui.world.simulator import Simulator

MAP = 48, 24  # cells across and up


@dataclass(frozen=True, eq=False)
class SimulatedLayout(Layout):
    """A layer is one value of all the variables that are not on the map."""

    kind = "simulator"
    words = Words("cell", "step", "at")

    simulator: Simulator
    width: int  # the actions
    axes: tuple[int, ...]  # the variables that run across and, if there is another, up
    pace: float = 0.0  # steps a second, when a person plays. With 0, it is always turn by turn
    stars: Sequence[float] = ()
    target: float | None = None
    ends_in_a_fall: bool = False
    picture: str = ""  # what it looks like, if the app can draw that

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the map."""
        columns, rows, *_ = *(self.simulator.shape[axis] for axis in self.axes), 1
        return rows, columns

    @cached_property
    def states(self) -> Ints:
        """By layer, row and column."""
        cells = np.arange(math.prod(self.simulator.shape)).reshape(self.simulator.shape)
        last = np.moveaxis(cells, self.axes, (-1, -2)[: len(self.axes)])
        return last.reshape(-1, *self.shape)[:, ::-1]

    @cached_property
    def _places(self) -> Ints:
        order = np.argsort(self.states, axis=None)
        return np.stack(np.unravel_index(order, self.states.shape), axis=1)

    def spot_of(self, state: int) -> Spot:
        _, row, column = self._places[state].tolist()
        return row, column

    def state_on(self, spot: Spot, layer: int) -> int | None:
        return int(self.states[layer][spot])

    def nearest(self, row: int, column: int) -> Spot:
        rows, columns = self.shape
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    def layers(self) -> list[int]:
        return list(range(len(self.states)))

    def layer_of(self, state: int) -> int:
        return int(self._places[state, 0])

    def size_in_words(self, world: World, *, brief: bool) -> list[str]:
        kind = "continuous variable" if world.is_continuous else "whole-number variable"
        return [counted(world.n_variables, kind), counted(world.width, "action")]

    def is_fall(self, outcomes: Ints | slice) -> Bools:
        ends = np.arange(2 * self.width * self.states.size)[outcomes] % 2 == 1
        return np.asarray(ends & self.ends_in_a_fall)

    def happenings(self, outcome: int) -> list[str]:
        return ["it fell" if self.ends_in_a_fall else "the end"] * (outcome % 2)
