"""A grid as plain text, for the commands and for Gymnasium's `render`."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
from rich.cells import cell_len

from hatter_tui.levels.grid.layout import ARROWS, GridLayout, grid_of
from hatter_tui.levels.level import Level
from hatter_tui.text.lines import window
from hatter_tui.text.numbers import DUST, fixed_point
from hatter_tui.world import Bools, Floats
from hatter_tui.world.routes import greedy_route

MOST_ROWS = 60
MOST_BAGS = 4
LONGEST_WALK = 10_000  # steps, in search of the bags that are worth drawing
KEYPAD_ARROWS = "^v><9731"


def draw_state(level: Level, state: int) -> str:
    layout = grid_of(level)
    rows, columns = map(range, layout.tile_at.shape)
    symbols = _symbols(layout, state, rows, columns)
    symbols[layout.spot_of(state)] = "@"
    return "\n".join(map("".join, symbols))


def draw_policy(level: Level, chosen: Bools, values: Floats | None, width: int, plain: bool) -> str:
    return "\n\n".join(_PolicyDrawing(level, chosen, width, plain).paragraphs(values))


def _symbols(layout: GridLayout, state: int, rows: range, columns: range, wall: str = "") -> Any:
    """What is on each cell, for a player who holds what is held in this state."""
    symbols = [wall if wall and tile.wall else tile.symbol for tile in layout.tiles]
    return np.array([*symbols, "."])[layout.tiles_in(layout.layer_of(state), rows, columns)]


class _PolicyDrawing:
    def __init__(self, level: Level, chosen: Bools, width: int, plain: bool) -> None:
        self._world, self._layout, self._chosen = level.world, grid_of(level), chosen
        self._width, self._plain, self._wall = width, plain, "#" if plain else "█"
        self._notes: dict[str, None] = {}  # each once, in order

    def paragraphs(self, values: Floats | None) -> Iterator[str]:
        firsts = self._first_state_by_bag()
        for state in firsts[:MOST_BAGS]:
            held = self._world.state_names[state].split("+", 1)[1:] or ["nothing"]
            holding = f", holding {held[0]}" if self._layout.pickups else ""
            yield self._policy(state, f"Policy{holding}")
            if values is not None and state == firsts[0]:
                yield self._values(state, f"Values{holding}", values)
        if len(firsts) > MOST_BAGS:
            self._notes["More is picked up later. --json has every state."] = None
        if self._notes:
            yield "\n".join(self._notes)

    def _first_state_by_bag(self) -> list[int]:
        """Where the policy's route starts, and where it is after each pickup."""
        world, layout = self._world, self._layout
        route = greedy_route(world, self._chosen.__getitem__, LONGEST_WALK * bool(layout.pickups))
        states = [int(world.starts[0]), *world.next_state[list(route.outcomes)].tolist()]
        by_bag = groupby((state for state in states if state != world.end), layout.layer_of)
        return [next(states) for _, states in by_bag]

    def _policy(self, state: int, title: str) -> str:
        part = self._part(state, 1)
        cells = self._cells(state, part, self._arrows)
        widest = max(2, *(cell_len(cell) for row in cells for cell in row))
        if (widest + 1) * len(part[1]) <= self._width:
            if any(cell.endswith("*") and len(cell) > 1 for row in cells for cell in row):
                self._notes["** marks a tie among four actions or more."] = None
            return self._lay_out(title, part, cells, widest + 1)
        self._notes["Where actions tie, one of them is drawn."] = None
        cells = self._cells(state, part, lambda symbol, here: self._arrows(symbol, here, 1)[0])
        return self._lay_out(title, part, cells, 2 if 2 * len(part[1]) <= self._width else 1)

    def _values(self, state: int, title: str, values: Floats) -> str:
        finite = values[np.isfinite(values)]
        decimals = 0 if np.allclose(finite, finite.round(), rtol=1e-7, atol=DUST) else 2

        def value(symbol: str, here: int) -> str:
            return fixed_point(values[here], decimals)

        cells = self._cells(state, self._part(state, 2), value)
        size = 1 + max(cell_len(cell) for row in cells for cell in row)
        part = self._part(state, size)
        if len(part[1]) < self._layout.tile_at.shape[1]:  # a sample, so a short one will do
            part = self._part(state, size, MOST_ROWS // 5)
        return self._lay_out(title, part, self._cells(state, part, value), size)

    def _part(self, state: int, cell_width: int, most_rows: int = MOST_ROWS) -> tuple[range, range]:
        """The rows and columns around a state that fit."""
        (row, column), (height, width) = self._layout.spot_of(state), self._layout.tile_at.shape
        fit = max(1, self._width // cell_width)
        return window(row, most_rows, height), window(column, fit, width)

    def _cells(
        self, state: int, part: tuple[range, range], write: Callable[[str, int], str]
    ) -> list[list[str]]:
        """`write` gets the symbol and the state of each cell that has one."""
        symbols = _symbols(self._layout, state, *part, self._wall).tolist()
        states = self._layout.state_at[self._layout.layer_of(state)][np.ix_(*part)].tolist()
        return [
            [symbol if here < 0 else write(symbol, here) for symbol, here in zip(*row, strict=True)]
            for row in zip(symbols, states, strict=True)
        ]

    def _arrows(self, symbol: str, state: int, most: int = 8) -> str:
        layout = self._layout
        if layout.tiles[layout.tile_at[layout.spot_of(state)]].on_leave:
            return symbol
        actions = np.flatnonzero(self._chosen[state])[:most]
        ways = [ARROWS.index(layout.signs[action]) for action in actions]
        if self._plain and max(ways, default=0) > 3:
            self._notes["Digits are diagonal moves, as on a keypad."] = None
        signs = KEYPAD_ARROWS if self._plain else ARROWS
        arrows = "**" if len(actions) > 3 else "".join(signs[way] for way in ways)
        return (arrows if symbol in ". F" else symbol + arrows) or symbol

    def _lay_out(
        self, title: str, part: tuple[range, range], cells: list[list[str]], size: int
    ) -> str:
        (rows, columns), (height, width) = part, self._layout.tile_at.shape
        if (len(rows), len(columns)) != (height, width):
            title += f" (rows {rows[0]} to {rows[-1]}, columns {columns[0]} to {columns[-1]})"
            self._notes[f"The map has {height} rows of {width}. --json has every state."] = None
        lines = (
            "".join(
                cell * size if cell == self._wall else cell.rjust(size - cell_len(cell) + len(cell))
                for cell in row
            )
            for row in cells
        )
        return "\n".join([title, *lines])
