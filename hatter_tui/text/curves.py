"""Named curves with all that a picture of them needs, and a way to gather those on a screen."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np

from hatter_tui.text.braille import Series
from hatter_tui.world import Floats

NOISE = 0.006  # of a curve's height, which smoothing aims to leave


class Curves(NamedTuple):
    series: Sequence[Series]
    x_label: str = "episode"
    y_label: str = ""
    title: str = ""
    references: Mapping[str, float] = {}
    y_range: tuple[float, float] | None = None
    log_x: bool = False
    log_y: bool = False
    smoothing: int | None = 1  # points in a running mean; None for as many as the noise needs
    is_sweep: bool = False  # x is a setting, with few values
    is_share: bool = False
    is_whole: bool = False  # x is not time, so there is no dreadful beginning to leave out
    dashed: Sequence[bool] = ()  # by series: it goes with the one before, and has its colour


def window_for(series: Sequence[Series]) -> int:
    """The points of a running mean that would take the noise out of these curves."""
    known = [y for each in series if len(y := each.y[np.isfinite(each.y)]) > 50]
    if not known:
        return 1
    height = np.ptp(np.quantile(np.concatenate(known), [0.02, 0.98])) or 1.0
    noise = max(np.abs(np.diff(y[len(y) // 4 :], 2)).mean() / 2 for y in known)
    return int(min((noise / height / NOISE) ** 2, len(known[0]) // 25)) | 1


def smoothed(series: Series, window: int) -> Series:
    """A centred running mean. It is narrower at the start, where a curve moves fastest."""
    at = np.arange(len(series.y))
    reach = np.minimum(window // 2, at // 6)
    low, high = at - reach, np.minimum(at + reach + 1, len(at))

    def mean(values: Floats) -> Floats:
        known = np.isfinite(values)
        sums, counts = (np.append(0, each.cumsum()) for each in (np.where(known, values, 0), known))
        means = (sums[high] - sums[low]) / np.maximum(counts[high] - counts[low], 1)
        return np.where(known, means, values)

    band = None if series.band is None else mean(series.band)
    return series._replace(y=mean(series.y), band=band)


_gathered = ContextVar[list[Curves] | None]("gathered", default=None)


@contextmanager
def gathering() -> Iterator[list[Curves]]:
    """Fills with the curves of each chart that is drawn meanwhile, so that any can be exported."""
    token = _gathered.set(found := list[Curves]())
    try:
        yield found
    finally:
        _gathered.reset(token)


def note_drawn(curves: Curves) -> None:
    if (found := _gathered.get()) is not None:
        found.append(curves)
