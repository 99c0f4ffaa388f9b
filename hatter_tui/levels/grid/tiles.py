"""The tiles of a grid: the built-in ones, and what a level makes of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from hatter_tui.levels.format.diagnostics import Report, listed, shown
from hatter_tui.levels.format.document import complain, read_table
from hatter_tui.levels.format.map_text import plain_floor
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.value_types import SYMBOL
from hatter_tui.levels.grid.schema import ANY_START, TILE

TILES: Key = ("grid", "tiles")


@dataclass(frozen=True)
class Tile:
    symbol: str
    name: str = ""
    glyph: str | None = None
    color: str | None = None  # a CSS name, #rgb or #rrggbb
    reward: float | None = None
    ends: bool = False
    send_to: str | None = None  # a symbol, or "start" for any start
    on_leave: bool = False
    wall: bool = False
    start: bool = False
    pickup: bool = False
    needs: str | None = None
    hazard: bool = False  # firing it is a fall


BUILTIN_TILES = {
    tile.symbol: tile
    for tile in (
        Tile(".", "floor"),
        Tile("F", "floor"),
        Tile("#", "wall", wall=True),
        Tile("S", "start", start=True),
        Tile("G", "goal", ends=True),
        Tile("C", "cliff", reward=-100.0, send_to=ANY_START),
        Tile("H", "hole", reward=-100.0, ends=True),
        Tile("T", "cup of tea", reward=10.0, pickup=True),
    )
}
_LOOKALIKES = {".": "0oO_-·•…\u00a0", "#": "1xXwW|█▓■%", "S": "5$@AP", "G": "6eE"}
_LIKELY_KEYS = {".": {}, "#": {"wall": True}, "S": {"start": True}, "G": {"ends": True}}


def read_tiles(given: Mapping[str, Any], step_reward: float, report: Report) -> dict[str, Tile]:
    floor = plain_floor(given)
    tiles = BUILTIN_TILES | {floor: Tile(floor, "floor")}
    for typed, keys in given.items():
        key, symbol = (*TILES, typed), SYMBOL.read(typed)
        if symbol is None:
            report.add(key, f"A tile is one visible character, not {shown(typed)}. Rename it.")
            continue
        tile = tiles.setdefault(symbol, Tile(symbol))
        if not isinstance(keys, dict):
            complain(report, key, keys, f"Tile {symbol} must be a table, as in {{ reward = 1 }}.")
            continue
        values = read_table(TILE, keys, key, report)
        named = {name: value for name, value in values.items() if value is not None}
        on_leave = named.pop("on", None) == "leave"
        tile = replace(tile, on_leave=on_leave, **named)
        if all(values.get(name) is not None for name in keys):
            _check_sense(tile, named, key, report)
        tiles[symbol] = replace(tile, send_to=None) if tile.ends else tile
    return {
        symbol: replace(
            tile,
            send_to=tile.send_to and meant(tile.send_to, tiles),
            needs=tile.needs and meant(tile.needs, tiles),
            hazard=_is_hazard(tile, step_reward),
        )
        for symbol, tile in tiles.items()
    }


def meant(symbol: str, tiles: Mapping[str, Tile]) -> str:
    """A built-in letter may be typed in lower case, unless the level has its own use for that."""
    is_builtin = symbol.isascii() and symbol.upper() in BUILTIN_TILES
    return symbol.upper() if is_builtin and symbol not in tiles else symbol


def tile_hint(symbol: str, tiles: Mapping[str, Tile]) -> str:
    alike = [tile for tile, others in _LOOKALIKES.items() if symbol in others]
    for guess in (symbol.swapcase(), *alike):
        if guess in tiles:
            return f' Did you mean "{guess}"?'
    return tile_list(tiles)


def tile_list(tiles: Mapping[str, Tile]) -> str:
    return f" The tiles are {listed(tiles, 30).replace(', ', ' ')}."


def likely_keys(symbol: str) -> dict[str, bool]:
    """A guess at what an unknown symbol is, for its author to correct."""
    return _LIKELY_KEYS[next((t for t, others in _LOOKALIKES.items() if symbol in others), "#")]


def check_references(tiles: Mapping[str, Tile], on_map: set[str], report: Report) -> None:
    """Every `send_to` and `needs` must lead somewhere."""
    for symbol, tile in tiles.items():
        for name, other in (("send_to", tile.send_to), ("needs", tile.needs)):
            if other is None or other == ANY_START:
                continue
            if other not in tiles:
                fault = f"is not a tile. Define it under [grid.tiles].{tile_hint(other, tiles)}"
            elif name == "needs" and not tiles[other].pickup:
                fault = "is not a pickup. Give that tile pickup = true."
            elif name == "send_to" and tiles[other].wall:
                fault = "is a wall. Name a tile that one can stand on."
            elif symbol in on_map and other not in on_map:
                fault = "is nowhere on the map. Put one there."
            else:
                continue
            report.add(
                (*TILES, symbol, name), f'Tile {symbol} has {name} = "{other}", which {fault}'
            )


def _check_sense(tile: Tile, named: Mapping[str, Any], key: Key, report: Report) -> None:
    about = f"Tile {tile.symbol}"
    if tile.on_leave and not (tile.ends or tile.send_to):
        report.add((*key, "on"), f'{about} has on = "leave", so give it ends = true or a send_to.')
    if tile.ends and "send_to" in named:
        advice = "Set ends = false, or remove send_to."
        report.add((*key, "send_to"), f"{about} ends the episode, so it sends nobody. {advice}")
    if tile.start and (tile.wall or tile.needs):
        report.add(key, f"{about} is both a start and a wall or door. Make it one or the other.")
    elif tile.wall:
        for name in ("reward", "ends", "send_to", "pickup", "needs"):
            if named.get(name, False) is not False:
                advice = "Use bump_reward." if name == "reward" else "Remove one of the two."
                report.add((*key, name), f"{about} is a wall, so {name} does nothing. {advice}")


def _is_hazard(tile: Tile, step_reward: float) -> bool:
    if tile.reward is None or not (tile.ends or tile.send_to) or tile.symbol == "G":
        return False
    return tile.reward <= 0 if tile.symbol in "CH" else tile.reward < min(step_reward, 0)
