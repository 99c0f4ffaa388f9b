"""A measure over time, averaged over seeds."""

import numpy as np

from hatter_tui.experiments.statistics import RunningStats
from hatter_tui.levels.measures import Measure
from hatter_tui.text.braille import Series
from hatter_tui.world import Floats, Ints


class Curve:
    """Each seed's curve is also summed up in one number: its mean, or a total's last value."""

    def __init__(self, measure: Measure, first: int | None = None) -> None:
        """`early` sums up only the `first` so many steps or episodes."""
        self.measure, self.first = measure, first
        self.x: Ints = np.zeros(0, np.int64)
        self.points = RunningStats()
        self._summaries: list[Floats] = []

    @property
    def mean(self) -> Floats:
        return self.points.mean

    @property
    def margin(self) -> Floats:
        return self.points.margin

    @property
    def overall(self) -> RunningStats:
        return self._summary(0)

    @property
    def lately(self) -> RunningStats:
        """Of the last tenth."""
        return self._summary(1)

    @property
    def early(self) -> RunningStats:
        return self._summary(2)

    def add(self, x: Ints, y: Floats) -> None:
        if not self.points.runs:
            self.x, self._weights = x, self._weights_for(x)
        self.points.add(y)
        weights = self._weights
        if np.isnan(y).any():  # as before a first episode is over
            weights, y = weights * ~np.isnan(y), np.nan_to_num(y)
        with np.errstate(all="ignore"):
            self._summaries.append(weights @ y / weights.sum(axis=1))

    def series(self, name: str) -> Series:
        return Series(name, self.x, self.mean, self.margin)

    def _weights_for(self, x: Ints) -> Floats:
        parts = np.array([x > 0, x > 0.9 * x[-1], x <= (self.first or 0)])
        if self.measure.is_total:
            return np.asarray(parts & ~np.pad(parts[:, 1:], ((0, 0), (0, 1))), np.float64)
        return np.asarray(parts * np.diff(x, prepend=0), np.float64)

    def _summary(self, part: int) -> RunningStats:
        with np.errstate(all="ignore"):
            return RunningStats.of(np.array(self._summaries)[:, part])
