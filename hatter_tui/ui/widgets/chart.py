"""A braille chart of named curves, with lines of reference and bands."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from hatter_tui.game.plotting import BLANK, Series, plot
from hatter_tui.ui.canvas import Canvas
from hatter_tui.ui.look import SERIES
from hatter_tui.ui.text import Line, centred, clipped, figure, notice, right, spread
from hatter_tui.ui.widgets.painted import Painted

AXIS = 6  # columns for the scale


def chart(
    series: Sequence[Series],
    width: int,
    height: int,
    references: Mapping[str, float] | None = None,
    x_label: str = "episode",
    colors: Sequence[str] = SERIES,
    y_range: tuple[float, float] | None = None,
) -> list[Line]:
    """The last line names the curves, which take the `colors` in turn."""
    series = [_as_a_line(each) for each in series]
    marks = {name: y for name, y in (references or {}).items() if np.isfinite(y)}
    inks = [color for color, _ in zip(cycle(colors), series, strict=False)]
    columns, rows = max(1, width - AXIS - 1), max(1, height - 1)
    drawn, sheet = plot(series, columns, rows, list(marks.values()), y_range), Canvas(columns, rows)
    low, high = drawn.y_range
    scale = {rows - 1: low, 0: high} | (
        {rows // 2: (low + high) / 2} if rows % 2 and rows > 5 else {}
    )
    names: dict[int, list[str]] = {}
    for name, y in marks.items():
        names.setdefault(row := drawn.row_of(y), []).append(name)
        scale[row] = y if len(names[row]) == 1 else scale[row]
        sheet.put(0, row, "┄" * columns, "faint")
    for row, cells in enumerate(drawn.rows):
        for x, cell in enumerate(cells):
            if cell.series != BLANK or cell.band != BLANK:
                behind = "" if cell.band == BLANK else f"/{inks[cell.band]}:22"
                sheet.put(x, row, cell.character, inks[cell.series] + behind)
    for row, words in names.items():
        sheet.put(1, row, f" {', '.join(words)} ", "muted")
    digits = 0 if high - low > 20 else 1 if high - low > 2 else 2
    lines: list[Line] = [
        [
            (right(figure(scale[y], AXIS, digits) if y in scale else "", AXIS), "muted"),
            ("┤" if y in scale else "│", "line"),
            *line,
        ]
        for y, line in enumerate(sheet.lines())
    ]
    key = [(f" ━ {each.name}", ink) for each, ink in zip(series, inks, strict=True) if each.name]
    reach = [(f"{x_label} {drawn.x_range[1]:,.0f}", "muted")]
    if width < 50:
        return [*lines, spread(key, reach, width) if key else centred(reach, width)]
    return [*lines, spread(clipped([(" " * AXIS, ""), *key], width), reach, width)]


def _as_a_line(series: Series) -> Series:
    """A lone point would be one dot, which is easily missed."""
    if len(series.x) != 1:
        return series
    band = None if series.band is None else series.band.repeat(2)
    return Series(series.name, series.x[0] + np.array([-0.5, 0.0]), series.y.repeat(2), band)


class Chart(Painted):
    def __init__(
        self, x_label: str = "episode", *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.x_label = x_label
        self._series: Sequence[Series] = ()
        self._references: Mapping[str, float] | None = None

    def show(self, series: Sequence[Series], references: Mapping[str, float] | None = None) -> None:
        self._series, self._references = series, references
        self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        if not any(len(each.x) for each in self._series):
            return notice("Nothing to draw yet.", width, height)
        return chart(self._series, width, height, self._references, self.x_label)
