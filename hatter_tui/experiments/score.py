"""The returns of one player's episodes, in memory that does not grow with their number."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from hatter_tui.world import Floats, Ints

MOST_POINTS = 1024
RECENT = 100
SPACING = 1.02  # between the x of two points of a curve, at the least
P = TypeVar("P", bound=tuple[Any, ...])
# Episode numbers, each about 4% past the one before, so that a long run keeps its beginning.
MILESTONES = np.unique(np.append(0, 1.04 ** np.arange(1080)).astype(np.int64))


@dataclass(frozen=True, eq=False)
class Score:
    """It never changes, so a panel may read one while a run goes on and makes the next."""

    episodes: int = 0
    total: float = 0.0
    best: float | None = None
    stride: int = 1  # episodes between two of `totals`
    totals: Floats = field(default_factory=lambda: np.zeros(1))  # running totals, from 0
    recent: Floats = field(default_factory=lambda: np.zeros(0))
    milestones: Floats = field(default_factory=lambda: np.zeros(1))  # the totals at those passed

    def after(self, returns: Floats) -> "Score":
        if not len(returns):
            return self
        episodes, stride, totals = self.episodes + len(returns), self.stride, self.totals
        while episodes // stride > MOST_POINTS:
            stride, totals = 2 * stride, totals[::2]
        # Summed one by one, so that the result is the same however the run was sliced.
        running = np.cumsum(np.concatenate([[self.total], returns]))
        best = float(returns.max())
        passed = milestones_in(episodes)[len(self.milestones) :]
        return Score(
            episodes,
            float(running[-1]),
            best if self.best is None else max(best, self.best),
            stride,
            np.concatenate([totals, running[stride - self.episodes % stride :: stride]]),
            np.concatenate([self.recent, returns[-RECENT:]])[-RECENT:],
            np.concatenate([self.milestones, running[passed - self.episodes]]),
        )

    @property
    def mean(self) -> float | None:
        return self.total / self.episodes if self.episodes else None

    @property
    def lately(self) -> float | None:
        """The mean of the last hundred."""
        return float(self.recent.mean()) if self.episodes else None

    def curve(self) -> tuple[Ints, Floats]:
        """Episode numbers, and the mean return of the episodes since the one before."""
        return self.stride * np.arange(1, len(self.totals)), np.diff(self.totals) / self.stride

    def log_curve(self, smoothing: int = 1) -> tuple[Ints, Floats]:
        """As `curve`, for a logarithmic axis. Each mean goes back so many milestones."""
        episodes, totals = milestones_in(self.episodes), self.milestones
        if episodes[-1] < self.episodes:
            episodes, totals = np.append(episodes, self.episodes), np.append(totals, self.total)
        ends = np.arange(1, len(episodes))
        starts = ends - np.minimum(1 + ends // 3, smoothing)
        return episodes[1:], (totals[ends] - totals[starts]) / (episodes[ends] - episodes[starts])


def milestones_in(episodes: int) -> Ints:
    return MILESTONES[: MILESTONES.searchsorted(episodes, "right")]


def with_point(points: Sequence[P], point: P) -> list[P]:
    """A curve with one more point, whose x comes first. It thins out, but keeps its beginning."""
    kept = [each for each in points if each[0] < point[0]]
    crowded = len(kept) > 1 and kept[-1][0] < SPACING * kept[-2][0]
    return [*kept[: len(kept) - crowded], point]
