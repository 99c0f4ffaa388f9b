"""The inverted pendulum of Lagoudakis and Parr (2003): a cup of tea on a pole, on a trolley."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from numpy.random import Generator

from hatter_tui.levels.chart.plain_text import draw_policy
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import number
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.parameters import parameter_kind
from hatter_tui.levels.simulated.kind import playing_keys
from hatter_tui.levels.simulated.layout import MAP, SimulatedLayout
from hatter_tui.world import Floats, World
from hatter_tui.world.simulated import simulated_world
from hatter_tui.world.simulator import AFTER, BEFORE, Simulator, Variable

ACTIONS = ("left", "none", "right")
FASTEST = 6.0  # radians a second, on the map. The usual pole falls at about 5

KEYS: Table = {
    "gravity": Field(number(0, 100), "In metres a second squared.", 9.8),
    "pole_mass": Field(number(0.01, 1000), "In kilograms.", 2.0),
    "cart_mass": Field(number(0.01, 1000), "In kilograms.", 8.0),
    "length": Field(number(0.01, 100), "From the hinge to the pole's middle, in metres.", 0.5),
    "force": Field(number(0, 10_000), "Of a push, in newtons.", 50.0),
    "noise": Field(number(0, 10_000), "The most that chance adds to any push, or takes.", 10.0),
    "step": Field(number(0.001, 0.5), "The seconds in one step.", 0.1),
    "wobble": Field(number(0, 1.5), "The angle and its rate start within this of 0.", 0.2),
    **playing_keys(2, [15, 40, 100], "The steps that a person must last"),
}


class Pendulum(NamedTuple):
    """The state is the angle θ, which is positive to the right, and its rate ω."""

    gravity: float
    pole_mass: float
    cart_mass: float
    length: float
    force: float
    noise: float
    seconds: float
    wobble: float

    def begin(self, points: Floats, rng: Generator) -> None:
        for axis in range(2):
            points[AFTER, axis] = self.wobble * (2 * rng.random() - 1)

    def acceleration(self, theta: float, omega: float, u: float) -> float:
        g, m, length = self.gravity, self.pole_mass, self.length
        k = 1 / (m + self.cart_mass)
        sin, cos = math.sin(theta), math.cos(theta)
        turning = g * sin - k * m * length * omega * omega * sin * cos - k * u * cos
        return turning / (4 * length / 3 - k * m * length * cos * cos)

    def advance(self, points: Floats, action: int, rng: Generator) -> tuple[float, bool]:
        """One step of the classical Runge-Kutta method."""
        theta, omega, h = points[BEFORE, 0], points[BEFORE, 1], self.seconds
        u = self.force * (action - 1) + self.noise * (2 * rng.random() - 1)
        speed = change = speeds = changes = 0.0
        for stage in range(4):
            ahead, weight = (h, 1.0) if stage in (0, 3) else (h / 2, 2.0)
            angle, speed = theta + ahead * speed, omega + ahead * change
            change = self.acceleration(angle, speed, u)
            speeds, changes = speeds + weight * speed, changes + weight * change
        points[AFTER, 0], points[AFTER, 1] = theta + h / 6 * speeds, omega + h / 6 * changes
        fell = abs(points[AFTER, 0]) > math.pi / 2
        return -1.0 if fell else 0.0, fell

    def is_stopped(self) -> bool:
        return False


class PendulumLayout(SimulatedLayout):
    kind = "pendulum"


# The paper's Gaussians lie at {−π/4, 0, π/4} × {−1, 0, 1}, and have σ = 1.
VARIABLES = (
    Variable("theta", -math.pi / 2, math.pi / 2, MAP[0], 0.0, "θ", 1 / 2, 4 / math.pi),
    Variable("omega", -FASTEST, FASTEST, MAP[1], 0.0, "ω", 1 / FASTEST, 1.0),
)


def _build(
    values: Mapping[str, Any], gamma: float, max_steps: int, report: Report
) -> tuple[World, Layout]:
    physics = Pendulum(*(values[name] for name in KEYS if name not in ("pace", "stars")))
    if values["stars"][0] < 1:
        raise report.fatal(("pendulum", "stars"), "stars count steps, so each must be 1 or more.")
    simulator = Simulator(VARIABLES, lambda: physics, physics, scored_by_steps=True)
    stars = [min(math.ceil(each), max_steps) for each in values["stars"]]
    layout = PendulumLayout(
        simulator, len(ACTIONS), (0, 1), values["pace"], stars, max_steps, True, "trolley"
    )
    return simulated_world(simulator, ACTIONS, gamma, max_steps), layout


_FITTED = {
    "features": "rbf",
    "centres": 3,
    "regressor": "linear",
    "epsilon": "0.2 to 0 over 50",
    "refit_every": 10,
}
PENDULUM_KIND = parameter_kind(
    "pendulum",
    "A pole to balance on a trolley.",
    KEYS,
    _build,
    draw_policy,
    {
        "max_steps": 3_000,
        "learner": "lspi",
        "settings": {
            "features": "tiles",
            "alpha": 0.1,
            "epsilon": 0.0,
            "lspi": _FITTED,
            "fqi": _FITTED,
        },
    },
)
