"""Curves as text, for the commands."""

import shutil
from collections.abc import Sequence

import click

from hatter_tui.cli.output import is_plain
from hatter_tui.text.braille import BLANK, PlotCell, Series, plot
from hatter_tui.text.numbers import number

COLOURS = ("blue", "yellow", "magenta", "cyan", "red", "green")
MARKS = "*o+x#@%&"
HEIGHT = 12


def draw_curves(title: str, series: Sequence[Series]) -> str:
    """Each curve also has its mark at its right-hand end, so colour is not the only signal."""
    plain = is_plain()
    width = min(100, max(20, shutil.get_terminal_size().columns - 14))
    drawn = plot(series, width, HEIGHT)
    low, high = drawn.y_range
    ends = [""] * HEIGHT
    for at, each in enumerate(series if len(series) > 1 else ()):
        rows = [r for r, row in enumerate(drawn.rows) if row[-1].series == at]
        if len(each.y) and (rows or each.y[-1] == each.y[-1]):
            ends[rows[0] if rows else drawn.row_of(each.y[-1])] += _painted(_mark(at), at)
    labels = {0: high, HEIGHT // 2: high - (high - low) * (HEIGHT // 2) / (HEIGHT - 1)}
    labels[HEIGHT - 1] = low
    lines = [title]
    for at, row in enumerate(drawn.rows):
        label = number(labels[at], 1 if high - low > 10 else 3) if at in labels else ""
        body = "".join(_cell(cell, plain) for cell in row)
        lines.append(f"{label:>9} {'|' if plain else '│'}{body}{ends[at]}".rstrip())
    first, last = (f"{x:,.0f}" for x in drawn.x_range)
    lines.append(f"{'':11}{first}{'episode':^{width - len(first) - len(last)}}{last}")
    if len(series) > 1:
        lines += [f"{'':11}{_painted(f'{_mark(i)} {s.name}', i)}" for i, s in enumerate(series)]
    return "\n".join(lines)


def _mark(series: int) -> str:
    return MARKS[series % len(MARKS)]


def _painted(text: str, series: int, dim: bool | None = None) -> str:
    return click.style(text, fg=COLOURS[series % len(COLOURS)], dim=dim)


def _cell(cell: PlotCell, plain: bool) -> str:
    if cell.series != BLANK:
        return _painted(_mark(cell.series) if plain else cell.character, cell.series)
    return " " if cell.band == BLANK else _painted("." if plain else "░", cell.band, dim=True)


def with_margin(mean: float, margin: float) -> str:
    plus_minus = "+/-" if is_plain() else "±"
    return f"{mean:.2f}" + (f" {plus_minus} {margin:.2f}" if margin == margin else "")
