"""Reading and checking `[grid]`."""

from bisect import bisect_right
from collections.abc import Container, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from hatter_tui.levels.format.bare_map import level_text
from hatter_tui.levels.format.diagnostics import Report, listed, shown
from hatter_tui.levels.format.document import read_table
from hatter_tui.levels.format.map_text import TOO_MANY_CELLS, map_rows, usual_width
from hatter_tui.levels.format.scanner import MAP
from hatter_tui.levels.grid.schema import GRID
from hatter_tui.levels.grid.tiles import (
    Tile,
    check_references,
    likely_keys,
    meant,
    read_tiles,
    tile_hint,
    tile_list,
)
from hatter_tui.text.numbers import counted
from hatter_tui.world import MAX_STATES, Ints

MOST_UNKNOWN = 8  # symbols: a file with more is something else than a map
MOST_PASTED = 2_500  # cells of a map that a message repeats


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
    unknown = {typed for typed, symbol in symbols.items() if symbol not in tiles}
    if unknown:
        _check_symbols(given, rows, unknown, tiles, report)
    mistyped = any("start" in likely_keys(typed) for typed in unknown)
    if not (mistyped or any(tiles[symbol].start for symbol in on_map)):
        report.add(MAP, "The map has no start. Put an S where episodes begin.")
    wind = grid["wind"] or [0] * width
    if len(wind) != width:
        counts = f"wind has {len(wind):,} numbers but the map has {width:,} columns."
        report.add(("grid", "wind"), f"{counts} Give one for each column, 0 for no wind.")
    _check_lengths(rows, width, report)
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
    if (typed.strip().count("\n") if isinstance(typed, str) else len(typed) - 1) >= MAX_STATES:
        raise report.fatal(MAP, TOO_MANY_CELLS)
    rows = map_rows(typed, own_tiles)
    if not any(rows):
        raise report.fatal(MAP, "The map is empty. Draw rows of tiles, such as S..G")
    if sum(map(len, rows)) > MAX_STATES:
        raise report.fatal(MAP, TOO_MANY_CELLS)
    return rows


def _check_lengths(rows: list[str], width: int, report: Report) -> None:
    if wrong := [number for number, row in enumerate(rows) if len(row) != width]:
        length = len(rows[wrong[0]])
        fault = f"has {length:,} tiles" if length else "is blank"
        more = f" ({len(wrong):,} rows differ)" * (len(wrong) > 1)
        message = (
            f"This row {fault}, where others have {width:,}{more}. Make all rows equally long."
        )
        report.add(MAP, message, cell=(wrong[0], max(min(length, width) - 1, 0)))


def _check_symbols(
    given: Mapping[str, Any],
    rows: list[str],
    unknown: set[str],
    tiles: Mapping[str, Tile],
    report: Report,
) -> None:
    """Each is reported once, where it first stands."""
    bare, cells, example = report.source.kind == "txt", "".join(rows), ""
    if bare and len(unknown) > MOST_UNKNOWN:
        some = listed(map(shown, sorted(unknown)), 5)
        message = f"This is not a map, or there is text around it: it has {some}."
        raise report.fatal(MAP, f"{message}{tile_list(tiles)}")
    starts = [0, *accumulate(map(len, rows))]
    places = sorted((cells.index(typed), typed) for typed in unknown)
    for at, typed in places:
        row = bisect_right(starts, at) - 1
        column, others = at - starts[row], cells.count(typed) - 1
        where = f"r{row}c{column}" + f" and in {counted(others, 'more cell')}" * bool(others)
        advice = "Change it." if bare else "Define it under [grid.tiles], or change it."
        advice += tile_hint(typed, tiles)
        if typed in ",\t":
            advice = "Put exactly one between all the tiles of the map, or use none."
        elif typed == ";":
            advice = "Between tiles, use commas, tabs or spaces."
        if bare and at == places[-1][0]:
            example = _level_to_paste(given, rows, [each for _, each in places])
        message = f"Unknown tile {shown(typed)} at {where}. {advice}"
        report.add(MAP, message, cell=(row, column), example=example)


def _level_to_paste(given: Mapping[str, Any], rows: list[str], unknown: list[str]) -> str:
    """A bare map cannot define a tile, so here is the level file that does."""
    if not all(typed.isprintable() and typed not in ",;" for typed in unknown):
        return ""
    tiles = given.get("tiles", {}) | {typed: likely_keys(typed) for typed in unknown}
    advice = "Or save this as a .toml file, and correct what it says each tile is:"
    if sum(map(len, rows)) > MOST_PASTED or len(rows) ** 2 > MOST_PASTED:
        rows = ["(the rows of your map, with one character for each cell)"]
    return f"{advice}\n\n{level_text({**given, 'tiles': tiles}, rows)}"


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
