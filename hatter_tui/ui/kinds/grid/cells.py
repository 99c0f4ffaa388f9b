"""Draws one cell of a grid, at any size. Few are ever different, so each is drawn once."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from hatter_tui.levels.grid.layout import ARROWS, SIGNS
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import Line, Span, clip
from hatter_tui.ui.kinds.grid.tiles import CRASH, GOAL, WALL, TileStyle
from hatter_tui.ui.kinds.scene import HAT

_SIDES = (0, 1), (2, 1), (1, 2), (1, 0), (0, 2), (0, 0), (2, 2), (2, 0)  # thirds of a cell
_ALL_ALIKE = 0b1111, 0b1111_1111  # masks of greedy actions
_TELLING = frozenset("0123456789-+.∞kMe" + SIGNS)  # what a cursor must not hide
_PICTURES = {
    HAT: ((" ▐██▌ ", "coal"), (" ▐▒▒▌ ", "#bd2a58"), ("▀▀▀▀▀▀", "coal")),
    GOAL: ((" ) )  ", "auto"), ("████▀▌", "auto"), ("▜██▛▀ ", "auto")),
}


class Overlay(NamedTuple):
    """What passes over a cell."""

    player: bool = False
    crash: bool = False
    trail: int = 0  # how fresh, in percent
    badge: Span | None = None  # its style has a background of its own
    cursor: bool = False
    glyph: str = HAT  # of the player


NOTHING = Overlay()


def arrows(actions: int, room: int) -> str:
    """For a bit mask of actions. A tie that does not fit is a plus."""
    chosen = "".join(arrow for bit, arrow in enumerate(SIGNS) if actions >> bit & 1)
    return chosen if len(chosen) <= room else "+"


class _Contents(NamedTuple):
    glyph: str
    arrow: str
    figure: str
    under: str  # the figure, or else a caption


@lru_cache(8192)
def cell(
    size: tuple[int, int], tile_style: TileStyle, back: str, greedy: int, figure: str, over: Overlay
) -> list[Line]:
    heated = not back.startswith("floor")
    back = _background(back if heated else tile_style.back or back, over)
    canvas = Canvas(*size, f"auto/{back} bold")
    if tile_style.fills and not (over.crash or over.player):
        _texture(canvas, tile_style, back)
        return _finished(canvas, back, over)
    it = _contents(size, tile_style, greedy, figure, over)
    pictured = it.glyph in _PICTURES and canvas.width >= 8 and canvas.height >= 4
    needs_last_row = (
        canvas.height == 4 if pictured else canvas.height == 3 and it.under and not figure
    )
    if heated and canvas.height > 2 and not needs_last_row:
        _set_apart(canvas, back)
    if pictured:
        _picture(canvas, it, back)
    else:
        _characters(canvas, it, tile_style.color, back, heated, over)
    return _finished(canvas, back, over)


def _background(own: str, over: Overlay) -> str:
    if over.player or over.crash:
        return "spot" if over.player else "rose"
    return f"honey:{8 + over.trail // 5}" if over.trail and own.startswith("floor") else own


def _contents(
    size: tuple[int, int], tile_style: TileStyle, greedy: int, figure: str, over: Overlay
) -> _Contents:
    width, height = size
    glyph = over.glyph if over.player else CRASH if over.crash else tile_style.glyph
    if cell_len(glyph) > width or (not glyph and height == 1 and not greedy and not figure):
        glyph = "@" if over.player else "*" if over.crash else tile_style.small
    if tile_style.glyph and greedy in _ALL_ALIKE:  # as on an exit that pays on leaving, by any move
        greedy = 0
    room = width - cell_len(glyph)
    arrow = arrows(greedy, max(1, room - 1)) if room > 0 else ""
    if height == 1 and figure and (arrow == "+" or len(arrow + figure) > room - (len(arrow) > 1)):
        # A plus would be a sign, so one of the tied arrows stands for them.
        arrow = "" if greedy in _ALL_ALIKE else arrows(greedy & -greedy, 1)
    return _Contents(
        glyph, arrow, figure, figure or ("" if over.player or greedy else tile_style.caption)
    )


def _texture(canvas: Canvas, tile_style: TileStyle, back: str) -> None:
    width, solid = canvas.width, tile_style.glyph == WALL or canvas.width <= 2
    for y in range(canvas.height):
        row = tile_style.glyph * width if solid else (f"{tile_style.glyph}  " * width)[y % 3 :]
        canvas.put(0, y, row, f"{tile_style.color}/{back}")


def _picture(canvas: Canvas, it: _Contents, back: str) -> None:
    top = (canvas.height - 3) // 2
    for y, (row, color) in enumerate(_PICTURES[it.glyph]):
        canvas.put((canvas.width - 6) // 2, top + y, row, f"{color}/{back}")
    _middle(canvas, top + 3, f"{it.arrow} {it.under}".strip(), f"auto/{back} bold")


def _characters(
    canvas: Canvas, it: _Contents, color: str, back: str, heated: bool, over: Overlay
) -> None:
    (glyph, arrow, figure, under), width, height = it, canvas.width, canvas.height
    y, plain = (height - 1) // 2 if height > 3 or not figure else 0, f"auto/{back} bold"
    dot = "•" if over.trail > 50 else "·" if over.trail else ""
    if arrow in tuple(ARROWS[:4]) and not (glyph or figure) and width >= 5 and height >= 3:
        _long_arrow(canvas, arrow, plain)
    elif height == 1 and figure:
        _middle(canvas, 0, _one_line(it, width, over.player), plain)
    elif arrow or over.player or heated:
        _middle(canvas, y, glyph + arrow, plain)
    else:
        _middle(canvas, y, glyph or dot, f"{color if glyph else 'honey'}/{back} bold")
    if height > 1 and 0 < cell_len(under) <= width:
        _middle(canvas, y + 1, under, f"{'auto' if figure or heated else color}/{back}")
    if heated and width > 2 and not over.player and not figure:
        canvas.put(0, 0, dot, f"spot/{back} bold")


def _one_line(it: _Contents, width: int, player: bool) -> str:
    """The figure with its glyph or its arrow. A glyph that leaves no room for it stands alone."""
    if it.glyph and (player or cell_len(it.glyph + it.figure) > width):
        return it.glyph
    return (it.glyph or it.arrow or " ") + it.figure


@lru_cache(4096)
def cross(
    size: tuple[int, int], back: str, figures: tuple[str, ...], greedy: int, over: Overlay
) -> list[Line]:
    """A number for each action, on its own side of the cell. The best is on a white chip."""
    width, height = size
    back = "spot" if over.player else back
    canvas = Canvas(width, height, f"auto/{back}")
    inside = height - (height % 2 == 0)
    (_set_apart if inside < height else _rule_off)(canvas, back)
    for action, figure in enumerate(figures):
        down, across = _SIDES[action]
        x, y = (width - 1 - len(figure)) * across // 2, (inside - 1) * down // 2
        canvas.put(x, y, figure, "coal/china bold" if greedy >> action & 1 else f"auto/{back}")
    if over.player:
        canvas.put(
            *((0, 0) if len(figures) == 4 else (width // 2 - 1, inside // 2)),
            over.glyph,
            "coal/spot",
        )
    return _finished(canvas, back, over)


def _long_arrow(canvas: Canvas, arrow: str, style: str) -> None:
    across, down = min(canvas.width // 4 + 1, 4), 1 + (canvas.height > 4)
    rows = {
        "↑": [arrow, *"│" * down],
        "↓": [*"│" * down, arrow],
        "→": ["─" * across + arrow],
        "←": [arrow + "─" * across],
    }[arrow]
    for y, row in enumerate(rows, (canvas.height - len(rows)) // 2):
        canvas.put((canvas.width - len(row)) // 2, y, row, style)


def _set_apart(canvas: Canvas, back: str) -> None:
    """A gap between neighbours, whose heat may be the same."""
    canvas.put(0, canvas.height - 1, "▀" * (canvas.width - 1) + " ", back)
    for y in range(canvas.height - 1):
        canvas.put(canvas.width - 1, y, " ")


def _rule_off(canvas: Canvas, back: str) -> None:
    """Thin lines in place of the gap, where the last row is needed for text."""
    canvas.put(0, canvas.height - 1, "▁" * canvas.width, f"page/{back}")
    for y in range(canvas.height):
        canvas.put(canvas.width - 1, y, "▕", f"page/{back}")


def _middle(canvas: Canvas, y: int, text: str, style: str) -> None:
    canvas.put((canvas.width - cell_len(text)) // 2, y, text, style)


def _finished(canvas: Canvas, back: str, over: Overlay) -> list[Line]:
    width, height = canvas.width, canvas.height
    if over.badge and not (over.player and height == 1):
        text = clip(over.badge[0], width)
        canvas.put(width - cell_len(text), 0, text, over.badge[1])
    if over.cursor:
        _point_out(canvas, back)
    return canvas.lines()


def _point_out(canvas: Canvas, back: str) -> None:
    width, height, telling = canvas.width, canvas.height, canvas.find(_TELLING)
    framed = width > 2 and height > 2
    if framed:
        canvas.frame(0, 0, width, height, f"auto/{back} bold", "┏━┓┃┗┛")
    else:
        for y in range(height):
            canvas.put(width - 1, y, "]", "coal/china bold")
            canvas.put(0, y, "[", "coal/china bold")
    for x, y, (character, style) in telling:
        canvas.put(x, y, character, style if framed else "coal/china bold")
