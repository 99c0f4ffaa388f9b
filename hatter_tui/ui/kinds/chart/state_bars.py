"""A chart over one whole-number variable: bars of value, over bars of the greedy action."""

import numpy as np

from hatter_tui.levels.chart.layout import chosen_codes
from hatter_tui.levels.diagrams import Chart
from hatter_tui.levels.layout import Spot
from hatter_tui.text.braille import scattered
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import (
    centre,
    right,
)
from hatter_tui.text.numbers import figure, number
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.world import Floats

MARGIN = 6  # columns for the scale


class StateBars:
    """One drawing of it, in braille: two states can share a column."""

    def __init__(self, scene: Scene, chart: Chart, columns: int, rows: int) -> None:
        self._scene, self._chart, self._states = scene, chart, chart.states[0]
        self.canvas, count = Canvas(columns, rows), len(self._states)
        room = 2 * max(1, columns - MARGIN)
        dots = count * min(room // count, 8) or room
        self._width, self._height = -(-dots // 2), max(1, rows - 1)
        self._under = np.minimum(np.arange(2 * self._width) * count // dots, count - 1)  # each dot
        self._x = MARGIN + (columns - MARGIN - self._width) // 2

    def spot_at(self, x: int, y: int) -> Spot | None:
        return (0, int(self._under[2 * (x - self._x)])) if 0 <= x - self._x < self._width else None

    def draw(self, path: Floats | None) -> Canvas:
        scene, states = self._scene, self._states
        found = scene.figures(np.maximum(states, 0)) if scene.figures else Figures()
        values = np.where(states < 0, np.nan, np.nan if found.values is None else found.values)
        split = (
            self._height if found.greedy is None or self._height < 4 else (self._height + 1) // 2
        )
        self._bars("value" if scene.ramp == "value" else scene.ramp, values, range(split), "mint")
        if found.greedy is not None and split < self._height:
            codes = chosen_codes(self._chart.codes[states], found.greedy & (states >= 0)[:, None])
            self._bars(self._chart.amount, codes, range(split, self._height), "lilac")
        [across] = self._chart.variables
        low, high = (number(each) for each in across.centres[[0, -1]])
        foot = low + centre(across.label, self._width - len(low + high)) + high
        self.canvas.put(self._x, self._height, foot, "muted")
        for spot, text in scene.labels.items():
            self._mark(spot, len(text) > 1, text, f"auto/{scene.label_color} bold")
        if scene.player is not None:
            self._mark(
                scene.level.layout.spot_of(scene.player), self._height, "▲", "coal/spot bold"
            )
        if scene.cursor:
            self._mark(scene.cursor, self._height, "+", "auto/rose bold")
        return self.canvas

    def _mark(self, spot: Spot, y: int, sign: str, style: str) -> None:
        x = min(int(self._under.searchsorted(spot[1])) // 2, self._width - 1)
        self.canvas.put(self._x + x, y, sign, style)

    def _bars(self, name: str, amounts: Floats, rows: range, color: str) -> None:
        known = amounts[np.isfinite(amounts)]
        low, high = known.min(initial=0.0), known.max(initial=0.0)
        shares = ((amounts - low) / ((high - low) or 1.0))[self._under]
        levels = np.linspace(0, 1, 4 * len(rows))
        x, level = np.nonzero(np.isfinite(shares[:, None]) & (levels <= shares[:, None] + 1e-9))
        across = x / max(1, len(shares) - 1)
        for (column, row), dots in scattered(
            across, 1 - levels[level], self._width, len(rows)
        ).items():
            self.canvas.put(self._x + column, rows[row], dots, color)
        labels = self._chart.labels if name == self._chart.amount else {}
        for y, amount in (rows[-1], low), (rows[0], high):
            text = labels.get(amount) or figure(amount, MARGIN - 1, 2 * bool(amount % 1))
            self.canvas.put(self._x - MARGIN, y, right(text, MARGIN - 1), "muted")
        if len(rows) > 2:
            self.canvas.put(
                self._x - MARGIN, rows[len(rows) // 2], right(name, MARGIN - 1), f"{color} bold"
            )
