"""A row of teapots, each under a bar of what it has poured."""

import numpy as np

from hatter_tui.levels.layout import Spot
from hatter_tui.levels.testbed.kind import BanditLayout
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import (
    Line,
    centre,
    right,
)
from hatter_tui.text.numbers import figure, signed
from hatter_tui.ui.kinds.presenter import Painter
from hatter_tui.ui.kinds.scene import Figures, Scene

SCALE = 4  # columns
_EIGHTHS = " ▁▂▃▄▅▆▇█"


class BanditPainter(Painter):
    def __init__(self) -> None:
        self._x, self._pitch, self._arms = 0, 1, 0

    def spot_at(self, x: int, y: int) -> Spot | None:
        arm = (x - self._x) // self._pitch
        return (0, arm) if 0 <= arm < self._arms else None

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        layout, world, canvas = scene.level.layout, scene.level.world, Canvas(width, height)
        assert isinstance(layout, BanditLayout)
        self._arms, self._pitch = world.width, max(1, min(12, (width - SCALE) // world.width))
        self._x = SCALE + max(0, width - SCALE - self._pitch * world.width) // 2
        keyed = height - bool(scene.banner) > 9
        rows = max(1, height - 3 - keyed - bool(scene.banner))
        found = scene.figures(np.zeros(1, np.int64)) if scene.figures else Figures()
        means = np.full(world.width, np.nan) if scene.averages is None else scene.averages
        means = means if scene.seen is None else np.where(scene.seen, means, np.nan)
        if not len(world.spread) and scene.seen is not None:
            means = np.where(scene.seen, world.reward, np.nan)
        bars = means if found.q is None or scene.ramp != "value" else found.q[0]
        low, high = layout.scale

        def row_of(value: float) -> float:
            return min(max((high - value) / (high - low), 0.0), 0.999) * rows

        zero = max(1, round(row_of(0.0)))  # the first row below it
        canvas.put(self._x, zero - 1, "▁" * (self._pitch * world.width), "line")
        for y, value in (0, high), (rows - 1, low), (zero - 1, min(max(0, low), high)):
            canvas.put(self._x - SCALE, y, right(figure(value, SCALE - 1, 0), SCALE - 1), "muted")
        for arm in range(world.width):
            best = found.greedy is not None and bool(found.greedy[0, arm])
            x = self._x + arm * self._pitch
            if bars[arm] == bars[arm]:
                self._bar(
                    canvas, x, zero, row_of(bars[arm]) - row_of(0.0), "mint" if best else "tea"
                )
            if scene.face_up:
                canvas.put(x + self._pitch // 2, int(row_of(world.reward[arm])), "◆", "lilac bold")
            self._pot(canvas, scene, arm, rows, float(bars[arm]), best)
        if len(scene.trail) and scene.paid is not None:
            x = self._x + scene.trail[-1] * self._pitch
            words = f"●{signed(round(scene.paid, 1))}" if self._pitch > 4 else "●"
            canvas.put(
                x + (self._pitch - len(words)) // 2,
                int(row_of(scene.paid)),
                words,
                "coal/spot bold",
            )
        if keyed:
            key: Line = [("█", "tea"), (" mean pour" if bars is means else " its Q", "muted")]
            key += [("  ●", "honey"), (" last pour", "muted")]
            canvas.write_centred(
                rows + 3, key + [("  ◆", "lilac"), (" true mean", "muted")] * scene.face_up
            )
        return canvas.lines()

    def _bar(self, canvas: Canvas, x: int, zero: int, depth: float, color: str) -> None:
        wide = max(1, self._pitch // 2 | self._pitch % 2)
        x += (self._pitch - wide) // 2
        for row in range(int(abs(depth)) + 1):
            eighths = round(8 * min(1.0, abs(depth) - row))
            if depth <= 0 and (eighths or not row):
                canvas.put(x, zero - 1 - row, _EIGHTHS[max(1, eighths)] * wide, color)
            elif eighths or not row:
                canvas.put(x, zero + row, "▔▔▔▀▀▀███"[eighths] * wide, color)

    def _pot(
        self, canvas: Canvas, scene: Scene, arm: int, y: int, value: float, best: bool
    ) -> None:
        x, pitch = self._x + arm * self._pitch, self._pitch
        pulled = len(scene.trail) and scene.trail[-1] == arm
        style = "auto/mint bold" if best else "coal/spot bold" if pulled else "auto/wall bold"
        style = "coal/china bold" if scene.cursor == (0, arm) else style
        if label := scene.labels.get((0, arm)):
            canvas.put(x, 0, centre(label, pitch), f"auto/{scene.label_color} bold")
        name = f"🫖{arm + 1}" if pitch > 4 else str(arm + 1)[-max(1, pitch - 1) :]
        canvas.put(x + (pitch > 5), y, centre(name, max(1, pitch - 1 - (pitch > 5))), style)
        if pitch > 2:
            pulls = 0 if scene.seen is None else int(scene.seen[arm])
            canvas.put(
                x, y + 1, centre(figure(value, pitch - 1), pitch), "mint bold" if best else "text"
            )
            canvas.put(
                x,
                y + 2,
                centre(
                    f"{figure(pulls, pitch - 2, 0)}×" * bool(pulls and (pitch > 4 or pulls < 10)),
                    pitch,
                ),
                "muted",
            )
