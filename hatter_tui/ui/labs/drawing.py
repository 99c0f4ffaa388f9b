"""The tables and charts that the laboratories share."""

from collections.abc import Sequence

import numpy as np

from hatter_tui.game.plotting import Series, y_range_of
from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.ui.boards.cells import ARROWS
from hatter_tui.ui.look import SERIES
from hatter_tui.ui.text import Line, Span, clip, figure, left, notice, right, spread
from hatter_tui.ui.widgets.chart import AXIS, SIGNS, chart
from hatter_tui.world import Bools, Floats, World

FEW_STATES, MOST_STATES = 12, 300  # along the foot of a profile


def window(focus: int, total: int, shown: int) -> range:
    first = max(0, min(focus - shown // 2, total - shown))
    return range(first, min(total, first + max(1, shown)))


def table(
    corner: str,
    heads: Sequence[Span],
    names: Sequence[str],
    numbers: Floats,
    width: int,
    lit: int = -1,
    digits: int = 2,
) -> list[Line]:
    """A row of `numbers` for each name. A column has the ink of its head."""
    margin = min(max(map(len, (corner, *names))) + 2, max(width // 3, width - 9 * len(heads)))
    heads = heads[: max(1, (width - margin) // 6)]
    wide = min((width - margin) // len(heads), 12)
    lines = [[(left(f" {corner}", margin), "muted"), *((right(t, wide), i) for t, i in heads)]]
    for row, (name, values) in enumerate(zip(names, numbers.tolist(), strict=True)):
        label, ink = (f"›{name}", "honey bold") if row == lit else (f" {name}", "muted")
        cells = [
            (right(figure(value, wide - 1, digits), wide), head[1] if value == value else "faint")
            for head, value in zip(heads, values, strict=False)
        ]
        lines.append([(left(label, margin), ink), *cells])
    return lines


def action_heads(level: Level, state: int) -> list[Span]:
    names = level.world.action_names[state]
    if isinstance(level.layout, GridLayout):
        return [(ARROWS[at] if len(names) > 4 else name, "text") for at, name in enumerate(names)]
    alike = all(
        level.world.action_names[each] == names for each in range(level.world.n_states)[:50]
    )
    shown = names if alike else [f"no. {at + 1}" for at in range(level.world.width)]
    return [(f" {name}", "text") for name in shown]


def preferred(policy: Floats, real: Bools) -> Bools:
    """The likeliest actions, and none where the policy has no preference at all."""
    likeliest = policy >= policy.max(axis=1, keepdims=True)
    indifferent = (likeliest == real).all(axis=1) & (real.sum(axis=1) > 1)
    return np.asarray(likeliest & ~indifferent[:, None])


def curves(
    series: Sequence[Series],
    width: int,
    height: int,
    x_label: str,
    colors: Sequence[str] = SERIES,
    y_range: tuple[float, float] | None = None,
) -> list[Line]:
    """From 0 up, by default."""
    series = [each._replace(y=np.where(np.isfinite(each.y), each.y, np.nan)) for each in series]
    low, high = y_range or (0.0, y_range_of(series, [0.0])[1])
    return chart(series, width, height, None, x_label, colors, (low, high))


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
    lines = curves(series, width, height - few, "", ("lilac", "mint"), (low - pad, high + pad))
    key = [(f" {SIGNS[0]} {names[0]}", "lilac"), (f" {SIGNS[1]} {names[1]}", "mint")]
    if not few:
        return [*lines[:-1], spread(key, [("states, worst to best", "muted")], width)]
    foot, room = "", width - AXIS - 3
    every = -(-len(states) * (1 + min(max(map(len, world.state_names)), 6)) // max(1, room))
    for state in states[::every].tolist():
        name = clip(world.state_names[state], max(1, every * room // len(states) - 1))
        foot = left(foot, (room - len(name)) * state // max(1, len(states) - 1)) + name
    return [*lines[:-1], [(" " * (AXIS + 1) + foot, "muted")], key]
