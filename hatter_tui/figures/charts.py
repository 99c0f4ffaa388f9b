"""Draws a world of one or two variables: a panel for its policy, and one for its values."""

from functools import partial
from typing import Any

import numpy as np

from hatter_tui.figures.curves import draw_curves
from hatter_tui.figures.shown import Heat, Map, ink_on
from hatter_tui.figures.style import COLOURS, Panel
from hatter_tui.levels.chart.layout import chosen_codes
from hatter_tui.levels.diagrams import Chart
from hatter_tui.text.braille import Series
from hatter_tui.text.curves import Curves
from hatter_tui.text.lines import clip
from hatter_tui.world import Floats

MOST_WRITTEN = 25  # cells along a side
MOST_NAMED = 30  # states along a profile


def chart_panels(shown: Map, chart: Chart) -> list[Panel]:
    if len(chart.variables) == 1:
        values, policies = partial(_value_line, shown, chart), [partial(_policy_line, shown, chart)]
        draws, aspect = [values, *policies[: shown.chosen is not None]], 1.5
    else:
        stages = [each for each in shown.stages() if each.chosen is not None]
        draws, aspect = [partial(_policy_map, each, chart) for each in stages], 1.25
        draws += [partial(_value_map, shown, chart)] * (shown.values is not None or not draws)
    return [Panel(draw, aspect) for draw in draws]


def _values(shown: Map) -> Floats:
    """With a last one, of NaN, for where there is no state."""
    states = shown.level.world.n_states
    return np.append(np.full(states, np.nan) if shown.values is None else shown.values, np.nan)


def _lines(shown: Map, x: Floats, states: Any, x_label: str) -> Curves:
    stages = [*shown.earlier, shown]
    series = [Series(each.title * bool(shown.earlier), x, _values(each)[states]) for each in stages]
    title, few = "" if shown.earlier else shown.title, len(x) <= MOST_NAMED
    return Curves(series, x_label, shown.value_label, title, is_sweep=few, is_whole=True)


def _name_states(shown: Map, chart: Chart, axes: Any) -> None:
    [across], states, names = chart.variables, chart.states[0], shown.level.world.state_names
    if chart.discrete and len(states) <= MOST_NAMED:
        labels = [clip(names[state], 12) if state >= 0 else "" for state in states.tolist()]
        axes.set_xticks(across.centres, labels, rotation=90 * (len("".join(labels)) > 45))


def _value_line(shown: Map, chart: Chart, axes: Any) -> None:
    [across] = chart.variables
    draw_curves(_lines(shown, across.centres, chart.states[0], across.label), axes)
    _name_states(shown, chart, axes)


def draw_profile(shown: Map, axes: Any) -> None:
    """The values of a few states, by name."""
    states = np.arange(shown.level.world.n_states)
    draw_curves(_lines(shown, states.astype(np.float64), states, "state"), axes)
    axes.set_xticks(states, shown.level.world.state_names)


def _policy_line(shown: Map, chart: Chart, axes: Any) -> None:
    assert shown.chosen is not None
    [across], states = chart.variables, chart.states[0]
    chosen, codes = shown.chosen[states] & (states >= 0)[:, None], chart.codes[states]
    least = chosen_codes(codes, chosen)
    axes.step(across.centres, least, where="mid", color=COLOURS[0], lw=1.4)
    at, action = np.nonzero(chosen & (codes != least[:, None]))
    if 0 < len(at) <= 10_000:
        axes.plot(across.centres[at], codes[at, action], ".", c=COLOURS[4], ms=4, label="as good")
        axes.legend()
    if chart.labels:
        axes.set_yticks(list(chart.labels), list(chart.labels.values()))
    else:
        axes.locator_params("y", integer=True, min_n_ticks=1)
    _name_states(shown, chart, axes)
    axes.set(title=shown.titled("policy"), xlabel=across.label, ylabel=chart.amount)


def _image(chart: Chart, colours: Any, title: str, axes: Any) -> None:
    across, up = chart.variables
    box = across.low, across.high, up.low, up.high
    axes.imshow(colours, extent=box, aspect="auto", interpolation="nearest")
    axes.set(title=title, xlabel=across.label, ylabel=up.label)
    axes.locator_params(integer=chart.discrete, steps=[1, 2, 5, 10])


def _value_map(shown: Map, chart: Chart, axes: Any) -> None:
    heat = Heat(_values(shown))
    title = shown.titled(shown.value_label, chart.title)
    _image(chart, heat.colours(_values(shown)[chart.states]), title, axes)
    heat.add_key(axes, "")


def _policy_map(shown: Map, chart: Chart, axes: Any) -> None:
    from matplotlib import colormaps, colors, patches

    assert shown.chosen is not None
    codes = np.append(chosen_codes(chart.codes, shown.chosen), np.nan)[chart.states]
    if chart.labels:
        ramp = colors.ListedColormap([COLOURS[int(at) % len(COLOURS)] for at in chart.labels])
        shares = (codes + 0.5) / len(chart.labels)
        keys = [patches.Patch(color=ramp(int(at))) for at in chart.labels]
        axes.legend(keys, chart.labels.values(), loc="upper left", bbox_to_anchor=(1, 1))
    else:
        reach = np.abs(chart.codes[shown.level.world.real]).max() or 1
        ramp, shares = colormaps["RdBu_r"], 0.5 + 0.42 * codes / reach  # type: ignore[assignment]
    colours = ramp.with_extremes(bad="#f1f1f1")(np.ma.masked_invalid(shares))
    _image(
        chart, colours, shown.titled("policy" if chart.labels else chart.amount, chart.title), axes
    )
    if not chart.labels and max(codes.shape) <= MOST_WRITTEN:
        across, up = (each.centres for each in chart.variables)
        for row, column in np.argwhere(np.nan_to_num(codes)).tolist():
            style = {"color": ink_on(colours[row, column]), "ha": "center", "va": "center"}
            axes.text(across[column], up[-1 - row], f"{codes[row, column]:.0f}", size=6.5, **style)
