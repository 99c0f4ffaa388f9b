"""The map of a simulated world, over two of its variables, and how a person plays it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hatter_tui.levels.chart.layout import ChartLayout
from hatter_tui.levels.layout import Words
from hatter_tui.text.numbers import counted
from hatter_tui.world import Bools, Ints, World
from hatter_tui.world.simulator import Simulator, Variable

MAP = 48, 24  # cells across and up


@dataclass(frozen=True, eq=False)
class SimulatedLayout(ChartLayout):
    kind = "simulator"

    simulator: Simulator
    width: int  # the actions
    axes: tuple[int, ...]
    pace: float = 0.0  # steps a second, when a person plays. With 0, it is always turn by turn
    stars: Sequence[float] = ()
    target: float | None = None
    ends_in_a_fall: bool = False
    picture: str = ""  # what it looks like, if the app can draw that

    @property
    def words(self) -> Words:
        return Words("cell", "step", "at")

    @property
    def variables(self) -> Sequence[Variable]:  # type: ignore[override]
        return self.simulator.variables

    @property
    def discrete(self) -> bool:  # type: ignore[override]
        return self.simulator.discrete

    def size_in_words(self, world: World, *, brief: bool) -> list[str]:
        kind = "continuous variable" if world.is_continuous else "whole-number variable"
        return [counted(world.n_variables, kind), counted(world.width, "action")]

    def is_fall(self, outcomes: Ints | slice) -> Bools:
        ends = np.arange(2 * self.width * self.states.size)[outcomes] % 2 == 1
        return np.asarray(ends & self.ends_in_a_fall)

    def happenings(self, outcome: int) -> list[str]:
        return ["it fell" if self.ends_in_a_fall else "the end"] * (outcome % 2)
