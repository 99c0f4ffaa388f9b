"""The `WorldKind` of grids: how they are built, checked and printed."""

from collections.abc import Mapping
from typing import Any

from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.scanner import MAP
from hatter_tui.levels.grid import checks, plain_text
from hatter_tui.levels.grid.building import grid_world
from hatter_tui.levels.grid.changes import changing_world, read_changes
from hatter_tui.levels.grid.layout import GridLayout, grid_of
from hatter_tui.levels.grid.reading import read_grid
from hatter_tui.levels.grid.schema import GRID, KEYS
from hatter_tui.levels.grid.tiles import Tile
from hatter_tui.levels.level import Level
from hatter_tui.levels.world_kind import WorldKind
from hatter_tui.world import World
from hatter_tui.world.build import TooLargeError


def _build(top: Mapping[str, Any], report: Report) -> tuple[World, GridLayout]:
    if top["look"] is not None:
        report.add(("look",), "look is for rooms. A grid is always drawn as its map.")
    if top["start"] is not None:
        report.add(("start",), "start is for rooms. On a grid, put an S on the map.")
    spec = read_grid(top["grid"], report)
    later = read_changes(top["grid"], spec, report)
    try:
        if later:
            specs = [spec, *later.values()]
            return changing_world(specs, list(later), top["gamma"], top["max_steps"])
        return grid_world(spec, top["gamma"], top["max_steps"])
    except TooLargeError as error:
        raise report.fatal(MAP, f"{error} Make the level smaller.") from None


def _assumed_rules(level: Level) -> str:
    world, layout = level.world, grid_of(level)
    tiles = [f"{tile.symbol} {effect}" for tile in layout.tiles_used if (effect := _effect(tile))]
    rules = [f"each step pays {layout.step_reward:g}", *tiles, "no slip", f"gamma {world.gamma:g}"]
    return f"A bare map has the default rules: {'; '.join(rules)}. A .toml file can change them."


def _effect(tile: Tile) -> str:
    effects = [
        tile.reward is not None and f"pays {tile.reward:g}",
        tile.ends and "ends the episode",
        tile.send_to and "sends you back to the start",
    ]
    return " and ".join(each for each in effects if each) + " on leaving" * tile.on_leave


GRID_KIND = WorldKind(
    name="grid",
    keys=KEYS,
    build=_build,
    draw_policy=plain_text.draw_policy,
    draw_state=plain_text.draw_state,
    check=checks.check_goals,
    warn=checks.warn,
    explain=checks.explain_best_policy,
    assumed_rules=_assumed_rules,
    homes=[(GRID, "right under [grid]")],
)
