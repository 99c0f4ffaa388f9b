"""A picture of shapes, in square pixels that are half a character high. Edges are smoothed."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeAlias

import numpy as np

from hatter_tui.text.canvas import Canvas
from hatter_tui.world import Bools, Floats

Point: TypeAlias = tuple[float, float]  # across and down, in pixels
FINE = 3  # samples along a pixel
_SHADES = (":40", ":70", "")  # by how much of a pixel a shape covers


class Pixels:
    def __init__(self, columns: int, rows: int) -> None:
        self.width, self.height = columns, 2 * rows
        self._styles = [""]
        self._pixels = np.zeros((self.height, columns), np.int64)  # each a place in `_styles`

    def fill(
        self, inside: Callable[[Floats, Floats], Bools], color: str, within: Sequence[Point] = ()
    ) -> None:
        """Where `inside` holds of x and y. It is asked only about the box `within` these points."""
        corners = np.array(within or [(0, 0), (self.width, self.height)])
        left, top = np.maximum(np.floor(corners.min(axis=0)), 0).astype(int)
        right, foot = np.minimum(np.ceil(corners.max(axis=0)), (self.width, self.height)).astype(
            int
        )
        if left >= right or top >= foot:
            return
        x, y = (
            (np.arange(FINE * a, FINE * b) + 0.5) / FINE for a, b in ((left, right), (top, foot))
        )
        covered = np.broadcast_to(inside(x[None], y[:, None]), (len(y), len(x)))
        share = covered.reshape(foot - top, FINE, right - left, FINE).mean(axis=(1, 3))
        box, first = self._pixels[top:foot, left:right], len(self._styles)
        self._styles += [color if ":" in color else color + shade for shade in _SHADES]
        # A shade is a blend with the page, so over another shape a pixel is all or nothing.
        shade = np.where(box > 0, 2, np.digitize(share, (0.4, 0.75)))
        np.copyto(
            box, first + shade, where=share > np.where((box > 0) | (":" in color), 0.45, 0.15)
        )

    def polygon(self, corners: Sequence[Point], color: str) -> None:
        """A convex one."""

        def inside(x: Floats, y: Floats) -> Bools:
            edges = zip(corners, [*corners[1:], corners[0]], strict=True)
            sides = np.array(
                [(bx - ax) * (y - ay) - (by - ay) * (x - ax) for (ax, ay), (bx, by) in edges]
            )
            return np.asarray((sides >= 0).all(axis=0) | (sides <= 0).all(axis=0))

        self.fill(inside, color, corners)

    def disc(self, centre: Point, radius: float, color: str, hole: float = 0.0) -> None:
        cx, cy = centre

        def inside(x: Floats, y: Floats) -> Bools:
            distance = np.hypot(x - cx, y - cy)
            return np.asarray((hole <= distance) & (distance <= radius))

        self.fill(inside, color, [(cx - radius, cy - radius), (cx + radius, cy + radius)])

    def canvas(self) -> Canvas:
        canvas, styles = Canvas(self.width, self.height // 2), self._styles
        pairs = zip(self._pixels[::2].tolist(), self._pixels[1::2].tolist(), strict=True)
        for y, (uppers, lowers) in enumerate(pairs):
            x = 0
            for (upper, lower), run in groupby(zip(uppers, lowers, strict=True)):
                count = len(list(run))
                if upper and lower and styles[upper] != styles[lower]:
                    canvas.put(x, y, "▀" * count, f"{styles[upper]}/{styles[lower]}")
                elif upper or lower:
                    block = "█" if upper and lower else "▀" if upper else "▄"
                    canvas.put(x, y, block * count, styles[upper or lower])
                x += count
        return canvas


def placed(origin: Point, angle: float, scale: float) -> Callable[[float, float], Point]:
    """From a shape's own across and up, to the picture. The angle turns it clockwise."""
    sin, cos = scale * math.sin(angle), scale * math.cos(angle)
    return lambda x, y: (origin[0] + x * cos + y * sin, origin[1] + x * sin - y * cos)
