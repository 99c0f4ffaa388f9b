"""Edits of a grid: painting, resizing, wind and tiles. Each takes a source and gives another."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.levels.format import toml_edits
from hatter_tui.levels.format.diagnostics import LevelError, Report
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.table_edits import table_at
from hatter_tui.levels.format.value_types import NUMBER
from hatter_tui.levels.grid.layout import GridLayout
from hatter_tui.levels.grid.map_splicing import floor_of, redraw, rows_of, splice_rows, update_keys
from hatter_tui.levels.grid.schema import GRID
from hatter_tui.levels.grid.tiles import BUILTIN_TILES, TILES, Tile, meant, read_tiles
from hatter_tui.levels.layout import Spot
from hatter_tui.world import MAX_STATES

MISSING = Tile(" ", "missing cell", glyph="?", color="crimson")


@lru_cache(4)
def tiles_of(source: Source) -> dict[str, Tile]:
    """As far as they make sense."""
    step_reward = NUMBER.read(table_at(source, ("grid",)).get("step_reward", -1)) or 0.0
    try:
        return read_tiles(table_at(source, TILES), step_reward, Report(source, None))
    except LevelError:
        return BUILTIN_TILES


def shape_of(source: Source) -> Spot:
    return len(rows_of(source)), max(map(len, rows_of(source)), default=0)


def wind_of(source: Source) -> list[int]:
    """One number for each column, whatever the text has."""
    width = shape_of(source)[1]
    wind = GRID["wind"].kind.read(table_at(source, ("grid",)).get("wind")) or []
    return [*wind, *[0] * width][:width]


def sketch(source: Source) -> GridLayout:
    """Enough of a layout to draw a map that has mistakes, or is not built yet. It has no states."""
    (height, width), known = shape_of(source), tiles_of(source)
    cells = "".join(row.ljust(width) for row in rows_of(source))
    symbols = sorted(set(cells))
    tiles = [
        known.get(meant(symbol, known))
        or (MISSING if symbol == " " else replace(MISSING, symbol="?", name="unknown tile"))
        for symbol in symbols
    ]
    index = np.zeros(ord(symbols[-1]) + 1, np.int32)
    index[list(map(ord, symbols))] = range(len(symbols))
    tile_at = index[np.frombuffer(cells.encode("utf-32-le"), "<u4")].reshape(height, width)
    nowhere, none = np.broadcast_to(-1, (1, height, width)), np.zeros(0, np.int32)
    tiles += [tile for tile in known.values() if tile not in tiles]
    return GridLayout(tiles, tile_at, wind_of(source), 0, 0, 0, [], nowhere, none, none, none, none)


def paint(source: Source, cells: Iterable[Spot], symbol: str) -> Source:
    rows, tiles = list(rows_of(source)), tiles_of(source)
    touched: dict[int, list[str]] = {}
    for row, column in cells:
        if row not in touched:
            touched[row] = list(rows[row])
        line = touched[row]
        line += floor_of(source) * (column + 1 - len(line))
        if meant(line[column], tiles) != symbol:
            line[column] = symbol
    for row, line in touched.items():
        rows[row] = "".join(line)
    return redraw(source, rows)


def fill(source: Source, cell: Spot, symbol: str) -> Source:
    """Paints the cell, and all like it that it touches."""
    from scipy.ndimage import label

    tile_at = sketch(source).tile_at
    patches = label(tile_at == tile_at[cell])[0]
    rows, columns = np.nonzero(patches == patches[cell])
    return paint(source, zip(rows.tolist(), columns.tolist(), strict=True), symbol)


def resize(source: Source, height: int, width: int) -> Source:
    """At the right and the bottom. New cells are floor."""
    _check_size(source, height, width)
    before, floor = len(rows_of(source)), floor_of(source)
    wind = [*wind_of(source), *[0] * width][:width]
    source = splice_rows(source, height, before - height, []) if height < before else source
    source = _reshaped(source, [row.ljust(width, floor)[:width] for row in rows_of(source)], wind)
    added = [floor * width] * (height - before)
    return splice_rows(source, before, 0, added) if added else source


def splice_row(source: Source, at: int, insert: bool) -> Source:
    height, width = shape_of(source)
    _check_size(source, height + (1 if insert else -1), width)
    return splice_rows(source, at, int(not insert), [floor_of(source) * width] * insert)


def splice_column(source: Source, at: int, insert: bool) -> Source:
    wind, (height, width), rest = wind_of(source), shape_of(source), at + (not insert)
    _check_size(source, height, width + (1 if insert else -1))
    rows = [row[:at] + floor_of(source) * insert + row[rest:] for row in rows_of(source)]
    return _reshaped(source, rows, [*wind[:at], *[0] * insert, *wind[rest:]])


def blow(source: Source, column: int, by: int) -> Source:
    wind = wind_of(source)
    wind[column] += by
    return update_keys(source, ("grid",), {"wind": wind})


def define_tile(source: Source, old: str | None, symbol: str, changes: Mapping[str, Any]) -> Source:
    """A new tile if there is no `old` one. A new symbol is followed on the map and by others."""
    tiles, rows = tiles_of(source), rows_of(source)
    if symbol != old:
        if symbol in tiles:
            raise HatterError(f"{symbol} is a tile already. Choose another character.")
        # A letter that stood for a built-in tile must go on meaning that.
        swaps = {symbol: meant(symbol, tiles)} | ({old: symbol} if old else {})
        source = redraw(source, [row.translate(str.maketrans(swaps)) for row in rows])
        rows = rows_of(source)
    if old and symbol != old:
        pointing = [
            (*TILES, other, name)
            for other in table_at(source, TILES)
            for name in ("send_to", "needs")
            if table_at(source, (*TILES, other)).get(name) == old
        ]
        text = toml_edits.rename(source.text, (*TILES, old), symbol, pointing)
        source = replace(source, text=text)
    elif symbol not in table_at(source, TILES) and (changes or not old):
        given = {name: value for name, value in changes.items() if value is not None}
        source, changes = update_keys(source, TILES, {symbol: given}), {}
    return redraw(update_keys(source, (*TILES, symbol), changes), rows)


def remove_tile(source: Source, symbol: str) -> Source:
    """Its cells become floor. A built-in tile goes back to what it was."""
    if symbol not in table_at(source, TILES):
        raise HatterError(f"{symbol} is a built-in tile, which every level has.")
    if symbol not in BUILTIN_TILES:
        source = redraw(source, [row.replace(symbol, floor_of(source)) for row in rows_of(source)])
    return update_keys(source, TILES, {symbol: None})


def _reshaped(source: Source, rows: list[str], wind: list[int]) -> Source:
    source = redraw(source, rows)
    windy = "wind" in table_at(source, ("grid",))
    return update_keys(source, ("grid",), {"wind": wind}) if windy else source


def _check_size(source: Source, height: int, width: int) -> None:
    if "changes" in table_at(source, ("grid",)):
        raise HatterError("Its later maps must keep the same size. Resize them all in the text.")
    if not 1 <= height * width <= MAX_STATES:
        raise HatterError(f"A map has from 1 to {MAX_STATES:,} cells.")
