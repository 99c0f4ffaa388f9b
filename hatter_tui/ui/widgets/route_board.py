"""A whole board, with a route laid over its grid as a ribbon."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.ui.boards.cells import ARROWS
from hatter_tui.ui.boards.scene import Scene, Spot, spot_of
from hatter_tui.ui.canvas import Canvas
from hatter_tui.ui.text import Line, Span
from hatter_tui.ui.widgets.board import Board

_STROKES = {(0, 1): "─", (1, 0): "│", (1, 1): "╲", (1, -1): "╱"}


class Route(NamedTuple):
    outcomes: Sequence[int] = ()
    color: str = "honey"
    tags: Mapping[Spot, Span] = {}  # written over it


class _Axis:
    """Which lines of the screen show each row of the grid, or which columns each column."""

    def __init__(self, shown: Sequence[int | None]) -> None:
        self._spans: dict[int, range] = {}
        for place, cell in enumerate(shown):
            if cell is not None:
                self._spans[cell] = range(self._spans.get(cell, (place,))[0], place + 1)
        self._cells = list(self._spans)

    def span(self, cell: int) -> range:
        return self._spans[self._cells[max(0, bisect_right(self._cells, cell) - 1)]]

    def middle(self, cell: int) -> int:
        span = self.span(cell)
        return span[(len(span) - 1) // 2]


class RouteBoard(Board):
    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(whole=True, id=id, classes=classes)
        self.route = Route()

    def show_route(self, scene: Scene, route: Route) -> None:
        self.route = route
        self.show(scene)

    def paint(self, width: int, height: int) -> list[Line]:
        lines, scene = super().paint(width, height), self.scene
        if not (scene and isinstance(scene.level.layout, GridLayout)):
            return lines
        down = [self.spot_at((width - 1) // 2, y) for y in range(height)]
        inside = next((y for y, spot in enumerate(down) if spot), None)
        if inside is None or not (len(self.route.outcomes) or self.route.tags):
            return lines
        across = [self.spot_at(x, inside) for x in range(width)]
        rows = _Axis([spot[0] if spot else None for spot in down])
        columns = _Axis([spot[1] if spot else None for spot in across])
        over: defaultdict[int, list[tuple[int, str, str]]] = defaultdict(list)
        for (x, y), stroke in _ribbon(scene, self.route.outcomes, rows, columns).items():
            over[y].append((x, stroke, f"auto/{self.route.color} bold"))
        for (row, column), (text, ink) in self.route.tags.items():
            x = min(max(0, columns.middle(column) - (len(text) - 1) // 2), width - len(text))
            over[rows.middle(row)].append((x, text, ink))
        return [
            _written_over(tuple(line), tuple(over[y]), width) if y in over else line
            for y, line in enumerate(lines)
        ]


@lru_cache(512)
def _written_over(line: Sequence[Span], texts: Sequence[tuple[int, str, str]], width: int) -> Line:
    sheet, x = Canvas(width, 1), 0
    for text, ink in line:
        sheet.put(x, 0, text, ink)
        x += cell_len(text)
    for x, text, ink in texts:
        sheet.put(x, 0, text, ink)
    return sheet.lines()[0]


def _ribbon(
    scene: Scene, outcomes: Sequence[int], rows: _Axis, columns: _Axis
) -> dict[tuple[int, int], str]:
    """Characters by place. The player, and any tile that ends or sends, stay in sight."""
    strokes, arrows, landed = {}, {}, set()
    for outcome in dict.fromkeys(outcomes):
        start, action, stop = _leg(scene.level, outcome)
        x, y = columns.middle(start[1]), rows.middle(start[0])
        wide, high = columns.middle(stop[1]) - x, rows.middle(stop[0]) - y
        slant = (0, 1) if not high else (1, 0) if not wide else (1, 1 if wide * high > 0 else -1)
        length = max(abs(wide), abs(high))
        for done in range(1, length):
            place = x + round(wide * done / length), y + round(high * done / length)
            strokes[place] = _STROKES[slant]
        arrows[x, y] = ARROWS[action]
        landed.add(stop)
    clear = [
        spot for spot in landed if (columns.middle(spot[1]), rows.middle(spot[0])) not in arrows
    ]
    ribbon = strokes | arrows
    for (x, y), stroke in list(ribbon.items()):
        # A character is twice as high as it is wide, so an upright ribbon needs more of them.
        if stroke != "─" and len(columns.span(0)) > 2:
            ribbon.setdefault((x - 1, y), " ")
            ribbon.setdefault((x + 1, y), " ")
    if scene.player is not None:
        clear.append(spot_of(scene.level, scene.player))
    for row, column in clear:
        for y in rows.span(row):
            for x in columns.span(column):
                ribbon.pop((x, y), None)
    return ribbon


def _leg(level: Level, outcome: int) -> tuple[Spot, int, Spot]:
    """Where a step began, its action, and the cell that it landed on."""
    world, layout = level.world, level.layout
    assert isinstance(layout, GridLayout)
    state, action = divmod(int(world.pair_of_outcome[outcome]), world.width)
    landing = divmod(int(layout.landing[outcome]), int(layout.tile_at.shape[1]))
    return spot_of(level, state), action, landing
