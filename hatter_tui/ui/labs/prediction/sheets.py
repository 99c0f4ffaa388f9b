"""The panes of prediction."""

from functools import partial

import numpy as np

from hatter_tui.game.plotting import Series, y_range_of
from hatter_tui.ui.labs.drawing import curves, profile, table, window
from hatter_tui.ui.labs.pane import Sheet
from hatter_tui.ui.labs.prediction.bench import PredictionBench
from hatter_tui.ui.look import SERIES
from hatter_tui.ui.text import Line, clipped, figure, left, notice, right
from hatter_tui.ui.widgets.chart import SIGNS

_NO_ERROR = "No state visited so far has a finite exact value, so there is no error to draw."


def _estimates(bench: PredictionBench, state: int, width: int, height: int) -> list[Line]:
    states = window(state, bench.world.n_states, height - 1)
    heads = [(each.label, ink) for each, ink in zip(bench.entrants, SERIES, strict=False)]
    columns = [bench.now.exact, *map(bench.shown_values, range(len(heads)))]
    if width < 42:
        heads = [(label.replace("MC 1", "1").replace("-step", "-TD"), ink) for label, ink in heads]
    names = [bench.world.state_names[each] for each in states]
    numbers = np.array([column[states] for column in columns]).T
    return table(
        "state", [("exact", "text bold"), *heads], names, numbers, width, state - states[0]
    )


def _profile(bench: PredictionBench, state: int, width: int, height: int) -> list[Line]:
    names = "exact", bench.entrants[bench.shown].label
    estimate = bench.shown_values(bench.shown)
    return profile(bench.world, bench.now.exact, estimate, names, width, height)


def _errors(bench: PredictionBench, state: int, width: int, height: int) -> list[Line]:
    if bench.now.study:
        return _over_seeds("error", bench, state, width, height)
    if not (points := bench.now.errors):
        return notice("Each method's error is drawn here, episode by episode.", width, height)
    episodes, *errors = np.array(points).T
    series = [Series(e.label, episodes, y) for e, y in zip(bench.entrants, errors, strict=True)]
    return _chart(series, width, height)


def _over_seeds(
    part: str, bench: PredictionBench, state: int, width: int, height: int
) -> list[Line]:
    study = bench.now.study or ()
    series = [Series(e.entrant.label, e.episodes[1:], getattr(e, part)[1:]) for e in study]
    # One scale for the error and both its parts, so that they can be compared by eye.
    whole = [Series("", each.episodes[1:], each.error[1:]) for each in study]
    return _chart(series, width, height, (0.0, y_range_of(whole, [0.0])[1]))


def _chart(
    series: list[Series], width: int, height: int, y_range: tuple[float, float] | None = None
) -> list[Line]:
    if not any(np.isfinite(each.y).any() for each in series):
        return notice(_NO_ERROR, width, height)
    return curves(series, width, height, "episode", y_range=y_range)


def _methods(bench: PredictionBench, state: int, width: int, height: int) -> list[Line]:
    now, study = bench.now, bench.now.study
    heads = ("error", "bias", "spread") if study else ("error",)
    lines: list[Line] = [[(" " * 10 + "".join(right(head, 8) for head in heads), "muted")]]
    for at, (each, ink) in enumerate(zip(bench.entrants, SERIES, strict=False)):
        numbers = [now.errors[-1][1 + at] if now.errors else np.nan]
        if study:
            numbers = [study[at].error[-1], study[at].bias[-1], study[at].deviation[-1]]
        settings = f"  α {each.settings['alpha']}"
        settings += f" · n {each.settings['n']}" if "n" in each.settings else ""
        line = [
            (
                left(f"{'›' if at == bench.shown else ' '}{SIGNS[at]} {each.label}", 10),
                f"{ink} bold",
            ),
            ("".join(right(figure(float(value), 7, 3), 8) for value in numbers), "text"),
            (settings if width > 48 or not study else "", "muted"),
        ]
        lines.append(clipped(line, width))
    foot = f" error² = bias² + spread², {now.seeds:,} seeds" if study else f" seed {bench.seed}"
    return [*lines, *[[]] * (height > 6), [(foot, "muted")]]


ESTIMATES = Sheet("Values", "Estimates beside the exact V", _estimates)
PROFILE = Sheet("Shape", "V, state by state", _profile)
METHODS = Sheet("Methods", "Methods", _methods)
ERRORS = Sheet("Error", "Error, root mean square", _errors)
BIAS = Sheet("Bias", "Bias: the seeds' mean from V", partial(_over_seeds, "bias"))
SPREAD = Sheet("Spread", "Spread: √variance of the seeds", partial(_over_seeds, "deviation"))
