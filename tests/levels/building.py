"""Short ways to build a level from a text."""

import json

import pytest

from hatter_tui.levels.format.diagnostics import LevelError
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.load import build_level


def build(text, kind="toml", gamma=None):
    return build_level(Source(kind, text, "x", gamma))


def grid_text(rows, options="", top=""):
    return f"{top}\n[grid]\nmap = {json.dumps(rows)}\n{options}\n"


def problems(text, kind="toml", gamma=None):
    with pytest.raises(LevelError) as caught:
        build(text, kind, gamma)
    return caught.value.problems


def drawn(level):
    layout = level.layout
    return ["".join(layout.tiles[index].symbol for index in row) for row in layout.tile_at]


def step(level, state, action):
    """The chance of each (next state or None, reward)."""
    world = level.world
    number = world.state_names.index(state)
    chances = {}
    for p, following, reward, ended in world.outcomes(
        number, world.action_names[number].index(action)
    ):
        key = (None if ended else world.state_names[following], reward)
        chances[key] = chances.get(key, 0) + p
    return chances
