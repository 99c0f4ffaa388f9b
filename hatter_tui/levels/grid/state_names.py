"""The names of a grid's states, made when asked for: a million of them would take a second."""

import re
from collections.abc import Iterator

from hatter_tui.levels.grid.layout import GridLayout
from hatter_tui.world.names import LazyNames

_NAME = re.compile(r"r(0|[1-9][0-9]{0,8})c(0|[1-9][0-9]{0,8})(.*)")


class GridNames(LazyNames[str]):
    """`r3c0`, and then what is held: `r3c0+k` for the only k, `r3c0+T1+T3` for two of several T."""

    def __init__(self, layout: GridLayout) -> None:
        super().__init__(len(layout.cell_of))
        self._layout = layout
        marks = [layout.tiles[layout.tile_at.item(cell)].symbol for cell in layout.pickups]
        self._labels = [
            f"+{mark}{marks[: bit + 1].count(mark) if marks.count(mark) > 1 else ''}"
            for bit, mark in enumerate(marks)
        ]

    def _suffix(self, bag: int) -> str:
        return "".join(label for bit, label in enumerate(self._labels) if bag >> bit & 1)

    def _at(self, index: int) -> str:
        row, column = self._layout.spot_of(index)
        return f"r{row}c{column}{self._suffix(int(self._layout.bag_of[index]))}"

    def __iter__(self) -> Iterator[str]:
        bags, rows, columns = self._layout.state_at.shape
        heads, tails = [f"r{row}" for row in range(rows)], [f"c{c}" for c in range(columns)]
        cells = [head + tail for head in heads for tail in tails]
        names = map(cells.__getitem__, self._layout.cell_of.tolist())
        if bags == 1:
            return names
        suffixes = [""]
        for label in self._labels:
            suffixes += [suffix + label for suffix in suffixes]
        return map(str.__add__, names, map(suffixes.__getitem__, self._layout.bag_of.tolist()))

    def _find(self, name: object) -> int:
        found = _NAME.fullmatch(name) if isinstance(name, str) else None
        if not found:
            return -1
        held = re.findall(r"\+.[0-9]*", found[3])
        bag = sum(1 << bit for bit, label in enumerate(self._labels) if label in held)
        _, rows, columns = self._layout.state_at.shape
        row, column = int(found[1]), int(found[2])
        if row >= rows or column >= columns or self._suffix(bag) != found[3]:
            return -1
        return int(self._layout.state_at[bag, row, column])
