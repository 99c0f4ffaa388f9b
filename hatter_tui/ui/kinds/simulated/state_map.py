"""The map over two state variables: value as heat, the greedy action, samples and the path."""

import numpy as np

from hatter_tui.levels.layout import Spot
from hatter_tui.levels.simulated.kind import action_sign, simulated_layout
from hatter_tui.text.braille import scattered
from hatter_tui.text.canvas import Canvas, merged
from hatter_tui.text.lines import centre, right
from hatter_tui.text.numbers import figure, number
from hatter_tui.ui.base.colors import STEPS, span_of, steps_of
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.world import Floats, Ints
from hatter_tui.world.simulator import Variable

AXIS = 7  # columns for the scale
SPACING = 3  # columns between two signs of the greedy action


class StateMap:
    """One drawing of it. `area` is the columns and rows inside its axes."""

    def __init__(self, scene: Scene, columns: int, rows: int) -> None:
        self._scene, self._layout = scene, simulated_layout(scene.level)
        self._variables = [self._layout.simulator.variables[axis] for axis in self._layout.axes]
        self.canvas = Canvas(columns, rows)
        self.area = max(1, columns - AXIS), max(1, rows - 1 - (rows > 6))
        self._rows, self._columns = (
            ((np.arange(length) + 0.5) * cells / length).astype(np.int64)
            for length, cells in zip(self.area[::-1], self._layout.shape, strict=True)
        )
        self._behind = [["floor"] * self.area[0] for _ in range(self.area[1])]

    def spot_at(self, x: int, y: int) -> Spot | None:
        inside = 0 <= x - AXIS < self.area[0] and 0 <= y < self.area[1]
        return (int(self._rows[y]), int(self._columns[x - AXIS])) if inside else None

    def draw(self, path: Floats | None) -> Canvas:
        scene, states = self._scene, self._layout.states[self._scene.layer]
        figures = scene.figures(states.ravel()) if scene.figures else Figures()
        shown = np.arange(states.size).reshape(states.shape)[np.ix_(self._rows, self._columns)]
        span = scene.span or (None if figures.values is None else span_of(figures.values))
        self._draw_cells(figures, shown, span)
        self._draw_axes(span)
        for points, color in scene.samples:
            self._draw_dots(points, color)
        if path is not None:
            between = np.linspace(0, len(path) - 1, 12 * len(path))
            line = np.stack([np.interp(between, np.arange(len(path)), each) for each in path.T], 1)
            self._draw_dots(line if self._scene.level.world.is_continuous else path, "auto")
            self._mark(path[-1], "●", "coal/spot bold")
        if scene.cursor and (state := scene.state_at(scene.cursor)) is not None:
            self._mark(scene.level.world.coordinates[state], "+", "auto/rose bold")
        return self.canvas

    def _draw_cells(self, figures: Figures, shown: Ints, span: tuple[float, float] | None) -> None:
        if figures.values is not None:
            names = np.array([*(f"{self._scene.ramp}{step}" for step in range(STEPS)), "floor"])
            self._behind = names[steps_of(figures.values, span)[shown]].tolist()
        signs = np.full(shown.shape, " ")
        if (greedy := figures.greedy) is not None and not self._scene.samples:
            actions = self._scene.level.world.action_names[0]
            every = np.array([*(action_sign(actions, at) for at in range(len(actions))), " "])
            best = np.where(greedy.sum(axis=1) == 1, greedy.argmax(axis=1), -1)
            step = SPACING if self._scene.level.world.is_continuous else 1
            signs[:, step // 2 :: step] = every[best[shown[:, step // 2 :: step]]]
        for y, (texts, behind) in enumerate(zip(signs.tolist(), self._behind, strict=True)):
            x = AXIS
            for text, style in merged(list(zip(texts, behind, strict=True))):
                self.canvas.put(x, y, text, f"auto/{style}")
                x += len(text)

    def _draw_axes(self, span: tuple[float, float] | None) -> None:
        (across, *ups), (width, height), canvas = self._variables, self.area, self.canvas
        for up in ups:
            low, high = self._ends(up)
            for y, text in (height // 2, up.label), (0, high), (height - 1, low):
                canvas.put(
                    0, y, right(text, AXIS - 1), "text bold" if text is up.label else "muted"
                )
        low, high = self._ends(across)
        canvas.put(AXIS, height, centre(across.label, width), "text bold")
        canvas.put(AXIS, height, low, "muted")
        canvas.put(AXIS + width - len(high), height, high, "muted")
        if span:
            least, most = (figure(each, 6, 2 * bool(abs(each) < 10 and each % 1)) for each in span)
            x = AXIS + max(0, (width - STEPS - len(least + most) - 2) // 2)
            canvas.put(x, height + 1, least, "muted")
            for step in range(STEPS):
                canvas.put(x + len(least) + 1 + step, height + 1, "▄", f"{self._scene.ramp}{step}")
            canvas.put(x + len(least) + STEPS + 2, height + 1, most, "muted")

    def _ends(self, variable: Variable) -> tuple[str, str]:
        inset = 0.5 * self._layout.simulator.discrete
        ends = variable.low + inset, variable.high - inset
        low, high = (number(round(each, 2 if abs(each) < 10 else 0))[: AXIS - 1] for each in ends)
        return low, high

    def _shares(self, points: Floats) -> tuple[Floats, Floats]:
        """How far across and down each lies."""
        across, *up = (
            (points[:, axis] - each.low) / (each.high - each.low)
            for axis, each in zip(self._layout.axes, self._variables, strict=True)
        )
        return across, 1 - up[0] if up else np.full(len(points), 0.5)

    def _draw_dots(self, points: Floats, color: str) -> None:
        for (x, y), dots in scattered(*self._shares(points), *self.area).items():
            self.canvas.put(AXIS + x, y, dots, f"{color}/{self._behind[y][x]} bold")

    def _mark(self, point: Floats, sign: str, style: str) -> None:
        for x, y in scattered(*self._shares(point[None]), *self.area):
            self.canvas.put(AXIS + x, y, sign, style)
