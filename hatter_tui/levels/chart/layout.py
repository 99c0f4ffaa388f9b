"""The layout of a chart: states in rows and columns, by two of their variables."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hatter_tui.levels.diagrams import Chart, Diagram
from hatter_tui.levels.layout import Layout, Spot
from hatter_tui.levels.level import Level
from hatter_tui.text.numbers import counted
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.simulator import Variable

_SIGNS = {"left": "←<", "none": "·.", "right": "→>"}
MOST_EMPTY = 4  # places on a chart, for each state


def whole_variable(name: str, first: int, last: int) -> Variable:
    return Variable(name, first - 0.5, last + 0.5, last - first + 1)


def action_sign(names: Sequence[str], action: int, plain: bool = False) -> str:
    """One character: an arrow, or else its initial, or else the key that takes it."""
    name = names[action]
    other = name[0] if name.isalpha() else np.base_repr((action + 1) % 36, 36)
    return _SIGNS.get(name, 2 * other)[plain]


class ChartLayout(Layout):
    """A layer is one value of all the variables that are not on the chart."""

    kind = "chart"
    variables: Sequence[Variable]
    axes: tuple[int, ...]  # the variables that run across and, if there is another, up
    discrete = True
    amount = ""  # what the actions are amounts of, if their names are numbers
    most_layers = 1  # that are drawn side by side

    def lattice(self) -> Ints:
        """The state at each value of the variables, or −1."""
        shape = [each.cells for each in self.variables]
        return np.arange(math.prod(shape)).reshape(shape)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the chart."""
        columns, rows, *_ = *(self.variables[axis].cells for axis in self.axes), 1
        return rows, columns

    @cached_property
    def states(self) -> Ints:
        """By layer, row and column."""
        last = np.moveaxis(self.lattice(), self.axes, (-1, -2)[: len(self.axes)])
        return last.reshape(-1, *self.shape)[:, ::-1]

    @cached_property
    def _places(self) -> Ints:
        order = np.argsort(self.states, axis=None)[np.count_nonzero(self.states < 0) :]
        return np.stack(np.unravel_index(order, self.states.shape), axis=1)

    def spot_of(self, state: int) -> Spot:
        _, row, column = self._places[state].tolist()
        return row, column

    def state_on(self, spot: Spot, layer: int) -> int | None:
        return state if (state := int(self.states[layer][spot])) >= 0 else None

    def nearest(self, row: int, column: int) -> Spot:
        rows, columns = self.shape
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    def layers(self) -> list[int]:
        return list(range(len(self.states)))

    def layer_of(self, state: int) -> int:
        return int(self._places[state, 0])

    def layer_title(self, layer: int) -> str:
        return ""

    def size_in_words(self, world: World, *, brief: bool) -> list[str]:
        return [counted(world.n_states, "state"), counted(world.width, "action")]

    def codes(self, world: World) -> Floats:
        """By state and action, the number that a policy is drawn as."""
        return np.broadcast_to(np.arange(world.width, dtype=np.float64), world.real.shape)

    def diagrams(self, world: World, layer: int) -> list[Diagram]:
        return list(self.charts(world, layer))

    def charts(self, world: World, layer: int) -> list[Chart]:
        layers = self.layers() if len(self.states) <= self.most_layers else [layer]
        variables, codes = [self.variables[axis] for axis in self.axes], self.codes(world)
        names = () if self.amount else world.action_names[int(world.n_actions.argmax())]
        common = self.discrete, codes, dict(enumerate(names)), self.amount or "action"
        return [Chart(variables, self.states[at], *common, self.layer_title(at)) for at in layers]  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class CoordinatesLayout(ChartLayout):
    """Of any world whose coordinates are one or two whole numbers."""

    variables: Sequence[Variable]
    axes: tuple[int, ...]
    state_at: Ints

    def lattice(self) -> Ints:
        return self.state_at


def by_coordinates(world: World) -> CoordinatesLayout | None:
    """None unless each state has a place of its own, and most places have a state."""
    points = world.coordinates
    low, high = points.min(axis=0), points.max(axis=0)
    if len(low) > 2 or (points % 1).any() or np.prod(high - low + 1) > MOST_EMPTY * len(points):
        return None
    state_at = np.full((high - low + 1).astype(np.int64), -1)
    state_at[tuple((points - low).astype(np.int64).T)] = np.arange(len(points))
    variables = [
        whole_variable(n, int(a), int(b)) for n, a, b in zip("xy", low, high, strict=False)
    ]
    distinct = np.count_nonzero(state_at >= 0) == len(points)
    return CoordinatesLayout(variables, (0, 1)[: len(low)], state_at) if distinct else None


def chosen_codes(codes: Floats, chosen: Bools) -> Floats:
    """By state, the least in size of the chosen actions' codes. NaN where none is chosen."""
    least = np.where(chosen, np.abs(codes), np.inf).argmin(axis=-1)[..., None]
    return np.where(chosen.any(axis=-1), np.take_along_axis(codes, least, -1)[..., 0], np.nan)


def code_sign(labels: Mapping[float, str], code: float, plain: bool = False) -> str:
    if code != code:
        return ""
    if not labels:
        return f"{code:.0f}"
    name = labels[code]
    return name if name.isdecimal() else action_sign([*labels.values()], int(code), plain)


def chart_of(level: Level) -> ChartLayout:
    assert isinstance(level.layout, ChartLayout)
    return level.layout
