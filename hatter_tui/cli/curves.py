"""Curves and tables for people, as text."""

import csv
import io
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from hatter_tui.cli.drawing import ASCII, glyphs
from hatter_tui.files import replacing
from hatter_tui.game.explain import number
from hatter_tui.game.plotting import BLANK, Cell, Series, plot

COLOURS = ("blue", "yellow", "magenta", "cyan", "red", "green")
MARKS = "*o+x#@%&"
HEIGHT = 12


def draw_curves(title: str, series: Sequence[Series]) -> str:
    """Each curve also has its mark at its right-hand end, so colour is not the only signal."""
    plain = glyphs() is ASCII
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


def _cell(cell: Cell, plain: bool) -> str:
    if cell.series != BLANK:
        return _painted(_mark(cell.series) if plain else cell.character, cell.series)
    return " " if cell.band == BLANK else _painted("." if plain else "░", cell.band, dim=True)


def draw_table(rows: Sequence[Sequence[str]]) -> str:
    """The first column is words, and the others are figures."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]).rstrip() for row in rows
    )


def with_margin(mean: float, margin: float) -> str:
    plus_minus = "+/-" if glyphs() is ASCII else "±"
    return f"{mean:.2f}" + (f" {plus_minus} {margin:.2f}" if margin == margin else "")


def as_text(label: str) -> str:
    """So that no spreadsheet takes it for a formula."""
    return f"'{label}" if label.startswith(("=", "+", "-", "@")) else label


@contextmanager
def csv_file(path: Path, header: Iterable[str]) -> Iterator[Any]:
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="", write_through=True)
        try:
            writer = csv.writer(text, lineterminator="\n")
            writer.writerow(header)
            yield writer
        finally:
            text.detach()
