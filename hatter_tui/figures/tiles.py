"""Draws a map of tiles: values as heat, the policy as arrows, and its route."""

from typing import Any

import numpy as np

from hatter_tui.figures.shown import Map, ink_on
from hatter_tui.figures.style import COLOURS, INK
from hatter_tui.levels.diagrams import TileMap
from hatter_tui.text.numbers import figure
from hatter_tui.world import Floats, Ints
from hatter_tui.world.routes import greedy_route

ROLES = {"wall": "#55505e", "hazard": "#f0b9b9", "goal": "#fff3c4"}
MOST_WRITTEN, MOST_ARROWS = 16, 60  # cells along a side
LONGEST_ROUTE = 20_000
_WAYS = dict(zip("↖↑↗←·→↙↓↘", ((y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)), strict=True))


def draw_tiles(shown: Map, tiles: TileMap, axes: Any) -> None:
    from matplotlib.colors import to_rgba

    known = np.full(shown.level.world.n_states, np.nan) if shown.values is None else shown.values
    values = np.fmax.reduce(np.append(known, np.nan)[tiles.states])
    heat, side = shown.heat(values), max(values.shape)
    colours = heat.colours(values)
    for at, tile in enumerate(tiles.tiles):
        if tile.role:
            here = (tiles.tile_at % len(tiles.tiles) == at) & np.isnan(values)
            colours[here] = to_rgba(ROLES[tile.role])
    axes.imshow(colours, interpolation="nearest")
    axes.set_axis_off()
    axes.set_title(shown.titled(tiles.title * (len(tiles.states) == 1 or shown.values is not None)))
    heat.add_key(axes, shown.value_label)
    if side <= MOST_ARROWS:
        rows, columns = values.shape
        axes.hlines(np.arange(rows + 1) - 0.5, -0.5, columns - 0.5, "white", lw=0.6)
        axes.vlines(np.arange(columns + 1) - 0.5, -0.5, rows - 0.5, "white", lw=0.6)
        _write(tiles, values, colours, heat.digits, axes)
        if shown.chosen is not None and tiles.signs:
            _draw_arrows(shown, tiles, colours, axes)
    for row, column in tiles.fences:
        axes.vlines(column + 0.5, row - 0.5, row + 0.5, INK, lw=4)
    if shown.route or not tiles.signs or side > MOST_ARROWS:
        _draw_route(shown, tiles, axes)


def _write(tiles: TileMap, values: Floats, colours: Any, digits: int, axes: Any) -> None:
    size = min(10.0, 90 / max(values.shape) + 1.5)
    for (row, column), at in np.ndenumerate(tiles.tile_at):
        style = {"color": ink_on(colours[row, column]), "size": size, "va": "center"}
        value, letter = values.item(row, column), tiles.tiles[int(at)].letter
        if letter:
            inset = 0.33 * (tiles.states[0, row, column] >= 0 and len(tiles.signs) > 0)
            axes.text(column - inset, row - inset, letter, ha="center", weight="bold", **style)
        if value == value and max(values.shape) <= MOST_WRITTEN:
            axes.text(column, row + 0.33, figure(value, 6, digits), ha="center", **style)


def _draw_arrows(shown: Map, tiles: TileMap, colours: Any, axes: Any) -> None:
    assert shown.chosen is not None
    states: Ints = tiles.states[0]
    lift = 0.1 * (shown.values is not None and max(states.shape) <= MOST_WRITTEN)
    for action, sign in enumerate(tiles.signs[: shown.chosen.shape[1]]):
        rows, columns = np.nonzero((states >= 0) & shown.chosen[states, action])
        inks = [ink_on(each) for each in colours[rows, columns]]
        if sign not in _WAYS:
            for row, column, ink in zip(rows, columns, inks, strict=True):
                axes.text(column, row - lift, sign, color=ink, ha="center", va="center", size=14)
        elif inks:
            down, across = 0.3 * np.array(_WAYS[sign]) / np.hypot(*_WAYS[sign])
            how = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "xy", "width": 0.04}
            head = {"headwidth": 4.5, "headlength": 4, "headaxislength": 3.6}
            axes.quiver(columns, rows - lift, across, down, color=inks, **how, **head)


def _draw_route(shown: Map, tiles: TileMap, axes: Any) -> None:
    world, outcomes = shown.level.world, list(shown.route)
    if shown.chosen is not None and not outcomes:
        outcomes = list(greedy_route(world, shown.chosen.__getitem__, LONGEST_ROUTE).outcomes)
    cells = np.stack(
        [tiles.cell_of[world.pair_of_outcome[outcomes] // world.width], tiles.landing[outcomes]]
    )
    rows, columns = np.divmod(cells, tiles.tile_at.shape[1])
    axes.plot(columns, rows, color=COLOURS[1], lw=2.2, marker="" if tiles.signs else "o", ms=5)
