"""A rectangle of characters to draw on in any order. What falls outside it is dropped."""

from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len, split_graphemes

from hatter_tui.text.lines import Line, Span, clipped, width_of


class Canvas:
    def __init__(self, width: int, height: int, style: str = "") -> None:
        self.width, self.height = width, height
        # The second half of a wide character is an empty text.
        self._rows: list[Line] = [[(" ", style)] * width for _ in range(height)]

    def put(self, x: int, y: int, text: str, style: str = "") -> None:
        if not 0 <= y < self.height:
            return
        cells, row = _cells(text, style)[max(0, -x) :], self._rows[y]
        x = max(0, x)
        end = min(self.width, x + len(cells))
        if x >= end:
            return
        if not row[x][0]:
            row[x - 1] = " ", row[x - 1][1]
        if end < self.width and not row[end][0]:
            row[end] = " ", row[end][1]
        row[x:end] = cells[: end - x]
        if not cells[0][0]:
            row[x] = " ", style
        if end - x < len(cells) and not cells[end - x][0]:
            row[end - 1] = " ", style

    def write(self, x: int, y: int, line: Line) -> None:
        for text, style in line:
            self.put(x, y, text, style)
            x += cell_len(text)

    def write_centred(self, y: int, line: Line) -> None:
        self.write(max(0, (self.width - width_of(line)) // 2), y, clipped(line, self.width))

    def frame(
        self, x: int, y: int, width: int, height: int, style: str, edges: str = "╭─╮│╰╯"
    ) -> None:
        top_left, flat, top_right, side, bottom_left, bottom_right = tuple(edges)
        self.put(x, y, top_left + flat * (width - 2) + top_right, style)
        self.put(x, y + height - 1, bottom_left + flat * (width - 2) + bottom_right, style)
        for row in range(max(0, y + 1), min(self.height, y + height - 1)):
            self.put(x, row, side, style)
            self.put(x + width - 1, row, side, style)

    def paste(self, x: int, y: int, other: "Canvas") -> None:
        """It may hang over the top or the bottom, but not over a side."""
        if 0 <= x <= self.width - other.width:
            for row in range(max(0, -y), min(other.height, self.height - y)):
                self._rows[y + row][x : x + other.width] = other._rows[row]

    def find(self, characters: frozenset[str]) -> list[tuple[int, int, Span]]:
        """Where any of them is written."""
        return [
            (x, y, span)
            for y, row in enumerate(self._rows)
            for x, span in enumerate(row)
            if span[0] in characters
        ]

    def characters(self, y: int) -> list[str]:
        """Those of one row, or none if it is outside."""
        return [text for text, _ in self._rows[y]] if 0 <= y < self.height else []

    def lines(self) -> list[Line]:
        return [merged(row) for row in self._rows]


def merged(line: Line) -> Line:
    """The same, with neighbours of one style joined."""
    return [
        ("".join(map(itemgetter(0), run)), style) for style, run in groupby(line, itemgetter(1))
    ]


@lru_cache(4096)
def _cells(text: str, style: str) -> list[Span]:
    return [
        (part, style)
        for start, end, width in split_graphemes(text)[0]
        for part in (text[start:end], "")[:width]
    ]
