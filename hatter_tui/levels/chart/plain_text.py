"""A chart's policy and values as plain text, for the commands."""

import numpy as np

from hatter_tui.levels.chart.layout import chart_of, chosen_codes, code_sign
from hatter_tui.levels.diagrams import Chart
from hatter_tui.levels.level import Level
from hatter_tui.levels.state_table import draw_table
from hatter_tui.text.numbers import figure, number
from hatter_tui.world import Bools, Floats

ROWS, DISCRETE_ROWS = 12, 32
MARGIN = 10


def draw_policy(level: Level, chosen: Bools, values: Floats | None, width: int, plain: bool) -> str:
    layout, world, parts = chart_of(level), level.world, []
    if len(layout.axes) == 1 and layout.discrete:
        return draw_table(level, chosen, values)
    for chart in layout.charts(world, layout.layer_of(int(world.starts[0]))):
        codes = chosen_codes(chart.codes, chosen)
        codes[(chosen.sum(axis=1) > 1) & (not chart.discrete)] = np.nan
        signs = [code_sign(chart.labels, code, plain) for code in codes.tolist()]
        key = ", ".join(f"{code_sign(chart.labels, k, plain)} {v}" for k, v in chart.labels.items())
        about = f", {chart.title}" * bool(chart.title)
        parts.append(_lay_out(f"Policy{about}: {key or chart.amount}", chart, signs, width))
        if values is not None and chart.discrete:
            digits = 0 if np.abs(values).max() >= 100 else 2
            figures = [figure(each, 5, digits) for each in values.tolist()]
            parts.append(_lay_out(f"Values{about}", chart, figures, width))
    return "\n\n".join(parts)


def _lay_out(title: str, chart: Chart, texts: list[str], width: int) -> str:
    """Rows and columns are skipped evenly, if there is no room for all."""
    (across, *up), (rows, columns) = chart.variables, chart.states.shape
    size = max(1, *map(len, texts)) + chart.discrete
    kept = slice(None, None, -(-columns * size // max(size, width - MARGIN - 1)))
    shown = np.linspace(0, rows - 1, min(rows, DISCRETE_ROWS if chart.discrete else ROWS))
    cells = np.array([each.rjust(size) for each in (*texts, "")])[chart.states[:, kept]]
    lines = [
        f"{number(up[0].centres[-1 - row], 3) if up else '':>8} |{''.join(cells[row])}|"
        for row in shown.round().astype(int).tolist()
    ]
    low, high = (number(each, 3) for each in across.centres[kept][[0, -1]])
    low = low.rjust(size)
    gap = max(0, size * cells.shape[1] - len(low) - len(high) - 2)
    foot = f"{'':{MARGIN}}{low} {across.name:^{gap}} {high}"
    return "\n".join([title, f"{up[0].name if up else '':>8}", *lines, foot])
