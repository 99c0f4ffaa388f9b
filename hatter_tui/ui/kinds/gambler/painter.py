"""The gambler's purse, with the stake set apart, and the coin that was last flipped."""

from functools import lru_cache

from hatter_tui.levels.gambler.kind import GamblerLayout
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import (
    Line,
    width_of,
)
from hatter_tui.text.numbers import counted
from hatter_tui.text.pixels import Pixels
from hatter_tui.ui.kinds.chart.painter import ChartPainter
from hatter_tui.ui.kinds.chart.presenter import action_near
from hatter_tui.ui.kinds.scene import HAT, Scene
from hatter_tui.world import Floats

IN_A_ROW = 20
COIN = 16  # columns for the flipped coin


class GamblerPainter(ChartPainter):
    PICTURE = 44

    def picture(self, scene: Scene, path: Floats | None, columns: int, rows: int) -> Canvas:
        layout, canvas = scene.level.layout, Canvas(columns, rows)
        assert isinstance(layout, GamblerLayout)
        coins, stake = 0, 0
        if scene.player is not None:
            coins = scene.player + 1
            stake = (
                0
                if scene.chosen is None
                else action_near(scene.level, scene.player, scene.chosen) + 1
            )
        elif scene.trail:
            coins = layout.goal * layout.is_heads(scene.trail[-1])
        lines = _purse(coins, stake, layout.goal, columns, rows - 2)
        spare = COIN + 4 if columns >= width_of(lines[0]) + COIN + 6 and rows >= 7 else 0
        gap = int(rows > len(lines) + 3)
        x, y = (
            (columns - width_of(lines[0]) + spare) // 2,
            max(0, (rows - len(lines) - 2 - 2 * gap) // 2),
        )
        heading: Line = [(counted(coins, "coin"), "honey bold"), (f" of {layout.goal}", "muted")]
        canvas.write(x, y, heading)
        for row, line in enumerate(lines, y + 1 + gap):
            canvas.write(x, row, line)
        if stake:
            canvas.write(x, y + len(lines) + 1 + 2 * gap, _terms(coins, stake, layout.heads))
        if spare:
            heads = layout.is_heads(scene.trail[-1]) if len(scene.trail) else None
            canvas.paste(x - spare, (rows - 7) // 2, _coin(heads))
        return canvas


def _purse(coins: int, stake: int, goal: int, columns: int, rows: int) -> list[Line]:
    """Those that are kept, those at stake, those that heads would add, and the rest of the goal."""
    kinds = ("●", "honey"), ("●", "rose"), ("○", "mint"), ("·", "line")
    counts = coins - stake, stake, stake, goal - coins - stake
    across = max(IN_A_ROW, -(-goal // max(1, rows)))
    gap = " " * (2 * across <= columns)
    places = [
        (sign + gap, style)
        for (sign, style), n in zip(kinds, counts, strict=True)
        for _ in range(n)
    ]
    return [places[at : at + across] for at in range(0, goal, across)]


def _terms(coins: int, stake: int, heads: float) -> Line:
    return [
        (f" stake {stake} ", "auto/rose bold"),
        (f" heads ({heads:.0%}) ", "muted"),
        (f"{coins + stake}", "mint bold"),
        (" · tails ", "muted"),
        (f"{coins - stake}", "rose bold"),
    ]


@lru_cache(3)
def _coin(heads: bool | None) -> Canvas:
    pixels, color = Pixels(COIN, 7), "wall" if heads is False else "spot"
    pixels.disc((COIN / 2, 7), 7, "line" if heads is False else "tea")
    pixels.disc((COIN / 2, 7), 5.8, color)
    canvas = pixels.canvas()
    sign, word = {None: ("♥", "flip me"), True: (HAT, "HEADS"), False: ("♠", "TAILS")}[heads]
    canvas.put(COIN // 2 - 1, 2, sign, f"auto/{color} bold")
    canvas.put((COIN - len(word) + 1) // 2, 3, word, f"auto/{color} bold")
    return canvas
