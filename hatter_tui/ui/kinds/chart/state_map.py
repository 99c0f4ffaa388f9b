"""A map over two state variables: value as heat, the greedy action, samples and the path."""

import numpy as np

from hatter_tui.levels.chart.layout import chart_of, chosen_codes, code_sign
from hatter_tui.levels.diagrams import Chart
from hatter_tui.levels.layout import Spot
from hatter_tui.text.braille import scattered
from hatter_tui.text.canvas import Canvas, merged
from hatter_tui.text.lines import (
    Line,
    centre,
    centred,
    right,
)
from hatter_tui.text.numbers import figure, number, signed
from hatter_tui.ui.base.colors import STEPS, span_of, steps_of
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.world import Floats
from hatter_tui.world.simulator import Variable

AXIS = 7  # columns for the scale
SPACING = 3  # columns between two signs of the greedy action, where the variables are continuous
ACTION_COLORS = ("lilac:60", "tea:75", "mint:55", "rose:60")


class StateMap:
    """One drawing of a chart. `area` is the columns and rows inside its axes.

    It `shows` the "policy" in colours of its own, the "values", or "both": signs over heat.
    """

    def __init__(self, scene: Scene, chart: Chart, columns: int, rows: int, shows: str) -> None:
        self._scene, self._chart, self._shows = scene, chart, shows
        self._axes = chart_of(scene.level).axes
        self.canvas, (high, wide) = Canvas(columns, rows), chart.states.shape
        self.margin = AXIS - 4 * (chart.discrete and chart.variables[-1].high < 100)
        self._keyed = rows > 6 and not (chart.discrete and rows == high + 1)
        width, height = max(1, columns - self.margin), max(1, rows - 1 - self._keyed)
        if chart.discrete and wide <= width:
            width = wide * min(width // wide, 6)
        if chart.discrete and high <= height:
            height = high * min(height // high, max(1, width // wide // 3))
        # Where each whole number cannot have a line, a line has two rows and no signs.
        self._halves = chart.discrete and high > height
        self.area = width, min(height, -(-high // 2)) if self._halves else height
        self._rows, self._columns = (
            ((np.arange(length) + 0.5) * cells / length).astype(np.int64)
            for length, cells in ((self.area[1] * (1 + self._halves), high), (width, wide))
        )
        self._behind = [["floor"] * width for _ in self._rows]

    def spot_at(self, x: int, y: int) -> Spot | None:
        x, inside = x - self.margin, 0 <= y < self.area[1]
        if inside and 0 <= x < self.area[0]:
            return int(self._rows[y * (1 + self._halves)]), int(self._columns[x])
        return None

    def draw(self, path: Floats | None) -> Canvas:
        scene, states = self._scene, self._chart.states
        figures = scene.figures(np.maximum(states.ravel(), 0)) if scene.figures else Figures()
        values = np.where(
            states.ravel() < 0, np.nan, np.nan if figures.values is None else figures.values
        )
        span = scene.span or span_of(values)
        self._draw_cells(values, self._codes(figures), span)
        self._draw_axes(span)
        for points, color in scene.samples:
            self._draw_dots(points, color)
        if path is not None:
            between = np.linspace(0, len(path) - 1, 12 * len(path))
            line = np.stack([np.interp(between, np.arange(len(path)), each) for each in path.T], 1)
            self._draw_dots(line if scene.level.world.is_continuous else path[:-1], "auto")
            self._mark(path[-1], "●", "coal/spot bold")
        for spot, label in scene.labels.items():
            if not scene.cursor or len(label) < 4:  # numbers would run into each other
                self._mark_spot(spot, label, f"auto/{scene.label_color} bold")
            elif spot != scene.cursor:
                self._mark_spot(spot, "×", f"auto/{scene.label_color} bold")
        if scene.cursor:
            self._mark_spot(scene.cursor, scene.labels.get(scene.cursor, "+"), "coal/china bold")
        return self.canvas

    def _codes(self, figures: Figures) -> Floats:
        """By place on the chart. Named actions that tie have none."""
        states, greedy = self._chart.states.ravel(), figures.greedy
        if greedy is None or self._scene.samples:
            return np.full(len(states), np.nan)
        tied = (greedy.sum(axis=1) > 1) & bool(self._chart.labels)
        return np.where(
            tied | (states < 0), np.nan, chosen_codes(self._chart.codes[states], greedy)
        )

    def _action_color(self, code: float) -> str:
        if code != code:
            return "floor"
        if self._chart.labels:
            return ACTION_COLORS[int(code) % len(ACTION_COLORS)]
        share = abs(code) / (np.abs(self._chart.codes[:, 0]).max() or 1)
        return (
            f"{'tea' if code > 0 else 'mint'}:{25 + 5 * round(14 * min(share, 1))}"
            if code
            else "line:70"
        )

    def _draw_cells(self, values: Floats, codes: Floats, span: tuple[float, float] | None) -> None:
        chart, (width, height) = self._chart, self.area
        shown = np.arange(len(values)).reshape(chart.states.shape)[
            np.ix_(self._rows, self._columns)
        ]
        distinct, which = np.unique(codes, return_inverse=True)
        if self._shows == "policy":
            colors = np.array([self._action_color(code) for code in distinct.tolist()])[which]
        else:
            names = np.array([*(f"{self._scene.ramp}{step}" for step in range(STEPS)), "floor"])
            colors = names[steps_of(values, span)]
        self._behind = colors[shown].tolist()
        for y in range(height):
            if self._halves:
                pairs = zip(*self._behind[2 * y : 2 * y + 2], strict=True)
                cells = [("▀", f"{top}/{foot}") for top, foot in pairs]
            else:
                cells = [(" ", f"auto/{color}") for color in self._behind[y]]
            self.canvas.write(self.margin, y, merged(cells))
        if self._halves:
            self._behind = self._behind[::2]
            return
        size = max(1, width // chart.states.shape[1]) if chart.discrete else SPACING
        if self._shows != "values":
            texts = np.array([code_sign(chart.labels, code) for code in distinct.tolist()])[which]
        elif size > 3:
            texts = np.array([figure(v, size - 1) * (v == v) for v in values.tolist()])
        else:
            return
        for y in np.flatnonzero(np.diff(self._rows, prepend=-1) | (not chart.discrete)).tolist():
            for x in range(0, width - size + 1, size):
                if 0 < len(text := str(texts[shown[y, x + size // 2]])) <= size:
                    style = f"auto/{self._behind[y][x + size // 2]}"
                    self.canvas.put(self.margin + x + (size - len(text) + 1) // 2, y, text, style)

    def _draw_axes(self, span: tuple[float, float] | None) -> None:
        (across, *ups), (width, height), canvas = self._chart.variables, self.area, self.canvas
        for up in ups:
            low, high = self._ends(up)
            for y, text in (0, high), (height - 1, low):
                canvas.put(0, y, right(text, self.margin - 1), "muted")
            if self.margin == AXIS:
                canvas.put(0, height // 2, right(up.label, AXIS - 1), "text bold")
            else:  # written downwards
                letters = up.label.split()[0][: max(0, height - 2)]
                for y, letter in enumerate(letters, (height - len(letters)) // 2):
                    canvas.put(1, y, letter, "text bold")
        low, high = self._ends(across)
        canvas.put(
            self.margin,
            height,
            centre(self._chart.title * (not self._keyed) or across.label, width),
            "text bold",
        )
        canvas.put(self.margin, height, low + " ", "muted")
        canvas.put(self.margin + width - len(high) - 1, height, " " + high, "muted")
        if self._keyed:
            self.canvas.write(self.margin, height + 1, centred(self._key(span), width))

    def _key(self, span: tuple[float, float] | None) -> Line:
        if (chart := self._chart).title and (self._shows == "policy" or self.area[0] < 40):
            return [(chart.title, "muted")]
        if self._shows == "policy":
            reach = int(np.abs(chart.codes[:, 0]).max())
            labels = chart.labels or {code: signed(code) for code in (-reach, 0, reach)}
            return [
                (f" {name} ", f"auto/{self._action_color(code)}") for code, name in labels.items()
            ]
        if not span:
            return []
        least, most = (figure(each, 6, 2 * bool(abs(each) < 10 and each % 1)) for each in span)
        steps = range(0, STEPS, 1 + (self.area[0] < STEPS + 12))
        ramp = [("▄", f"{self._scene.ramp}{step}") for step in steps]
        return [(f"{least} ", "muted"), *ramp, (f" {most}", "muted")]

    def _ends(self, variable: Variable) -> tuple[str, str]:
        inset = 0.5 * self._chart.discrete
        ends = variable.low + inset, variable.high - inset
        low, high = (number(round(each, 2 if abs(each) < 10 else 0))[: AXIS - 1] for each in ends)
        return low, high

    def _shares(self, points: Floats) -> tuple[Floats, Floats]:
        """How far across and down each lies."""
        across, *up = (
            (points[:, axis] - each.low) / (each.high - each.low)
            for axis, each in zip(self._axes, self._chart.variables, strict=True)
        )
        return across, 1 - up[0] if up else np.full(len(points), 0.5)

    def _draw_dots(self, points: Floats, color: str) -> None:
        for (x, y), dots in scattered(*self._shares(points), *self.area).items():
            self.canvas.put(self.margin + x, y, dots, f"{color}/{self._behind[y][x]} bold")

    def _mark_spot(self, spot: Spot, sign: str, style: str) -> None:
        if (state := self._scene.state_at(spot)) == self._chart.states[spot]:
            self._mark(self._scene.level.world.coordinates[state], sign, style)

    def _mark(self, point: Floats, sign: str, style: str) -> None:
        for x, y in scattered(*self._shares(point[None]), *self.area):
            self.canvas.put(self.margin + x, y, sign, style)
