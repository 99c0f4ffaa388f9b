"""Jack's car rental (Sutton and Barto, example 4.2): move cars by night, to rent them by day."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hatter_tui.levels.chart.layout import ChartLayout, whole_variable
from hatter_tui.levels.chart.plain_text import draw_policy
from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import NUMBER, number, whole
from hatter_tui.levels.layout import Layout, Words
from hatter_tui.levels.parameters import parameter_kind
from hatter_tui.world import MAX_ACTIONS, Floats, World
from hatter_tui.world.build import check_size, world_from_arrays
from hatter_tui.world.simulator import Variable

_TAIL = 400  # terms of a Poisson distribution, past which nothing is left at the largest mean
_MEANS = value_types.numbers(2, number(0, 100), "two numbers from 0 to 100, such as [3, 4]")
KEYS: Table = {
    "cars": Field(whole(1, 40), "The most that a lot holds. Any more vanish.", 20),
    "most_moved": Field(whole(0, (MAX_ACTIONS - 1) // 2), "In one night.", 5),
    "rents": Field(_MEANS, "The mean requests in a day, at each lot.", [3, 4]),
    "returns": Field(_MEANS, "The mean cars that come back in a day, at each lot.", [3, 2]),
    "price": Field(NUMBER, "What a rented car pays.", 10.0),
    "move_cost": Field(NUMBER, "What it costs to move a car.", 2.0),
}


@dataclass(frozen=True, eq=False)
class CarRentalLayout(ChartLayout):
    """An action moves so many cars from the first lot to the second, or back if negative."""

    kind, axes, amount = "car-rental", (1, 0), "cars moved to the second lot"
    variables: Sequence[Variable]
    moved: Floats  # by state and action
    values: Mapping[str, Any]  # of its table

    @property
    def words(self) -> Words:
        return Words("cars", "day", "at", "month", "move ")

    def codes(self, world: World) -> Floats:
        return self.moved

    def cars_in(self, state: int) -> tuple[int, int]:
        return divmod(state, self.variables[1].cells)


def _capped_poisson(mean: float, most: int) -> Floats:
    """The chance of 0 to `most`, where `most` takes the whole tail."""
    chances = np.exp(-mean) * np.cumprod(np.append(1.0, mean / np.arange(1, _TAIL)))
    return np.append(chances[:most], chances[most:].sum())


def _one_lot(cars: int, rents: float, returns: float) -> tuple[Floats, Floats]:
    """By the cars at dawn and at dusk: the chance of that, and the mean rented on such a day."""
    refilled = np.zeros((cars + 1, cars + 1))
    for left in range(cars + 1):
        refilled[left, left:] = _capped_poisson(returns, cars - left)
    chance, rented = np.zeros_like(refilled), np.zeros_like(refilled)
    for dawn in range(cars + 1):
        requests, after = _capped_poisson(rents, dawn), refilled[dawn::-1]
        chance[dawn], rented[dawn] = requests @ after, (requests * np.arange(dawn + 1)) @ after
    return chance, rented / np.where(chance, chance, 1)


def _build(
    values: Mapping[str, Any], gamma: float, max_steps: int, report: Report
) -> tuple[World, Layout]:
    cars, most = values["cars"], min(values["most_moved"], values["cars"])
    lots = np.indices((cars + 1, cars + 1)).reshape(2, -1)
    moved = np.arange(2 * most + 1) - np.minimum(lots[1], most)[:, None]
    state, action = np.nonzero(moved <= np.minimum(lots[0], most)[:, None])
    check_size(len(moved), 2 * most + 1, len(state) * len(moved))
    moves = moved[state, action]
    dawn = np.minimum(lots[:, state] + [-moves, moves], cars)
    (first, first_rents), (second, second_rents) = (
        [table[at] for table in _one_lot(cars, rents, returns)]
        for at, rents, returns in zip(dawn, values["rents"], values["returns"], strict=True)
    )
    takings = values["price"] * (first_rents[:, :, None] + second_rents[:, None, :])
    names = np.split(moves.astype(str), np.flatnonzero(action == 0)[1:])
    world = world_from_arrays(
        state[:, None, None],
        action[:, None, None],
        np.arange(len(moved)).reshape(cars + 1, -1),
        reward=takings - values["move_cost"] * np.abs(moves)[:, None, None],
        probability=first[:, :, None] * second[:, None, :],
        start=cars // 2 * (cars + 2),
        gamma=gamma,
        max_steps=max_steps,
        state_names=[f"{one},{two}" for one, two in lots.T.tolist()],
        action_names=[tuple(each.tolist()) for each in names],
        coordinates=lots.T,
    )
    variables = [whole_variable(name, 0, cars) for name in ("first lot", "second lot")]
    return world, CarRentalLayout(variables, moved[:, : world.width].astype(np.float64), values)


CAR_RENTAL_KIND = parameter_kind(
    "car-rental",
    "Two lots of cars to rent.",
    KEYS,
    _build,
    draw_policy,
    {"gamma": 0.9, "max_steps": 30},
)
