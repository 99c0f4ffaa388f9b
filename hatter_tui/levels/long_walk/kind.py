"""The long walk (Sutton and Barto, example 7.1): a row of states, with an exit at each end."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import NUMBER, whole
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.parameters import parameter_kind
from hatter_tui.levels.rooms.layout import RoomsLayout
from hatter_tui.levels.state_table import draw_table
from hatter_tui.world import World
from hatter_tui.world.build import world_from_arrays

KEYS: Table = {
    "states": Field(whole(1, 100_000), "In the row. Episodes start in the middle.", 19),
    "left": Field(NUMBER, "What leaving on the left pays.", -1.0),
    "right": Field(NUMBER, "What leaving on the right pays.", 1.0),
}


class WalkLayout(RoomsLayout):
    kind = "long-walk"


def _build(
    values: Mapping[str, Any], gamma: float, max_steps: int, report: Report
) -> tuple[World, Layout]:
    count = values["states"]
    state, action = np.indices((count, 2))
    after = state + 2 * action - 1
    world = world_from_arrays(
        state,
        action,
        after,
        reward=(after < 0) * values["left"] + (after == count) * values["right"],
        ended=(after < 0) | (after == count),
        start=count // 2,
        gamma=gamma,
        max_steps=max_steps or min(10**9, max(1000, 20 * count**2)),  # a random walk is slow
        state_names=[str(state + 1) for state in range(count)],
        action_names=[("left", "right")] * count,
    )
    return world, WalkLayout(world, drawn_as="graph")


LONG_WALK_KIND = parameter_kind(
    "long-walk", "A row of states to walk along.", KEYS, _build, draw_table, {"gamma": 1.0}
)
