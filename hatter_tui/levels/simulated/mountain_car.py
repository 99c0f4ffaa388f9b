"""The mountain car (Moore, 1990; Sutton and Barto, example 10.1): too weak to drive straight up."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from hatter_tui.levels.chart.plain_text import draw_policy
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import number
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.parameters import parameter_kind
from hatter_tui.levels.simulated.kind import playing_keys, rising
from hatter_tui.levels.simulated.layout import MAP, SimulatedLayout
from hatter_tui.world import Floats, World
from hatter_tui.world.simulated import simulated_world
from hatter_tui.world.simulator import AFTER, BEFORE, Simulator, Variable

ACTIONS = ("left", "none", "right")
WALL = -1.2

KEYS: Table = {
    "force": Field(number(0, 1), "What a push adds to the speed.", 0.001),
    "gravity": Field(number(0, 1), "What the steepest slope takes from it.", 0.0025),
    "top_speed": Field(number(0.001, 1), "In either direction.", 0.07),
    "goal": Field(number(-1, 3), "The place where an episode ends. The wall is at -1.2.", 0.5),
    "between": Field(
        rising(2, "two numbers, the lower first, such as [-0.6, -0.4]"),
        "The car starts at rest, somewhere between these places.",
        [-0.6, -0.4],
    ),
    **playing_keys(15, [-1000, -300, -170], "A person's score"),
}


class MountainCar(NamedTuple):
    """The state is the place x and the speed v. The hill's height is sin 3x."""

    force: float
    gravity: float
    top_speed: float
    goal: float
    first: float
    last: float
    # A place, and the slope there. Found a step early, it is ready by the time that it is wanted.
    ahead: Floats

    def begin(self, points: Floats, rng: Generator) -> None:
        points[AFTER, 0] = self.first + (self.last - self.first) * rng.random()
        points[AFTER, 1] = 0.0

    def advance(self, points: Floats, action: int, rng: Generator) -> tuple[float, bool]:
        x, v = points[BEFORE, 0], points[BEFORE, 1]
        slope = self.ahead[1] if self.ahead[0] == x else math.cos(3 * x)
        v = (v - self.gravity * slope - self.force) + self.force * action
        v = min(max(v, -self.top_speed), self.top_speed)
        x += v
        if x <= WALL:
            x, v = WALL, 0.0
        points[AFTER, 0], points[AFTER, 1] = x, v
        self.ahead[0], self.ahead[1] = x, math.cos(3 * x)
        return -1.0, x >= self.goal

    def is_stopped(self) -> bool:
        return False


class MountainCarLayout(SimulatedLayout):
    kind = "mountain-car"


def _build(
    values: Mapping[str, Any], gamma: float, max_steps: int, report: Report
) -> tuple[World, Layout]:
    given = *(values[name] for name in MountainCar._fields[:4]), *values["between"]

    def new_car() -> MountainCar:
        return MountainCar._make((*given, np.array([0.0, 1.0])))

    car = new_car()
    if not WALL <= car.first <= car.last < car.goal:
        message = f"The car must start between the wall at {WALL} and the goal at {car.goal:g}."
        raise report.fatal(("mountain-car", "between"), f"{message} Change between, or goal.")
    variables = (
        Variable("x", WALL, car.goal, MAP[0], (car.first + car.last) / 2),
        Variable("v", -car.top_speed, car.top_speed, MAP[1]),
    )
    simulator, stars = Simulator(variables, new_car, given), values["stars"]
    layout = MountainCarLayout(
        simulator, len(ACTIONS), (0, 1), values["pace"], stars, stars[-1], picture="hill"
    )
    return simulated_world(simulator, ACTIONS, gamma, max_steps), layout


_FITTED = {"features": "rbf", "centres": 6, "regressor": "linear", "epsilon": 0.1}
MOUNTAIN_CAR_KIND = parameter_kind(
    "mountain-car",
    "A car to drive out of a valley.",
    KEYS,
    _build,
    draw_policy,
    {
        "gamma": 1.0,
        "max_steps": 10_000,
        "learner": "sarsa",
        "settings": {
            "features": "tiles",
            "alpha": 0.5,
            "epsilon": 0.0,
            "mc": {"alpha": 0.1, "cut_after": 20},
            "lspi": _FITTED,
            "fqi": _FITTED | {"features": "bins", "bins": 24},
        },
    },
)
