"""The picture of a simulated world at one point: a trolley, a hill, or else a gauge a variable."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.levels.simulated.layout import SimulatedLayout
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.numbers import figure
from hatter_tui.text.pixels import Pixels, Point, placed
from hatter_tui.world import Floats


class Moment(NamedTuple):
    layout: SimulatedLayout
    point: Floats
    push: int  # −1 to the left, 1 to the right, or 0
    over: bool  # its episode has ended here


def _cup(pixels: Pixels, at: Callable[[float, float], Point], size: float, lean: float) -> None:
    """It stands on its own origin, and is 4 high. Its tea stays level."""
    pixels.disc(at(3.1, 2.5), 1.35 * size, "rose", 0.5 * size)
    pixels.polygon([at(-3.4, 0.1), at(3.4, 0.1), at(2.4, -0.7), at(-2.4, -0.7)], "mint")
    pixels.polygon(
        [at(-1.6, 0.1), at(1.6, 0.1), at(2.8, 2.2), at(2.9, 4.2), at(-2.9, 4.2), at(-2.8, 2.2)],
        "rose",
    )
    tilt = min(max(2.1 * math.tan(min(max(lean, -1), 1)), -0.9), 0.9)
    if abs(lean) < 1.2:
        pixels.polygon(
            [
                at(-2.1, 2.2),
                at(2.1, 2.2),
                at(2.1, min(4.2, 3.7 + tilt)),
                at(-2.1, min(4.2, 3.7 - tilt)),
            ],
            "tea",
        )


def _push(canvas: Canvas, push: int, x: float, y: int, gap: float) -> None:
    """Arrows behind what is pushed."""
    if push:
        canvas.put(
            round(x - gap - 3 if push > 0 else x + gap),
            y,
            "❯❯❯" if push > 0 else "❮❮❮",
            "honey bold",
        )


def trolley(moment: Moment, columns: int, rows: int) -> Canvas:
    """The last two variables are the angle and its rate. With four, the first is the place."""
    pixels, angle = Pixels(columns, rows), float(moment.point[-2])
    angle = min(max(angle, -1.62), 1.62)
    size = min(pixels.height / 27, columns / 40, 2.2)
    size, floor = max(size, 0.55), pixels.height - 1
    middle = columns / 2
    if len(moment.point) == 4:
        middle += moment.point[0] / moment.layout.simulator.variables[0].high * columns * 0.8
    hinge = middle, floor - 4.2 * size
    length = max(3.0, min(hinge[1] - 4.9 * size, columns / 2 - 4.6 * size))
    pixels.fill(lambda x, y: (y >= floor) & (x // 4 % 2 == 0), "line:90")
    pixels.fill(lambda x, y: (y >= floor) & (x // 4 % 2 == 1), "line:50")
    cart, pole = placed((middle, floor), 0.0, size), placed(hinge, angle, 1.0)
    thick = max(0.55, 0.5 * size)
    pixels.polygon(
        [pole(-thick, 0), pole(thick, 0), pole(thick, length), pole(-thick, length)], "honey"
    )
    pixels.polygon([cart(-6, 2), cart(6, 2), cart(6.6, 4.2), cart(-6.6, 4.2)], "lilac")
    for side in -3.6, 3.6:
        pixels.disc(cart(side, 1.4), 1.45 * size, "muted")
    _cup(pixels, placed(pole(0, length), angle, size), size, angle)
    if moment.over and abs(angle) > 1.2:
        side = math.copysign(1, angle)
        spill = placed((pole(0, length + 3 * size)[0], floor), 0.0, size)
        pixels.polygon([spill(-5, 0), spill(5, 0), spill(3, 1.1), spill(-3, 1.1)], "tea")
        pixels.disc(spill(2.5 * side, 2.6), 0.8 * size, "tea")
    canvas = pixels.canvas()
    _push(canvas, moment.push, middle, int(cart(0, 3)[1] // 2), 8 * size)
    return canvas


def hill(moment: Moment, columns: int, rows: int) -> Canvas:
    pixels, place = Pixels(columns, rows), moment.layout.simulator.variables[0]
    size = max(0.7, min(pixels.height / 26, columns / 55, 1.8))
    low, high = place.low - 0.12, place.high + 0.14
    scale = columns / (high - low)
    swing = max(1.0, min((pixels.height - 8 * size - 2) / 2, scale / 2.5))

    def ground(x: Any) -> Any:
        return pixels.height - 2 - swing * (1 + np.sin(3 * (low + x / scale)))

    pixels.fill(lambda x, y: y >= ground(x), "mint")
    pixels.fill(lambda x, y: y >= ground(x) + 1.6, "tea:35")
    wall = max(1.0, (place.low - low) * scale - 3.4 * size)
    pixels.fill(lambda x, y: (x < wall) & (y >= ground(0.0) - 6 * size), "wall")
    x = (float(moment.point[0]) - low) * scale
    car = placed((x, ground(x)), math.atan(ground(x + 0.5) - ground(x - 0.5)), size)
    pixels.disc(car(-3.3, 4.3), 1.6 * size, "rose", 0.8 * size)
    pixels.polygon([car(2, 2.6), car(5.4, 5.8), car(4.5, 6.1), car(2, 4.4)], "rose")
    pixels.polygon(
        [car(-2.2, 1.9), car(2.2, 1.9), car(3, 3.8), car(2, 5.9), car(-2, 5.9), car(-3, 3.8)],
        "rose",
    )
    pixels.polygon([car(-1.6, 5.9), car(1.6, 5.9), car(0.4, 7.3), car(-0.4, 7.3)], "honey")
    for side in -2.0, 2.0:
        pixels.disc(car(side, 1.1), 1.1 * size, "muted")
    canvas, goal = pixels.canvas(), (place.high - low) * scale
    if not moment.over:
        canvas.put(min(round(goal), columns - 2), max(0, int(ground(goal) // 2) - 1), "🍵")
    _push(canvas, moment.push, x, int(car(0, 5)[1] // 2), 5.5 * size)
    return canvas


def gauges(moment: Moment, columns: int, rows: int) -> Canvas:
    simulator, canvas = moment.layout.simulator, Canvas(columns, rows)
    margin = 1 + max(len(each.label) for each in simulator.variables)
    length, count = max(1, min(columns - margin - 10, 40)), len(simulator.variables)
    gap, left = 2 if rows >= 2 * count else 1, max(0, (columns - margin - length - 10) // 2)
    for at, (each, value) in enumerate(
        zip(simulator.variables, moment.point.tolist(), strict=True)
    ):
        y = max(0, (rows - gap * (count - 1)) // 2) + gap * at
        share = min(max((value - each.low) / (each.high - each.low), 0), 1)
        canvas.put(left + 1, y, each.label, "text")
        canvas.put(left + 1 + margin, y, "─" * length, "line")
        canvas.put(left + 1 + margin + round(share * (length - 1)), y, "●", "honey bold")
        canvas.put(
            left + 2 + margin + length, y, figure(value, 7, simulator.decimals(each)), "honey"
        )
    return canvas


PICTURES = {"trolley": trolley, "hill": hill}
