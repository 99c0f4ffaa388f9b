"""Reading and checking `[grid]`."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from hatter_tui.levels.format.diagnostics import Report, shown
from hatter_tui.levels.format.document import read_table
from hatter_tui.levels.format.scanner import MAP
from hatter_tui.levels.grid.map_text import map_rows, usual_width
from hatter_tui.levels.grid.schema import GRID
from hatter_tui.levels.grid.tiles import Tile, check_references, meant, read_tiles, tile_hint
from hatter_tui.world import MAX_STATES, Ints


@dataclass(frozen=True, eq=False)
class GridSpec:
    tiles: list[Tile]
    tile_at: Ints
    pickups: Ints  # cells
    wind: list[int]
    step_reward: float
    bump_reward: float
    slip: float
    gust: float
    moves: int


def read_grid(given: Mapping[str, Any], report: Report) -> GridSpec:
    """Raises if it has a mistake."""
    grid = read_table(GRID, given, ("grid",), report)
    tiles = read_tiles(grid["tiles"] or {}, grid["step_reward"], report)
    if "map" not in given:
        report.add(("grid",), 'The grid has no map. Add one, such as map = "S..G".')
    if grid["map"] is None:
        raise report.error()
    rows = _rows(grid["map"], grid["tiles"] or {}, report)
    width = usual_width(rows)
    symbols = {typed: meant(typed, tiles) for typed in set("".join(rows))}
    on_map = {symbol for symbol in symbols.values() if symbol in tiles}
    check_references(tiles, on_map, report)
    if not any(tiles[symbol].start for symbol in on_map):
        report.add(MAP, "The map has no start. Put an S where episodes begin.")
    wind = grid["wind"] or [0] * width
    if len(wind) != width:
        counts = f"wind has {len(wind):,} numbers but the map has {width:,} columns."
        report.add(("grid", "wind"), f"{counts} Give one for each column, 0 for no wind.")
    unknown = {typed for typed, symbol in symbols.items() if symbol not in tiles}
    _check_rows(rows, width, unknown, tiles, report)
    _check_pickups(
        rows, {typed for typed in symbols.keys() - unknown if tiles[symbols[typed]].pickup}, report
    )
    report.stop_if_wrong("grid")

    position = {symbol: index for index, symbol in enumerate(tiles)}
    index_of = np.zeros(ord(max(symbols)) + 1, dtype=np.int32)
    index_of[list(map(ord, symbols))] = [position[symbol] for symbol in symbols.values()]
    tile_at = index_of[np.frombuffer("".join(rows).encode("utf-32-le"), dtype="<u4")]
    bump_reward = grid["step_reward"] if grid["bump_reward"] is None else grid["bump_reward"]
    return GridSpec(
        tiles=list(tiles.values()),
        tile_at=tile_at.reshape(len(rows), width),
        pickups=np.flatnonzero(np.array([tile.pickup for tile in tiles.values()])[tile_at]),
        wind=wind,
        bump_reward=bump_reward,
        **{name: grid[name] for name in ("step_reward", "slip", "gust", "moves")},
    )


def _rows(typed: str | list[str], own_tiles: Container[str], report: Report) -> list[str]:
    too_large = f"The map has more than {MAX_STATES:,} cells, which is the limit. Make it smaller."
    if (typed.strip().count("\n") if isinstance(typed, str) else len(typed) - 1) >= MAX_STATES:
        raise report.fatal(MAP, too_large)
    rows = map_rows(typed, own_tiles)
    if not any(rows):
        raise report.fatal(MAP, "The map is empty. Draw rows of tiles, such as S..G")
    if sum(map(len, rows)) > MAX_STATES:
        raise report.fatal(MAP, too_large)
    return rows


def _check_rows(
    rows: list[str], width: int, unknown: set[str], tiles: Mapping[str, Tile], report: Report
) -> None:
    for number, row in enumerate(rows):
        if len(row) != width:
            fault = f"has {len(row):,} tiles" if row else "is blank"
            message = f"This row {fault}, where others have {width:,}. Make all rows equally long."
            report.add(MAP, message, cell=(number, max(min(len(row), width) - 1, 0)))
        if unknown and not unknown.isdisjoint(row):
            for typed in sorted(unknown.intersection(row)):
                column = row.index(typed)
                advice = f"Define it under [grid.tiles], or change it.{tile_hint(typed, tiles)}"
                if typed in ",\t":
                    advice = "Put exactly one between all the tiles of the map, or use none."
                elif typed == ";":
                    advice = "Between tiles, use commas, tabs or spaces."
                message = f"Unknown tile {shown(typed)} at r{number}c{column}. {advice}"
                report.add(MAP, message, cell=(number, column))


def _check_pickups(rows: list[str], symbols: set[str], report: Report) -> None:
    cells = "".join(rows)
    pickups = len(cells) - len(cells.translate(dict.fromkeys(map(ord, symbols))))
    most = (MAX_STATES // len(cells)).bit_length() - 1
    if pickups > most:
        report.add(
            MAP,
            f"Too many states: {len(cells):,} cells × 2^{pickups} for the pickups is past the "
            f"limit of {MAX_STATES:,}. A map of this size can have at most {most} pickups.",
        )
