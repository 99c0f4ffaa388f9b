"""Draws curves, with their bands and their names."""

from typing import Any

import numpy as np

from hatter_tui.figures.style import COLOURS, FAINT
from hatter_tui.text.braille import Series, y_range_of
from hatter_tui.text.curves import Curves, smoothed, window_for

DASHES = ("-", "--", ":", "-.")
MOST_INSIDE = 5  # names, in a legend that lies on the chart


def draw_curves(curves: Curves, axes: Any) -> None:
    window = curves.smoothing or window_for(curves.series)
    series = [smoothed(each, window) for each in curves.series] if window > 1 else curves.series
    lines, number = [], -1
    for at, each in enumerate(series):
        dashed = at < len(curves.dashed) and curves.dashed[at]
        lap, colour = divmod(number := number + (not dashed), len(COLOURS))
        dash = ":" if dashed else DASHES[lap % len(DASHES)]
        marker = "o" if curves.is_sweep or len(each.x) == 1 else ""
        lines += axes.plot(
            each.x, each.y, ls=dash, c=COLOURS[colour], lw=1.6, marker=marker, ms=3.5
        )
        if each.band is not None:
            low, high = each.y - each.band, each.y + each.band
            axes.fill_between(each.x, low, high, color=COLOURS[colour], alpha=0.18, linewidth=0)
    for name, y in curves.references.items():
        axes.axhline(y, color=FAINT, linestyle="--", linewidth=1)
        axes.annotate(name, (0.01, y), xycoords=("axes fraction", "data"), color=FAINT, va="bottom")
    _scale(curves, list(series), axes)
    note = f" (running mean of {window:,} points)" * (window > 1)
    axes.set(title=curves.title, xlabel=curves.x_label + note, ylabel=curves.y_label)
    axes.grid(axis="y", alpha=0.25)
    if named := [(line, each.name) for line, each in zip(lines, series, strict=True) if each.name]:
        beside = {"loc": "upper left", "bbox_to_anchor": (1, 1), "ncols": 1 + len(named) // 18}
        axes.legend(*zip(*named, strict=True), **(beside if len(named) > MOST_INSIDE else {}))


def _scale(curves: Curves, series: list[Series], axes: Any) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

    for axis, is_log in ("x", curves.log_x), ("y", curves.log_y):
        ticks = getattr(axes, f"{axis}axis")
        if is_log:
            axes.set(**{f"{axis}scale": "log"})
            low, high = ticks.get_view_interval()
            ticks.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
            ticks.set_minor_formatter(NullFormatter())
        ticks.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 12):z,.8g}"))
    if curves.is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1.0, decimals=0))
    if curves.y_range or not curves.log_y:
        usual = (0.0, 1.0) if curves.is_share else _height(series, curves)
        low, high = curves.y_range or usual
        pad = 0.04 * (high - low) * (not curves.y_range)
        axes.set_ylim(low - pad, high + pad)
    axes.margins(x=0.03 if curves.is_sweep else 0.01)


def _height(series: list[Series], curves: Curves) -> tuple[float, float]:
    """All of each curve, unless a dreadful beginning would flatten the rest."""
    low, high = y_range_of(series, list(curves.references.values()))
    known = np.concatenate([[low, high], *(each.y[np.isfinite(each.y)] for each in series)])
    room = np.inf if curves.is_whole else 1.5 * (high - low)
    return max(known.min(), low - room), min(known.max(), high + room)
