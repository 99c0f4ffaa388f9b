"""A braille chart of named curves, with lines of reference and bands."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, cycle, islice

import numpy as np

from hatter_tui.text.braille import BLANK, Plot, Series, plot, x_range_of
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.curves import Curves, note_drawn
from hatter_tui.text.lines import Line, centred, clip, clipped, notice, right, spread, width_of
from hatter_tui.text.numbers import figure

AXIS = 6  # columns for the scale
SIGNS = "●▲■◆×"  # at the end of each curve, since colour is never the only signal

SERIES = ("mint", "honey", "rose", "lilac", "muted")  # for curves and racers, in order
SMALLEST = 1e-6  # on a logarithmic scale
WORTH_LOG_X = 50  # the last x over the first


def chart(
    series: Sequence[Series],
    width: int,
    height: int,
    references: Mapping[str, float] | None = None,
    x_label: str = "episode",
    colors: Sequence[str] = SERIES,
    y_range: tuple[float, float] | None = None,
    label: Callable[[float], str] | None = None,
    log_x: bool = False,
) -> list[Line]:
    """The last line names the curves, which take the `colors` in turn.

    `label` words a value of the scale. With `log_x`, each power of ten of a long run takes the
    same width, so that its beginning stays in view.
    """
    first, last = x_range_of(series)
    log_x = log_x and last >= WORTH_LOG_X * first > 0
    if label is not _power_of_ten:
        note_drawn(
            Curves(series, x_label, "", "", references or {}, y_range, log_x, smoothing=None)
        )
    if log_x:
        series = [each._replace(x=np.log10(each.x)) for each in series]
    rows_below = 1 + (log_x and len(series) > 1)
    series = [_as_a_line(each) for each in series]
    marks = {name: y for name, y in (references or {}).items() if np.isfinite(y)}
    styles = [color for color, _ in zip(cycle(colors), series, strict=False)]
    margin = len(series) if len(series) > 1 else 0  # for the signs
    columns, rows = max(1, width - AXIS - 1 - margin), max(1, height - rows_below)
    drawn = plot(series, columns, rows, list(marks.values()), y_range)
    canvas, (low, high) = Canvas(columns + margin, rows), drawn.y_range
    scale, names = _draw(canvas, drawn, marks, styles)
    signs = list(islice(cycle(SIGNS), margin)) or ["━"] * len(series)
    for (x, row), at in _ends(series if margin else (), drawn).items():
        canvas.put(x, row, signs[at], f"{styles[at]} bold")
    unplaced = [words for row, words in names.items() if not _name_line(canvas, row, words)]
    digits = 0 if high - low > 20 else 1 if high - low > 2 else 2
    label = label or partial(figure, width=AXIS, digits=digits)
    lines: list[Line] = [
        [
            (right(label(scale[y]) if y in scale else "", AXIS), "muted"),
            ("┤" if y in scale else "│", "line"),
            *line,
        ]
        for y, line in enumerate(canvas.lines())
    ]
    named = [each for each in zip(signs, series, styles, strict=True) if each[1].name]
    key = [(f" {sign} {each.name}", style) for sign, each, style in named]
    key += [(f" ┄ {words}", "muted") for words in unplaced]
    reach = f"{x_label} {last:,.0f}"
    if not log_x:
        return [*lines, _foot(key, reach, width)]
    ticks = _log_ticks(drawn.x_range, columns, f"{x_label} {figure(last, 4, 0)}")
    return [*lines, ticks, *[_foot(key, "", width)] * (rows_below - 1)]


def _log_ticks(powers: tuple[float, float], columns: int, reach: str) -> Line:
    """Each power of ten at its place, as far as there is room before the words at the end."""
    (low, high), text = powers, ""
    for power in range(math.ceil(low), math.floor(high) + 1):
        x = round((columns - 1) * (power - low) / (high - low))
        tick = f"{10 ** (power % 3)}{['', *'kMGTPE'][power // 3]}"
        if len(text) <= x < columns - len(reach) - len(tick) - 1:
            text = f"{text.ljust(x)}{tick} "
    return spread([(" " * (AXIS + 1) + text, "faint")], [(reach, "muted")], AXIS + 1 + columns)


def _name_line(canvas: Canvas, row: int, words: str) -> bool:
    """Name a line of reference on its own row or the next, where no curve is. False if none is."""
    for y, text in (row, f" {words} "), (row + 1, f"↑ {words}"), (row - 1, f"↓ {words}"):
        free = "".join(" " if each in " ┄" else "x" for each in canvas.characters(y))
        if (x := free.find(" " * len(text), 1)) >= 0:
            canvas.put(x, y, text, "muted")
            return True
    return False


def _draw(
    canvas: Canvas, drawn: Plot, marks: Mapping[str, float], styles: list[str]
) -> tuple[dict[int, float], dict[int, str]]:
    """The curves, over their lines of reference. Gives by row the scale, and those lines' names."""
    rows, (low, high) = canvas.height, drawn.y_range
    scale = {rows - 1: low, 0: high} | (
        {rows // 2: (low + high) / 2} if rows % 2 and rows > 5 else {}
    )
    names: dict[int, list[str]] = {}
    for name, y in marks.items():
        names.setdefault(row := drawn.row_of(y), []).append(name)
        scale[row] = y if len(names[row]) == 1 else scale[row]
        canvas.put(0, row, "┄" * len(drawn.rows[0]), "faint")
    for row, cells in enumerate(drawn.rows):
        for x, cell in enumerate(cells):
            if cell.series != BLANK or cell.band != BLANK:
                behind = "" if cell.band == BLANK else f"/{styles[cell.band]}:22"
                canvas.put(x, row, cell.character, styles[cell.series] + behind)
    return scale, {row: ", ".join(words) for row, words in names.items()}


def _foot(key: Line, reach: str, width: int) -> Line:
    if len(key) > 1 and width_of(key) > width:
        key = [(clip(text, width // len(key)), style) for text, style in key]
    end = [(reach, "muted")]
    if width < 50 or width_of(key + end) + AXIS >= width:
        return spread(key, end, width) if key else centred(end, width)
    return spread(clipped([(" " * AXIS, ""), *key], width), end, width)


def log_chart(series: Sequence[Series], width: int, height: int, x_label: str) -> list[Line]:
    """Each power of ten takes the same height."""
    note_drawn(Curves(series, x_label, log_y=True))
    powers = [each._replace(y=np.log10(np.maximum(each.y, SMALLEST))) for each in series]
    powers = [each._replace(y=np.where(np.isfinite(each.y), each.y, np.nan)) for each in powers]
    known = np.concatenate([each.y[~np.isnan(each.y)] for each in powers])
    if not len(known) or height < 3:
        return notice("Nothing finite to draw yet.", width, height)
    low = float(np.floor(known.min()))
    span = low, max(float(np.ceil(known.max())), low + 1)
    return chart(powers, width, height, None, x_label, y_range=span, label=_power_of_ten)


def _power_of_ten(power: float) -> str:
    if power % 1:
        return ""
    return f"{10**power:.4g}" if abs(power) <= 3 else f"1e{power:g}"


def _ends(series: Sequence[Series], drawn: Plot) -> dict[tuple[int, int], int]:
    """The place just past the end of each curve, with its number. None is on a curve, or shared."""
    places: dict[tuple[int, int], int] = {}
    columns, (first, last) = len(drawn.rows[0]), drawn.x_range
    for at, each in enumerate(series):
        if len(known := np.flatnonzero(np.isfinite(each.y))):
            x = 1 + round((columns - 1) * (each.x[known[-1]] - first) / ((last - first) or 1))
            row = drawn.row_of(each.y[known[-1 - len(known) // (4 * x) :]].mean())
            places[next(each for each in _around(x, row, drawn) if each not in places)] = at
    return places


def _as_a_line(series: Series) -> Series:
    """A lone point would be one dot, which is easily missed."""
    if len(series.x) != 1:
        return series
    band = None if series.band is None else series.band.repeat(2)
    return Series(series.name, series.x[0] + np.array([-0.5, 0.0]), series.y.repeat(2), band)


def _around(x: int, row: int, drawn: Plot) -> Iterator[tuple[int, int]]:
    """Places that no curve is on, the nearest first. In the margin they keep to their row."""
    nearest = sorted(range(len(drawn.rows)), key=lambda y: abs(y - row))
    for column in range(x, len(drawn.rows[0])):
        yield from ((column, y) for y in nearest if drawn.rows[y][column].series == BLANK)
    yield from ((column, row) for column in count(max(x, len(drawn.rows[0]))))
