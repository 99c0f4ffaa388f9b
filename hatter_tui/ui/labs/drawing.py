"""The tabs, tables, charts and views that the labs share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hatter_tui.text.braille import Series, y_range_of
from hatter_tui.text.chart import AXIS, SERIES, SIGNS, chart
from hatter_tui.text.curves import Curves, gathering, note_drawn
from hatter_tui.text.lines import Line, Span, clip, left, notice, spread, window
from hatter_tui.text.numbers import figure
from hatter_tui.text.tables import row_label, styled, table
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.ui.labs.model import LabModel
from hatter_tui.ui.widgets.panel import Tab
from hatter_tui.world import Floats, World

FEW_STATES, MOST_STATES = 12, 300  # along the foot of a profile


def lab_tab(name: str, title: str, paint: Callable[[Any, int, int, int], list[Line]]) -> Tab:
    """`paint` takes a model that is ready, the picked state, a width and a height."""
    return Tab(
        name, lambda m, area: paint(m, m.state, *area[:2]) if m.ready else [], lambda _: title
    )


def exact_view(model: LabModel) -> tuple[str, Scene]:
    return "V* and the best policy", Scene(model.level, None, Figures.exact(model.solution).at, 2)


def error_scene(model: LabModel, values: Floats, exact: Floats) -> Scene:
    return Scene(model.level, None, Figures.error(values, exact).at, 2, "error")


def number_table(
    corner: str,
    heads: Sequence[Span],
    names: Sequence[str],
    numbers: Floats,
    width: int,
    lit: int = -1,
    digits: int = 2,
) -> list[Line]:
    """A row of `numbers` for each name. A column has the style of its head."""
    margin = min(max(map(len, (corner, *names))) + 2, max(width // 3, width - 7 * len(heads)))
    heads = heads[: max(1, (width - margin) // 6)]
    wide, rows = min((width - margin) // len(heads), 12), [[row_label(corner, False), *heads]]
    for row, (name, values) in enumerate(zip(names, numbers.tolist(), strict=True)):
        pairs = zip(values, heads, strict=False)
        cells = [
            (figure(v, wide - 1, digits), style if v == v else "faint") for v, (_, style) in pairs
        ]
        rows.append([row_label(name, row == lit), *cells])
    return table(rows, [margin, *[wide] * len(heads)])


def state_table(
    model: LabModel,
    corner: str,
    rows_of: Callable[[range], Floats],
    size: tuple[int, int],
    heads: Sequence[Span] = (),
    digits: int = 2,
) -> list[Line]:
    """The rows around the picked state, by default with a column for each action."""
    states = window(model.state, size[1] - 1, model.world.n_states)
    names, lit = model.world.state_names[states.start : states.stop], model.state - states.start
    rows, shifts = (
        rows_of(states),
        [0 if heads else model.presenter.first_column(s) for s in states],
    )
    rows = np.array([np.roll(row, shift) for row, shift in zip(rows, shifts, strict=True)])
    heads = heads or styled("text", *model.presenter.action_headings(model.state))
    return number_table(corner, heads, names, rows, size[0], lit, digits)


def curves(
    series: Sequence[Series],
    width: int,
    height: int,
    x_label: str,
    colors: Sequence[str] = SERIES,
    y_range: tuple[float, float] | None = None,
    log_x: bool = False,
) -> list[Line]:
    """From 0 up, by default."""
    series = [each._replace(y=np.where(np.isfinite(each.y), each.y, np.nan)) for each in series]
    low, high = y_range or (0.0, y_range_of(series, [0.0])[1])
    return chart(series, width, height, None, x_label, colors, (low, high), log_x=log_x)


def profile(
    world: World, exact: Floats, estimate: Floats, names: tuple[str, str], width: int, height: int
) -> list[Line]:
    """Both values, state by state: a few in their own order, and many from worst to best."""
    few = world.n_states <= FEW_STATES
    states = np.arange(0, world.n_states, -(-world.n_states // MOST_STATES))
    states = states if few else states[np.argsort(exact[states])]
    both = np.array([exact[states], estimate[states]])
    known = both[np.isfinite(both)]
    if not len(known) or height < 4:
        return notice("No state has a finite value here.", width, height)
    low, high = float(known.min()), float(known.max())
    pad = 0.0 if high - low > 1e-9 * abs(high) else max(1.0, abs(high))
    series = [Series(name, np.arange(len(states)), y) for name, y in zip(names, both, strict=True)]
    with gathering():  # an export needs the words that are put under it here
        lines = curves(series, width, height - few, "", ("lilac", "mint"), (low - pad, high + pad))
    note_drawn(Curves(series, "state" if few else "states, worst to best", is_whole=True))
    key = [(f" {SIGNS[0]} {names[0]}", "lilac"), (f" {SIGNS[1]} {names[1]}", "mint")]
    if not few:
        return [*lines[:-1], spread(key, [("states, worst to best", "muted")], width)]
    foot, room = "", width - AXIS - 3
    every = -(-len(states) * (1 + min(max(map(len, world.state_names)), 6)) // max(1, room))
    for state in states[::every].tolist():
        name = clip(world.state_names[state], max(1, every * room // len(states) - 1))
        foot = left(foot, (room - len(name)) * state // max(1, len(states) - 1)) + name
    return [*lines[:-1], [(" " * (AXIS + 1) + foot, "muted")], key]
