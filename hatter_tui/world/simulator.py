"""What describes a world that has no table of outcomes: its state variables, and its physics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.random import Generator

from hatter_tui.world.arrays import Floats, Ints

BEFORE, AFTER = range(2)  # the two points of a step


class Variable(NamedTuple):
    """One number of a state. Features and maps cover it from `low` to `high`."""

    name: str  # of its column in a file
    low: float
    high: float
    cells: int = 1  # along it, for counting visits and for maps
    usual: float = 0.0  # where a map takes it to be, if it has only one cell
    symbol: str = ""  # on the screen, where not its name
    rbf_reach: float = 1.0  # the share of its range over which RBF centres are spread
    rbf_width: float = 0.5  # their σ, in spacings

    @property
    def label(self) -> str:
        return self.symbol or self.name

    @property
    def centres(self) -> Floats:
        """Of its cells."""
        if self.cells == 1:
            return np.array([self.usual])
        return self.low + (np.arange(self.cells) + 0.5) * ((self.high - self.low) / self.cells)

    def cell_of(self, values: Floats) -> Ints:
        """What lies outside the range is in the nearest cell."""
        along = (values - self.low) * (self.cells / (self.high - self.low))
        return np.asarray(np.clip(along, 0, self.cells - 1), np.int64)


class Physics(Protocol):
    """A NamedTuple of parameters. Its methods run interpreted and compiled alike."""

    def begin(self, points: Floats, rng: Generator) -> None:
        """Write the start of an episode to `points[AFTER]`."""

    def advance(self, points: Floats, action: int, rng: Generator) -> tuple[float, bool]:
        """Write `points[AFTER]` from `points[BEFORE]`. Gives the reward, and whether it ended."""

    def is_stopped(self) -> bool:
        """Whether it has cut the episode off itself."""


@dataclass(frozen=True, eq=False)
class Simulator:
    """A state is a point, with a number for each variable. The world's `states` are its cells."""

    variables: tuple[Variable, ...]
    new_physics: Callable[[], Physics]
    identity: object  # equal for simulators that play alike
    discrete: bool = False  # each cell is just one state, so a table will do
    repeatable: bool = True  # a point says all, so play can go on from any
    scored_by_steps: bool = False  # the aim is to last, so the return says little
    check: Callable[[Physics], None] = lambda physics: None  # raises what went wrong in a step

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(each.cells for each in self.variables)

    def cells_of(self, points: Floats) -> Ints:
        along = [each.cell_of(points[..., axis]) for axis, each in enumerate(self.variables)]
        return np.asarray(np.ravel_multi_index(along, self.shape))

    def describe(self, point: Sequence[float]) -> str:
        """Each variable to about a hundredth of its range."""
        return " ".join(
            f"{each.label}={value:z.{self.decimals(each)}f}"
            for each, value in zip(self.variables, point, strict=True)
        )

    def decimals(self, variable: Variable) -> int:
        return 0 if self.discrete else max(0, round(2 - np.log10(variable.high - variable.low)))
