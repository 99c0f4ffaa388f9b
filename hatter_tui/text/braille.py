"""Curves as braille dots, for the app's charts and for the commands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatter_tui.world import Floats, Ints

BLANK = -1
_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


class Series(NamedTuple):
    name: str
    x: Floats | Ints  # rising
    y: Floats  # NaN leaves a gap; what is off the scale runs along its edge
    band: Floats | None = None  # half its width, at each point


class PlotCell(NamedTuple):
    character: str
    series: int  # whose line it is, or `BLANK`
    band: int  # whose band lies behind it, or `BLANK`


class Plot(NamedTuple):
    rows: list[list[PlotCell]]
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    def row_of(self, y: float) -> int:
        """For a line of reference, such as par."""
        return int(_scaled(np.array([y]), self.y_range[::-1], 4 * len(self.rows))[0]) // 4


def x_range_of(series: Sequence[Series]) -> tuple[float, float]:
    ends = [float(x) for each in series if len(each.x) for x in (each.x[0], each.x[-1])]
    return min(ends, default=0.0), max(ends, default=1.0)


def y_range_of(series: Sequence[Series], including: Sequence[float] = ()) -> tuple[float, float]:
    """A scale for all but a few far outliers, such as the first, dreadful episodes."""
    bounds = [value for value in including if np.isfinite(value)]
    for each in series:
        if len(y := each.y[np.isfinite(each.y)]):
            low, high = np.quantile(y, [0.12, 0.88]) if len(y) > 8 else (y.min(), y.max())
            reach = 1.5 * (high - low) or max(abs(high), 1.0)
            bounds += [max(y.min(), low - reach), min(y.max(), high + reach)]
    low, high = float(min(bounds, default=0.0)), float(max(bounds, default=1.0))
    return (low, high) if high - low > 1e-9 * abs(high) else (low - 1, high + 1)


def plot(
    series: Sequence[Series],
    width: int,
    height: int,
    including: Sequence[float] = (),
    y_range: tuple[float, float] | None = None,
) -> Plot:
    """Points that share a column of dots are averaged. Later series are drawn over earlier ones."""
    width, height = max(1, width), max(1, height)
    x_range = x_range_of(series)
    series = [_by_column(each, x_range, 2 * width) for each in series]
    y_range = y_range or y_range_of(series, including)
    dots = np.zeros((height, width), np.int64)
    owner, band = np.full((2, height, width), BLANK)
    levels = np.arange(4 * height)[:, None]
    for number, each in enumerate(series):
        row = _scaled(each.y, y_range[::-1], 4 * height)
        before = np.concatenate([row[:1], row[:-1]])
        lit = (levels >= np.fmin(row, before + 1)) & (levels <= np.fmax(row, before - 1))
        cells = (lit & ~np.isnan(row)).reshape(height, 4, width, 2)
        own = np.einsum("rdce,de->rc", cells, _DOTS)
        dots, owner = np.where(own, own, dots), np.where(own, number, owner)
        if each.band is not None:
            top, bottom = (
                _scaled(each.y + side * each.band, y_range[::-1], 4 * height) for side in (1, -1)
            )
            inside = ((levels >= top) & (levels <= bottom)).reshape(height, 4, width, 2)
            band = np.where(inside.any(axis=(1, 3)), number, band)
    rows = [
        [PlotCell(chr(0x2800 + d) if d else " ", o, b) for d, o, b in zip(*row, strict=True)]
        for row in zip(dots.tolist(), owner.tolist(), band.tolist(), strict=True)
    ]
    return Plot(rows, x_range, y_range)


def _scaled(values: Floats, span: tuple[float, float], steps: int) -> Floats:
    share = (values - span[0]) / ((span[1] - span[0]) or 1.0)
    return np.asarray(np.rint(np.clip(share, 0, 1) * (steps - 1)))


def _by_column(series: Series, x_range: tuple[float, float], columns: int) -> Series:
    """One point for each column of dots."""
    everywhere = np.arange(columns)
    at = _scaled(np.asarray(series.x, np.float64), x_range, columns).astype(np.int64)
    points = np.bincount(at, minlength=columns)
    used = np.flatnonzero(points)

    def resampled(values: Floats) -> Floats:
        if not len(used):
            return np.full(columns, np.nan)
        with np.errstate(invalid="ignore"):
            means = np.bincount(at, values, columns)[used] / points[used]
            return np.interp(everywhere, used, means, np.nan, np.nan)

    band = None if series.band is None else resampled(series.band)
    return Series(series.name, everywhere, resampled(series.y), band)


def scattered(across: Floats, down: Floats, width: int, height: int) -> dict[tuple[int, int], str]:
    """The character of each column and row that has some of these dots. Each runs from 0 to 1."""
    x, y = (
        _scaled(across, (0, 1), 2 * width).astype(int),
        _scaled(down, (0, 1), 4 * height).astype(int),
    )
    lit = np.zeros((4 * height, 2 * width), np.bool_)
    lit[y, x] = True
    cells = np.einsum("rdce,de->rc", lit.reshape(height, 4, width, 2), _DOTS)
    return {(c, r): chr(0x2800 + int(cells[r, c])) for r, c in np.argwhere(cells).tolist()}
