"""Draws a walk over a grid, as a ribbon of strokes and arrows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from textual.geometry import Region

from hatter_tui.levels.grid.layout import grid_of
from hatter_tui.levels.layout import Spot
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import Line, Span
from hatter_tui.ui.kinds.scene import Ribbon, Scene

_STROKES = {(0, 1): "─", (1, 0): "│", (1, 1): "╲", (1, -1): "╱"}
Locate: TypeAlias = Callable[[Spot], Region]


def with_ribbon(
    lines: list[Line], scene: Scene, ribbon: Ribbon, locate: Locate, width: int
) -> list[Line]:
    over: defaultdict[int, list[tuple[int, str, str]]] = defaultdict(list)
    for (x, y), stroke in _strokes(scene, ribbon.outcomes, locate).items():
        over[y].append((x, stroke, f"auto/{ribbon.color} bold"))
    for spot, (text, style) in ribbon.tags.items():
        x, y = _middle(locate(spot))
        over[y].append((min(max(0, x - (len(text) - 1) // 2), width - len(text)), text, style))
    return [
        written_over(tuple(line), tuple(over[y]), width) if y in over else line
        for y, line in enumerate(lines)
    ]


def _middle(cell: Region) -> tuple[int, int]:
    return cell.x + (cell.width - 1) // 2, cell.y + (cell.height - 1) // 2


@lru_cache(512)
def written_over(line: Sequence[Span], texts: Sequence[tuple[int, str, str]], width: int) -> Line:
    canvas = Canvas(width, 1)
    canvas.write(0, 0, list(line))
    for x, text, style in texts:
        canvas.put(x, 0, text, style)
    return canvas.lines()[0]


def _strokes(scene: Scene, outcomes: Sequence[int], locate: Locate) -> dict[tuple[int, int], str]:
    """Characters by place. The player, labels, and any tile that ends or sends stay in sight."""
    layout, strokes, arrows, landed = grid_of(scene.level), {}, {}, set()
    for outcome in dict.fromkeys(outcomes):
        state, action = scene.level.world.origin(outcome)
        landed.add(stop := locate(layout.spot_of_cell(layout.landing[outcome])))
        x, y = _middle(locate(layout.spot_of(state)))
        wide, high = _middle(stop)[0] - x, _middle(stop)[1] - y
        slant = (0, 1) if not high else (1, 0) if not wide else (1, 1 if wide * high > 0 else -1)
        length = max(abs(wide), abs(high))
        for done in range(1, length):
            place = x + round(wide * done / length), y + round(high * done / length)
            strokes[place] = _STROKES[slant]
        arrows[x, y] = layout.signs[action]
    ribbon = strokes | arrows
    if locate((0, 0)).width > 2:  # a character is twice as high as wide, so uprights need more
        upright = [place for place, stroke in ribbon.items() if stroke != "─"]
        ribbon = {(x + side, y): " " for x, y in upright for side in (-1, 1)} | ribbon
    clear = [cell for cell in landed if _middle(cell) not in arrows]
    clear += [] if scene.player is None else [locate(layout.spot_of(scene.player))]
    hidden = {place for cell in clear for place in product(cell.column_range, cell.line_range)}
    for spot, label in scene.labels.items():
        cell = locate(spot)
        hidden |= {(x, cell.y) for x in range(cell.right - len(label), cell.right)}
    return {place: stroke for place, stroke in ribbon.items() if place not in hidden}
