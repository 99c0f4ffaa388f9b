"""The prediction lab's panels: estimates, errors, and the methods side by side."""

from functools import partial

import numpy as np

from hatter_tui.text.braille import Series, y_range_of
from hatter_tui.text.chart import SERIES, SIGNS
from hatter_tui.text.lines import Line, notice
from hatter_tui.text.numbers import figure
from hatter_tui.text.tables import row_label, styled, table
from hatter_tui.ui.labs.drawing import curves, lab_tab, profile, state_table
from hatter_tui.ui.labs.prediction.model import PredictionModel

_NO_ERROR = "No state visited so far has a finite exact value, so there is no error to draw."


def _estimates(model: PredictionModel, state: int, width: int, height: int) -> list[Line]:
    heads = [(each.label, style) for each, style in zip(model.entrants, SERIES, strict=False)]
    columns = [model.now.exact, *map(model.shown_values, range(len(heads)))]
    if width < 42:
        heads = [
            (label.replace("MC 1", "1").replace("-step", "-TD"), style) for label, style in heads
        ]
    heads.insert(0, ("exact", "text bold"))
    return state_table(
        model, "state", lambda at: np.array([c[at] for c in columns]).T, (width, height), heads
    )


def _profile(model: PredictionModel, state: int, width: int, height: int) -> list[Line]:
    names = "exact", model.entrants[model.shown].label
    estimate = model.shown_values(model.shown)
    return profile(model.world, model.now.exact, estimate, names, width, height)


def _errors(model: PredictionModel, state: int, width: int, height: int) -> list[Line]:
    if model.now.study:
        return _over_seeds("error", model, state, width, height)
    if not (points := model.now.errors):
        return notice("Each method's error is drawn here, episode by episode.", width, height)
    episodes, *errors = np.array(points).T
    series = [Series(e.label, episodes, y) for e, y in zip(model.entrants, errors, strict=True)]
    return _chart(series, width, height)


def _over_seeds(
    part: str, model: PredictionModel, state: int, width: int, height: int
) -> list[Line]:
    study = model.now.study or ()
    series = [Series(e.entrant.label, e.episodes[1:], getattr(e, part)[1:]) for e in study]
    # One scale for the error and both its parts, so that they can be compared by eye.
    whole = [Series("", each.episodes[1:], each.error[1:]) for each in study]
    return _chart(series, width, height, (0.0, y_range_of(whole, [0.0])[1]))


def _chart(
    series: list[Series], width: int, height: int, y_range: tuple[float, float] | None = None
) -> list[Line]:
    if not any(np.isfinite(each.y).any() for each in series):
        return notice(_NO_ERROR, width, height)
    return curves(
        series, width, height, "episode", y_range=y_range, log_x=y_range is None
    )  # a study is short


def _methods(model: PredictionModel, state: int, width: int, height: int) -> list[Line]:
    now, study = model.now, model.now.study
    heads = ("error", "bias", "spread") if study else ("error",)
    rows = [styled("muted", "", *heads)]
    for at, (each, style) in enumerate(zip(model.entrants, SERIES, strict=False)):
        numbers = [now.errors[-1][1 + at] if now.errors else np.nan]
        if study:
            numbers = [study[at].error[-1], study[at].bias[-1], study[at].deviation[-1]]
        settings = f"  α {each.settings['alpha']}"
        settings += f" · n {each.settings['n']}" if "n" in each.settings else ""
        name = row_label(f"{SIGNS[at]} {each.label}", at == model.shown)[0], f"{style} bold"
        figures = styled("text", *(figure(float(value), 7, 3) for value in numbers))
        rows.append([name, *figures, (settings if width > 48 or not study else "", "muted")])
    widths = [10, *[8] * len(heads)]
    lines = table(rows, [*widths, width - sum(widths)], words=(0, len(widths)))
    foot = f" error² = bias² + spread², {now.seeds:,} seeds" if study else f" seed {model.seed}"
    return [*lines, *[[]] * (height > 6), [(foot, "muted")]]


ESTIMATES = lab_tab("Values", "Estimates beside the exact V", _estimates)
PROFILE = lab_tab("Shape", "V, state by state", _profile)
METHODS = lab_tab("Methods", "Methods", _methods)
ERRORS = lab_tab("Error", "Error, root mean square", _errors)
BIAS = lab_tab("Bias", "Bias: the seeds' mean from V", partial(_over_seeds, "bias"))
SPREAD = lab_tab("Spread", "Spread: √variance of the seeds", partial(_over_seeds, "deviation"))
