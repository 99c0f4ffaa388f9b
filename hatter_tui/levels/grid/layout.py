"""A built grid: its moves, which tile and which state is on each cell, and what steps involve."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from typing import SupportsInt

import numpy as np

from hatter_tui.levels.diagrams import Diagram, PaperTile, TileMap
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.grid.tiles import Tile
from hatter_tui.levels.layout import Layout, Spot
from hatter_tui.levels.level import Level
from hatter_tui.text.numbers import counted
from hatter_tui.world import Bools, Ints, World

# The actions of a grid, in order, as (rows, columns) moved. Four-move grids have the first four.
MOVES = {
    "north": (-1, 0),
    "south": (1, 0),
    "east": (0, 1),
    "west": (0, -1),
    "northeast": (-1, 1),
    "northwest": (-1, -1),
    "southeast": (1, 1),
    "southwest": (1, -1),
}
ARROWS = "↑↓→←↗↖↘↙"  # in the same order
SIGNS = ARROWS + "·PD"  # and for kinds that are drawn as grids: coast, pick up and drop off
_CELL = re.compile(r"r([0-9]{1,9})c([0-9]{1,9})(?![0-9]).*")


class Event(IntFlag):
    """What an outcome on a grid involved."""

    SLIPPED = 1
    BUMPED = 2
    BLOWN = 4
    SENT = 8
    PICKED_UP = 16
    FELL = 32  # was sent away or ended by a tile that costs more than a step, as on C and H


_HAPPENED = {
    Event.SLIPPED: "slipped",
    Event.BUMPED: "bumped",
    Event.BLOWN: "blown by the wind",
    Event.PICKED_UP: "picked something up",
    Event.FELL: "fell",
}


@dataclass(frozen=True, eq=False)
class GridLayout(Layout):
    """Cells are numbered row by row. A bag is a bit mask of the `pickups` that are held."""

    kind = "grid"

    tiles: Sequence[Tile]
    tile_at: Ints  # (rows, columns) of indices into `tiles`
    wind: Sequence[int]  # by column
    slip: float
    gust: float
    step_reward: float
    pickups: Sequence[int]  # the cell of each bit of a bag
    state_at: Ints  # (bags, rows, columns), -1 where there is no state
    cell_of: Ints  # by state
    bag_of: Ints  # by state
    landing: Ints  # by outcome: the cell that fired, before any `send_to`
    events: Ints  # by outcome: `Event` flags
    signs: str = ARROWS  # by action
    changes_at: Sequence[int] = ()  # the steps after which the map changes
    stages: Sequence["GridLayout"] = ()  # with each map, if it does

    def at(self, step: int) -> "GridLayout":
        return self.stages[bisect_right(self.changes_at, step)] if self.stages else self

    def diagrams(self, world: World, layer: int) -> list[Diagram]:
        return [self.tile_map(self.state_at[layer][None], self.signs, layer)]

    def tile_map(self, states: Ints, signs: str, layer: int) -> TileMap:
        rows, columns = map(range, self.tile_at.shape)
        tiles = [*map(_on_paper, self.tiles), PaperTile()]
        tile_at = self.tiles_in(layer, rows, columns)
        return TileMap(states, tiles, tile_at, signs, self.cell_of, self.landing)

    @cached_property
    def tiles_used(self) -> list[Tile]:
        counts = np.bincount(self.tile_at.ravel())
        return [tile for tile, count in zip(self.tiles, counts, strict=False) if count]

    def tiles_in(self, bag: int, rows: range, columns: range) -> Ints:
        """The tiles of a part of the map, with −1 for a pickup that is in the bag."""
        window = tuple(slice(each.start, each.stop, each.step) for each in (rows, columns))
        tiles = self.tile_at[window].astype(np.int64)
        for bit, cell in enumerate(self.pickups):
            row, column = self.spot_of_cell(cell)
            if bag >> bit & 1 and row in rows and column in columns:
                tiles[rows.index(row), columns.index(column)] = -1
        return tiles

    def where(self, test: Callable[[Tile], object]) -> Bools:
        """By cell: whether its tile passes."""
        return np.array([bool(test(tile)) for tile in self.tiles])[self.tile_at.ravel()]

    def spot_of_cell(self, cell: SupportsInt) -> Spot:
        return divmod(int(cell), int(self.tile_at.shape[1]))

    def spot_of(self, state: int) -> Spot:
        return self.spot_of_cell(self.cell_of[state])

    def state_on(self, spot: Spot, layer: int) -> int | None:
        state = int(self.state_at[layer, spot[0], spot[1]])
        return state if state >= 0 else None

    def nearest(self, row: int, column: int) -> Spot:
        rows, columns = self.tile_at.shape
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    def size_in_words(self, world: World, *, brief: bool) -> list[str]:
        (rows, columns), states = self.tile_at.shape, counted(world.n_states, "state")
        if brief:
            return [f"{rows}×{columns} grid", states]
        return [f"{columns}x{rows} cells", states, f"{world.width} moves"]

    def layers(self) -> list[int]:
        return list(np.unique(self.bag_of).tolist())

    def layer_of(self, state: int) -> int:
        return int(self.bag_of[state])

    def names_an_ending(self, name: str) -> bool:
        cell, (rows, columns) = _CELL.fullmatch(name), self.tile_at.shape
        return bool(cell and int(cell[1]) < rows and int(cell[2]) < columns)

    def changed_meaning(self, source: Source) -> str:
        from hatter_tui.levels.grid.map_splicing import with_spaces_as_dots  # slow to import

        plain = any(tile.symbol in "F " for tile in self.tiles_used)
        return "spaces are plain floor" if plain and with_spaces_as_dots(source) != source else ""

    def happenings(self, outcome: int) -> list[str]:
        return [words for event, words in _HAPPENED.items() if int(self.events[outcome]) & event]

    def outcomes_on(self, world: World, spot: Spot) -> Ints:
        cell = spot[0] * self.tile_at.shape[1] + spot[1]
        moved = self.cell_of[world.pair_of_outcome // world.width] != cell
        return np.flatnonzero((self.landing == cell) & moved)

    def spots_met(self, world: World, outcomes: Iterable[int]) -> set[Spot]:
        """Where these steps began, landed and led, and what they bumped into, unless by a slip."""
        spots = set()
        for outcome in set(outcomes):
            state, action = world.origin(outcome)
            here, after = self.spot_of(state), int(world.next_state[outcome])
            spots |= {here, self.spot_of_cell(self.landing[outcome])}
            if after != world.end:
                spots.add(self.spot_of(after))
            if int(self.events[outcome]) & (Event.BUMPED | Event.SLIPPED) == Event.BUMPED:
                down, across = list(MOVES.values())[ARROWS.index(self.signs[action])]
                spots.add(self.nearest(here[0] + down, here[1] + across))
        return spots

    def is_fall(self, outcomes: Ints | slice) -> Bools:
        return np.asarray(self.events[outcomes] & np.uint8(Event.FELL) != 0)

    def pays_once(self, outcomes: Ints) -> Bools:
        return np.asarray(self.events[outcomes] & np.uint8(Event.PICKED_UP) != 0)


def _on_paper(tile: Tile) -> PaperTile:
    role = "wall" if tile.wall else "hazard" if tile.hazard else "goal" if tile.ends else ""
    if tile.wall or tile.symbol in ".F ":
        return PaperTile(role)
    paid = tile.reward is not None and tile.ends and tile.symbol not in "GH"
    return PaperTile(role, f"{tile.reward:+g}" if paid else tile.symbol)


def grid_of(level: Level) -> GridLayout:
    assert isinstance(level.layout, GridLayout)
    return level.layout
