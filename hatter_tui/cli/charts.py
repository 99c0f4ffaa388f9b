"""Curves as text and as JSON, for the commands."""

import shutil
from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from hatter_tui.cli.output import is_plain
from hatter_tui.experiments.curves import Curve
from hatter_tui.experiments.statistics import RunningStats
from hatter_tui.text.braille import BLANK, PlotCell, Series, plot, x_range_of
from hatter_tui.text.curves import Curves
from hatter_tui.text.numbers import number

COLOURS = ("blue", "yellow", "magenta", "cyan", "red", "green")
MARKS = "*o+x#@%&"
HEIGHT = 12


def draw_curves(title: str, curves: Curves) -> str:
    """Each curve also has its mark at its right-hand end, so colour is not the only signal."""
    plain, series, y_range = is_plain(), _on_scale(curves), None if curves.log_y else curves.y_range
    width = min(100, max(20, shutil.get_terminal_size().columns - 14))
    drawn = plot(series, width, HEIGHT, y_range=y_range)
    low, high = drawn.y_range
    ends = [""] * HEIGHT
    for at, each in enumerate(series if len(series) > 1 else ()):
        rows = [r for r, row in enumerate(drawn.rows) if row[-1].series == at]
        if len(each.y) and (rows or each.y[-1] == each.y[-1]):
            ends[rows[0] if rows else drawn.row_of(each.y[-1])] += _painted(_mark(at), at)
    labels = {0: high, HEIGHT // 2: high - (high - low) * (HEIGHT // 2) / (HEIGHT - 1)}
    labels[HEIGHT - 1] = low
    if curves.log_y:
        labels = {row: 10**power for row, power in labels.items()}
    lines, digits = [title], 1 if labels[0] - labels[HEIGHT - 1] > 10 else 3
    for at, row in enumerate(drawn.rows):
        label = number(labels[at], digits) if at in labels else ""
        body = "".join(_cell(cell, plain) for cell in row)
        lines.append(f"{label:>9} {'|' if plain else '│'}{body}{ends[at]}".rstrip())
    first, last = (f"{x:,.10g}" for x in x_range_of(curves.series))
    lines.append(f"{'':11}{first}{curves.x_label:^{width - len(first) - len(last)}}{last}")
    if len(series) > 1:
        lines += [f"{'':11}{_painted(f'{_mark(i)} {s.name}', i)}" for i, s in enumerate(series)]
    return "\n".join(lines)


@np.errstate(all="ignore")
def _on_scale(curves: Curves) -> Sequence[Series]:
    series = [each._replace(x=np.log10(each.x)) if curves.log_x else each for each in curves.series]
    if not curves.log_y:
        return series
    return [Series(name, x, np.log10(np.where(y > 0, y, np.nan))) for name, x, y, _ in series]


def _mark(series: int) -> str:
    return MARKS[series % len(MARKS)]


def _painted(text: str, series: int, dim: bool | None = None) -> str:
    return click.style(text, fg=COLOURS[series % len(COLOURS)], dim=dim)


def _cell(cell: PlotCell, plain: bool) -> str:
    if cell.series != BLANK:
        return _painted(_mark(cell.series) if plain else cell.character, cell.series)
    return " " if cell.band == BLANK else _painted("." if plain else "░", cell.band, dim=True)


def with_margin(stats: RunningStats, digits: int = 2) -> str:
    mean, margin, plus_minus = float(stats.mean), float(stats.margin), "+/-" if is_plain() else "±"
    if mean != mean:
        return "-"
    return f"{mean:.{digits}f}" + (f" {plus_minus} {margin:.{digits}f}" if margin == margin else "")


def stats_json(stats: RunningStats) -> dict[str, Any]:
    return {"mean": stats.mean, "margin": stats.margin}


def curve_json(curve: Curve) -> dict[str, Any]:
    early = {"early": stats_json(curve.early)} if curve.first else {}
    summaries = {"overall": stats_json(curve.overall), "last_tenth": stats_json(curve.lately)}
    return {"x": curve.x, **stats_json(curve.points), **summaries, **early}


def sweep_json(curves: Curves) -> dict[str, Any]:
    """Nothing, unless it is one."""
    lines = [
        {"label": name, "x": x, "mean": y, "margin": band} for name, x, y, band in curves.series
    ]
    return {"sweep": {"against": curves.x_label, "lines": lines}} if curves.is_sweep else {}
