"""How each kind of tile looks."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from textual.color import Color

from hatter_tui.levels.grid.layout import GridLayout
from hatter_tui.levels.grid.tiles import Tile
from hatter_tui.text.lines import Line
from hatter_tui.text.numbers import signed

GOAL, CRASH = "🍵", "💥"
KEY, DOOR = "🔑", "🚪"
WALL = "╳"  # a trellis: anything solid would pass for a shade of the heat map


class TileStyle(NamedTuple):
    glyph: str = ""
    small: str = ""  # for cells one column wide
    color: str = "muted"
    back: str = ""  # the floor's own, if empty
    fills: bool = False  # the glyph is a texture
    caption: str = ""


FLOOR = TileStyle()
FOG = TileStyle("?", "?", "faint", "abyss")
HOLE = TileStyle("◯", "◯", "#ff7f9f", "abyss")
CLIFF = TileStyle("≈", "≈", "#e0628f", "abyss", fills=True)


def style_of_tile(tile: Tile, tiles: Sequence[Tile]) -> TileStyle:
    tile_style = _usual(tile, tiles)
    if tile.reward is not None and not tile_style.fills:
        tile_style = tile_style._replace(caption=signed(tile.reward))
    if tile.color:
        color = Color.parse(tile.color.lower()).hex
        tile_style = tile_style._replace(color=color, back=f"{color}:{55 if tile.wall else 28}")
    if tile.glyph:
        back = tile_style.back if tile.color or not tile.wall else "wall:45"
        tile_style = tile_style._replace(
            glyph=tile.glyph, small=tile.symbol, fills=False, back=back
        )
    return tile_style


def has_several_keys(tiles: Sequence[Tile]) -> bool:
    """Then each key and its doors bear its letter."""
    return len({tile.needs for tile in tiles if tile.needs}) > 1


@lru_cache(1)
def goal_glyph(layout: GridLayout) -> str:
    """Of the ending that pays best, if there is one that is no trap."""
    goals = [tile for tile in layout.tiles_used if tile.ends and not tile.hazard]
    best = max(goals, key=lambda tile: tile.reward or 0, default=None)
    return style_of_tile(best, layout.tiles).glyph if best else ""


def legend_entry(tile: Tile, tile_style: TileStyle) -> Line:
    """Its entry in a legend."""
    sample = tile_style.glyph * 2 if tile_style.fills else tile_style.glyph or "  "
    words = [tile.name or _kind(tile), "" if tile.reward is None else signed(tile.reward)]
    style = (
        f"{tile_style.color}/{tile_style.back}"
        if tile_style.fills or not tile_style.glyph
        else tile_style.color
    )
    return [(sample, style), (f" {' '.join(filter(None, words))}  ", "muted")]


def describe_tile(tile: Tile) -> str:
    """What it does, in words."""
    facts = [
        tile.reward is not None and f"pays {signed(tile.reward)}",
        tile.pickup and "once an episode",
        tile.ends and "ends the episode",
        tile.send_to and f"sends you to {'a start' if tile.send_to == 'start' else tile.send_to}",
        tile.on_leave and "on leaving",
        tile.needs and f"needs {tile.needs}",
    ]
    return ", ".join([tile.name or _kind(tile), *(fact for fact in facts if fact)])


def _kind(tile: Tile) -> str:
    kinds = {
        "wall": tile.wall,
        "door": tile.needs,
        "pickup": tile.pickup,
        "trap": tile.hazard,
        "exit": tile.ends,
        f"to {tile.send_to}": tile.send_to,
        "start": tile.start,
    }
    return next((kind for kind, holds in kinds.items() if holds), "floor")


def _usual(tile: Tile, tiles: Sequence[Tile]) -> TileStyle:
    if tile.wall:
        return TileStyle(WALL, WALL, "coal", "wall", fills=True)
    if tile.hazard:
        return HOLE if tile.ends else CLIFF
    if tile.needs:
        letter = tile.needs * has_several_keys(tiles)
        return TileStyle(DOOR + letter, letter.upper() or "D", "tea", "tea:35")
    if tile.pickup and any(other.needs == tile.symbol for other in tiles):
        letter = tile.symbol * has_several_keys(tiles)
        return TileStyle(KEY + letter, letter or "k", "honey")
    if tile.pickup:
        return TileStyle("☕" if (tile.reward or 0) > 0 else "◆", "◆", "honey")
    if tile.ends:
        return TileStyle(GOAL, "G", "mint", "mint:35")
    if tile.send_to:
        return TileStyle("🌀", tile.symbol, "lilac", "lilac:25")
    if tile.start:
        return TileStyle(small="S", caption="start")
    if tile.symbol in ".F ":
        return FLOOR
    return TileStyle(tile.symbol, tile.symbol, "rose" if (tile.reward or 0) < 0 else "lilac")
