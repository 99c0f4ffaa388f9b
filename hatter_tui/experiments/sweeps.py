"""Curves to draw: each entrant's over time, or a sweep against one of its settings."""

import re
from collections.abc import Sequence
from numbers import Real

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.experiments.curves import Curve
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.learners.registry import active
from hatter_tui.text.braille import Series
from hatter_tui.text.curves import Curves

WORTH_LOG = 5  # the largest value of a sweep, over its median

Measured = Sequence[tuple[Entrant, Curve]]


def over_time(measured: Measured, unit: str) -> Curves:
    measure = measured[0][1].measure
    series = [curve.series(entrant.label) for entrant, curve in measured]
    share = measure.name == "best-action"
    return Curves(series, unit, measure.title, smoothing=None, is_share=share)


def swept_setting(entrants: Sequence[Entrant], given: str) -> str:
    """Its name in the table of settings. Fails before the work, not after it."""
    name = given.lower().replace("-", "_").rstrip("_")
    for entrant in entrants:
        if not isinstance(active(entrant.settings).get(name), Real):
            raise HatterError(
                f"To draw against {given}, every learner needs a number for it, and "
                f"{entrant.label} has none. Give a sweep, such as --alpha 0.1,0.2,0.5."
            )
    if len({entrant.settings[name] for entrant in entrants}) < 2:
        raise HatterError(f"To draw against {given}, give it several values, with commas between.")
    return name


def against(measured: Measured, unit: str, setting: str) -> Curves:
    """A line for the entrants that differ only in this setting, and one for their early part."""
    name, sample = swept_setting([each for each, _ in measured], setting), measured[0][1]
    lines: dict[str, dict[float, Curve]] = {}
    for entrant, curve in measured:
        label = re.sub(rf" {name}=\S+", "", entrant.label)
        lines.setdefault(label, {})[entrant.settings[name]] = curve
    series, parts = (
        [],
        {"overall": ""} | ({"early": f", first {sample.first:,}"} if sample.first else {}),
    )
    for label, curves in lines.items():
        for part, words in parts.items():
            stats = [getattr(curves[value], part) for value in sorted(curves)]
            mean, margin = np.array([(each.mean, each.margin) for each in stats]).T
            series.append(Series(label + words, np.array(sorted(curves)), mean, margin))
    values = np.unique(np.concatenate([each.x for each in series]))
    how = "after" if sample.measure.is_total else "mean over"
    return Curves(
        series,
        name,
        f"{sample.measure.title}, {how} {sample.x[-1]:,} {unit}s",
        log_x=bool(values[0] > 0 and values[-1] > WORTH_LOG * np.median(values)),
        is_sweep=True,
        is_share=sample.measure.name == "best-action",
        dashed=[part == "early" for part in parts] * len(lines),
    )
