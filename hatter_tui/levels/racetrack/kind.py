"""The racetrack (Sutton and Barto, exercise 5.12): speed carries over, and a crash starts again."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hatter_tui.levels.format.diagnostics import Report, shown
from hatter_tui.levels.format.map_text import map_rows
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import PROBABILITY, whole
from hatter_tui.levels.grid.layout import Event, grid_of
from hatter_tui.levels.grid.schema import ROWS
from hatter_tui.levels.grid.tiles import Tile
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.level import Level
from hatter_tui.levels.parameters import parameter_kind
from hatter_tui.levels.racetrack.building import FINISH, OFF, START, track_world
from hatter_tui.levels.racetrack.layout import PUSH_NAMES
from hatter_tui.text.lines import window
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.routes import greedy_route

MAP = "racetrack", "map"
MOST_PLACES = 250_000  # cells × velocities
MOST_SHOWN = 60  # rows, and steps of the route
TILES = {
    OFF: Tile("#", "off the track", color="#2f8f5b", wall=True),
    START: Tile("S", "start", start=True),
}
TILES = {0: Tile(".", "track"), **TILES, FINISH: Tile("G", "finish", "🏁", ends=True)}
KEYS: Table = {
    "map": Field(ROWS, "Rows of . track, # off it, S start and G finish. Cars go up and right."),
    "top_speed": Field(whole(1, 9), "In cells a step, up and to the right alike.", 4),
    "noise": Field(PROBABILITY, "The chance that a step's change of speed fails.", 0.1),
}


def _read_map(typed: str | list[str] | None, report: Report) -> Ints:
    rows = [row.upper() for row in map_rows(typed or "", ())]
    symbols, cells = {tile.symbol: at for at, tile in TILES.items()}, "".join(rows)
    for symbol in sorted(set(cells) - symbols.keys())[:10]:
        row = next(at for at, each in enumerate(rows, 1) if symbol in each)
        report.add(MAP, f"A track has no tile {shown(symbol)}, as in row {row}. Use . # S and G.")
    for symbol in (each for each in "SG" if each not in cells):
        report.add(MAP, f'The track needs a map with {symbol} on it, such as map = "S...G".')
    if uneven := [at for at, row in enumerate(rows) if len(row) != len(rows[0])]:
        report.add(MAP, f"Row {uneven[0] + 1} of the map is not as long as the first. Make it so.")
    report.stop_if_wrong()
    return np.array([symbols[each] for each in cells]).reshape(len(rows), -1)


def _build(
    values: Mapping[str, Any], gamma: float, max_steps: int, report: Report
) -> tuple[World, Layout]:
    tile_at, top = _read_map(values["map"], report), values["top_speed"]
    if tile_at.size > (most := MOST_PLACES // (top + 1) ** 2):
        raise report.fatal(MAP, f"At this top speed, a track may have {most:,} cells at most.")
    tiles = [TILES[at] for at in range(len(TILES))]
    world, layout = track_world(tiles, tile_at, top, values["noise"], gamma, max_steps)
    if not world.can_end:
        why = "Cars go only up and to the right, so put a G that way from an S."
        raise report.fatal(MAP, f"No car can reach the finish. {why}")
    return world, layout


def _draw_policy(
    level: Level, chosen: Bools, values: Floats | None, width: int, plain: bool
) -> str:
    """A map has no room for every speed, so this is one lap."""
    world, layout = level.world, grid_of(level)
    route = greedy_route(world, chosen.__getitem__, MOST_SHOWN)
    cells, moves = np.array([tile.symbol for tile in layout.tiles])[layout.tile_at], []
    for number, outcome in enumerate(route.outcomes, 1):
        state, action = world.origin(outcome)
        cells[layout.spot_of(state)] = str(number % 10)
        moves.append(PUSH_NAMES[action] + " (crash)" * bool(layout.events[outcome] & Event.FELL))
    row, column = layout.spot_of(int(world.starts[0]))
    part = np.ix_(window(row, MOST_SHOWN, len(cells)), window(column, width // 2, cells.shape[1]))
    lap = ", ".join(moves) + ("." if route.ends else ", and no finish.") if moves else "none yet."
    return "\n".join(
        ["One lap of the policy", *map(" ".join, cells[part]), f"Its changes of speed: {lap}"]
    )


RACETRACK_KIND = parameter_kind(
    "racetrack",
    "A bend to take at speed.",
    KEYS,
    _build,
    _draw_policy,
    {"gamma": 1.0, "max_steps": 1000},
)
