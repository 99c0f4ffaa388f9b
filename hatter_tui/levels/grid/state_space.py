"""Numbers the states of a grid: each cell that one can stand on, with each set of pickups."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatter_tui.levels.grid.reading import GridSpec
from hatter_tui.levels.grid.schema import ANY_START
from hatter_tui.levels.grid.tiles import Tile
from hatter_tui.world import Bools, Ints


class Places:
    """A place is a cell with a bag, numbered `bag * cells + cell`. A kind is an index of a tile."""

    def __init__(self, spec: GridSpec) -> None:
        self.tiles = [*spec.tiles, Tile(".")]
        self.floor = len(spec.tiles)  # the kind that does nothing
        tile_at = spec.tile_at.ravel()
        self.cells = len(tile_at)
        self.shape = (1 << len(spec.pickups), *spec.tile_at.shape)
        self.bit = np.zeros(self.cells, dtype=np.int32)
        self.bit[spec.pickups] = 1 << np.arange(len(spec.pickups))

        bags = np.arange(self.shape[0])
        kind = np.tile(tile_at, (len(bags), 1))
        opens: dict[str | None, int] = {}
        for cell in spec.pickups:
            kind[bags & self.bit[cell] != 0, cell] = self.floor
            symbol = self.tiles[tile_at[cell]].symbol
            opens[symbol] = opens.get(symbol, 0) | int(self.bit[cell])
        keys = self.by_kind(lambda tile: opens.get(tile.needs, 0), np.int32)[kind]
        blocked = self.by_kind(lambda tile: tile.wall)[kind]
        blocked |= (keys != 0) & (keys & bags[:, None] == 0)
        self.kind, self.blocked = kind.ravel(), blocked.reshape(self.shape)

        self.starts = np.flatnonzero(self.by_kind(lambda tile: tile.start)[tile_at])
        self._find_targets(tile_at)
        passing = self.by_kind(lambda t: bool(t.ends or t.send_to or t.pickup) and not t.on_leave)
        standing = ~(blocked | passing[kind])
        standing[0, self.starts] = True
        standing[:, self.targets] = True  # being sent somewhere does not fire it
        self.standing = standing.ravel()
        self.number(self.standing)

    def number(self, states: Bools) -> None:
        """Make these places the states."""
        self.of_state = np.flatnonzero(states).astype(np.int32)
        self.state_at = np.full(states.size, -1, dtype=np.int32)
        self.state_at[self.of_state] = np.arange(len(self.of_state), dtype=np.int32)

    def by_kind(self, read: Callable[[Tile], Any], dtype: Any = bool) -> NDArray[Any]:
        return np.array([read(tile) for tile in self.tiles], dtype=dtype)

    def _find_targets(self, tile_at: Ints) -> None:
        """A kind sends to the `fan[kind]` cells of `targets` from `first_target[kind]` on."""
        counts = np.bincount(tile_at, minlength=len(self.tiles))
        marks = {self.tiles[kind].send_to for kind in np.flatnonzero(counts)}
        marked = self.by_kind(lambda tile: tile.symbol in marks) & (counts > 0)
        cells = np.flatnonzero(marked[tile_at])
        cells = cells[np.argsort(tile_at[cells], kind="stable")]
        firsts = np.cumsum(counts * marked) - counts * marked
        spans: dict[str | None, tuple[int, int]] = {
            self.tiles[kind].symbol: (firsts[kind], counts[kind]) for kind in np.flatnonzero(marked)
        }
        if ANY_START in marks:
            spans[ANY_START] = (len(cells), len(self.starts))
            cells = np.concatenate([cells, self.starts])
        self.targets = cells
        by_kind = self.by_kind(lambda tile: spans.get(tile.send_to, (0, 1)), np.int32)
        self.first_target, self.fan = by_kind.T
