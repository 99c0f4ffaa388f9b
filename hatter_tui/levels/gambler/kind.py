"""The gambler (Sutton and Barto, example 4.3): stake coins on a flip, to reach a goal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hatter_tui.levels.chart.layout import ChartLayout, whole_variable
from hatter_tui.levels.chart.plain_text import draw_policy
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import PROBABILITY, whole
from hatter_tui.levels.layout import Layout, Words
from hatter_tui.levels.parameters import parameter_kind
from hatter_tui.text.numbers import counted
from hatter_tui.world import MAX_ACTIONS, Floats, World
from hatter_tui.world.build import world_from_arrays
from hatter_tui.world.simulator import Variable

KEYS: Table = {
    "heads": Field(PROBABILITY, "The chance that a stake is won.", 0.4),
    "goal": Field(whole(2, 2 * MAX_ACTIONS + 1), "The coins that win, and pay 1.", 100),
    "coins": Field(whole(1, 2 * MAX_ACTIONS), "At the start. Without it, any number is as likely."),
}


@dataclass(frozen=True, eq=False)
class GamblerLayout(ChartLayout):
    """State `s` has `s + 1` coins, and action `a` stakes `a + 1`."""

    kind, axes, amount = "gambler", (0,), "stake"
    variables: Sequence[Variable]
    world: World
    heads: float

    @property
    def goal(self) -> int:
        return self.world.n_states + 1

    @property
    def words(self) -> Words:
        return Words("coins", "flip", "with", before_action="stake ")

    def codes(self, world: World) -> Floats:
        return super().codes(world) + 1

    def title_of(self, state: int) -> str:
        return counted(state + 1, "coin")

    def is_heads(self, outcome: int) -> bool:
        state, after = self.world.origin(outcome)[0], self.world.next_state[outcome]
        return bool(self.world.reward[outcome] if after == self.world.end else after > state)

    def happenings(self, outcome: int) -> list[str]:
        return ["heads" if self.is_heads(outcome) else "tails"]


def _build(
    values: Mapping[str, Any], gamma: float, max_steps: int, report: Report
) -> tuple[World, Layout]:
    goal, heads = values["goal"], values["heads"]
    if (first := values["coins"]) and first >= goal:
        raise report.fatal(("gambler", "coins"), f"coins must be fewer than the goal of {goal}.")
    stakes = [range(1, min(coins, goal - coins) + 1) for coins in range(1, goal)]
    pairs = np.array([(coins, stake) for coins, each in enumerate(stakes, 1) for stake in each])
    coins, stake = pairs[:, :1], pairs[:, 1:]
    after = coins + stake * np.array([1, -1])
    world = world_from_arrays(
        coins - 1,
        stake - 1,
        after - 1,
        reward=after == goal,
        probability=[heads, 1 - heads],
        ended=(after == 0) | (after == goal),
        start=first - 1 if first else np.ones(goal - 1),
        gamma=gamma,
        max_steps=max_steps,
        state_names=[str(coins) for coins in range(1, goal)],
        action_names=[tuple(map(str, each)) for each in stakes],
        coordinates=np.arange(1, goal),
    )
    return world, GamblerLayout([whole_variable("coins", 1, goal - 1)], world, heads)


GAMBLER_KIND = parameter_kind(
    "gambler", "Coins to stake on a flip.", KEYS, _build, draw_policy, {"gamma": 1.0}
)
