"""Means, medians and confidence intervals over seeds."""

from collections.abc import Sequence

import numpy as np

from hatter_tui.world import Floats


@np.errstate(invalid="ignore")
def median(values: Sequence[float] | Floats) -> float:
    """Infinite values count as any other. One with no limit (NaN) counts as the highest."""
    ordered = np.sort(values)
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


class RunningStats:
    """The mean and variance of many arrays, taken in one at a time (Welford's method)."""

    def __init__(self, *arrays: Floats) -> None:
        self.runs = 0
        self.mean: Floats = np.zeros(())
        self._squares: Floats = np.zeros(())
        for values in arrays:
            self.add(values)

    @classmethod
    def of(cls, values: Floats) -> "RunningStats":
        """Of numbers that are all at hand."""
        stats = cls()
        stats.runs, stats.mean = len(values), np.asarray(values.mean())
        stats._squares = np.asarray(values.var() * len(values))
        return stats

    def add(self, values: Floats) -> None:
        self.runs += 1
        with np.errstate(all="ignore"):
            delta = values - self.mean
            self.mean = self.mean + delta / self.runs
            self._squares = self._squares + delta * (values - self.mean)

    @property
    def variance(self) -> Floats:
        """Of the runs themselves, with no correction for their number."""
        return self._squares / self.runs

    @property
    def margin(self) -> Floats:
        """Half the 95% confidence interval of the mean, by Student's t. NaN for one run."""
        if self.runs < 2:
            return np.full_like(self.mean, np.nan)
        from scipy.special import stdtrit

        return np.asarray(stdtrit(self.runs - 1, 0.975) * np.sqrt(self.variance / (self.runs - 1)))
