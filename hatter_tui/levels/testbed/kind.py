"""The testbed (Sutton and Barto, section 2.3): a bandit whose means each seed draws anew."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import number, whole
from hatter_tui.levels.layout import Layout, Words
from hatter_tui.levels.parameters import parameter_kind
from hatter_tui.levels.rooms.layout import RoomsLayout
from hatter_tui.levels.state_table import draw_table
from hatter_tui.text.numbers import counted
from hatter_tui.world import MAX_ACTIONS, Floats, World
from hatter_tui.world.build import world_from_arrays
from hatter_tui.world.variants import Redrawn

KEYS: Table = {
    "arms": Field(whole(2, MAX_ACTIONS), "How many there are to pull.", 10),
    "mean": Field(
        number(-1e9, 1e9), "The mean of the normal distribution that their means come from.", 0.0
    ),
    "deviation": Field(number(0, 1e9), "Its standard deviation.", 1.0),
    "noise": Field(number(0, 1e9), "The standard deviation of one pull about its arm's mean.", 1.0),
}


@dataclass(frozen=True, eq=False)
class BanditLayout(RoomsLayout):
    kind = "testbed"
    scale: tuple[float, float] = (-1, 1)  # most pulls are inside it, whatever the seed

    @property
    def words(self) -> Words:
        return Words("room", "pull", "in the", "round", "pot ")

    def size_in_words(self, world: World, *, brief: bool) -> list[str]:
        return [counted(world.width, "arm")]


def _means(mean: float, deviation: float, arms: int, seed: int) -> Floats:
    """From another stream than the run's own."""
    return np.random.Generator(np.random.PCG64(seed)).normal(mean, deviation, arms)


def _build(
    values: Mapping[str, Any], gamma: float, max_steps: int, report: Report
) -> tuple[World, Layout]:
    arms, mean = values["arms"], values["mean"]
    world = world_from_arrays(
        0,
        np.arange(arms),
        0,
        spread=values["noise"],
        gamma=gamma,
        max_steps=max_steps,
        state_names=["parlour"],
        action_names=[tuple(str(arm + 1) for arm in range(arms))],
    )
    world = Redrawn(world, partial(_means, mean, values["deviation"], arms)).at(0, 0)
    reach = 2 * values["deviation"] + values["noise"] or 1.0
    return world, BanditLayout(world, scale=(mean - reach, mean + reach))


TESTBED_KIND = parameter_kind(
    "testbed",
    "Arms whose means each seed draws anew.",
    KEYS,
    _build,
    draw_table,
    {
        "gamma": 0.0,
        "max_steps": 50,
        "measure": "reward",
        "compare_steps": 1000,
        "settings": {"alpha": "1/n"},
    },
)
