"""Sweeping until the values settle."""

import math

import numpy as np

from hatter_tui.solvers.backups import FOLLOW, ROUNDING, SWEEP, Estimate, PackedChain, empty_rows
from hatter_tui.solvers.model import Model
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Floats

BURST = 5  # evaluation sweeps. There are three bursts between two improvements
LEAN = 0.6  # see `backups._follow`
PATIENCE = 12  # rounds, at the least, in which the change must halve or sweeping is given up
MOST_SWEEPS = 20_000


class ConvergenceMonitor:
    """Judges the largest change of each sweep, and reports how far it has come down."""

    def __init__(self, goal: float, meter: WorkMeter) -> None:
        self._goal, self._meter = goal, meter
        self.changes: list[float] = []

    def settled(self, change: float, values: Floats) -> bool:
        falling = not self.changes or change < 0.9 * self.changes[-1]
        self.changes.append(change)
        noise = ROUNDING * float(max(values.max(), -values.min()))
        if math.isfinite(noise) and change <= max(self._goal, noise / 10 if falling else noise):
            return True
        goal = max(self._goal, noise)
        if 0 < goal < change < self.changes[0] < math.inf:
            self._meter.report(math.log(self.changes[0] / change, self.changes[0] / goal))
        return False

    def stalled(self, rounds: int) -> bool:
        before, lately = self.changes[:-rounds], self.changes[-rounds:]
        return bool(before) and not min(lately) < min(before) / 2


def sweep_until(
    model: Model,
    estimate: Estimate,
    monitor: ConvergenceMonitor,
    meter: WorkMeter,
    *,
    in_place: bool,
) -> bool:
    """Plain backups of every state, again and again. Returns whether the values settled."""
    for _ in range(MOST_SWEEPS):
        source = estimate.values if in_place else estimate.values.copy()
        change = meter.pick(SWEEP, model.n_outcomes)(model, estimate, source, 0.0)
        if monitor.settled(change, estimate.values):
            return True
    return False


def iterate(
    model: Model, estimate: Estimate, monitor: ConvergenceMonitor, meter: WorkMeter
) -> bool:
    """Gauss-Seidel modified policy iteration. Returns whether the values settled."""
    rows, lean = empty_rows(model), LEAN
    # News takes rounds to cross a large map. Giving up costs a chain one direct solve, others many.
    is_chain = len(model.reward) == model.n_states
    patience = PATIENCE + math.isqrt(model.n_states) // (10 if is_chain else 1)
    while True:
        _evaluate_partly(model, estimate, rows, lean, meter)
        change = meter.pick(SWEEP, model.n_outcomes)(model, estimate, estimate.values, 0.0)
        if monitor.settled(change, estimate.values):
            return True
        if monitor.stalled(patience) or not np.isfinite(estimate.values.sum()):
            return False
        if change > 30 * monitor.changes[0] or monitor.stalled(patience // 2):
            lean = 0.0


def _evaluate_partly(
    model: Model, estimate: Estimate, rows: PackedChain, lean: float, meter: WorkMeter
) -> None:
    work = BURST * model.n_outcomes * model.n_states // len(model.reward)
    after = []
    for burst in range(3):
        meter.pick(FOLLOW, work)(model, estimate, rows, BURST, burst == 0, lean)
        after.append(estimate.values.copy())
    estimate.values[:] += _extrapolation(after[1] - after[0], after[2] - after[1], after[2])


def _dot(one: Floats, other: Floats) -> np.float64:
    """`@` would wake BLAS's threads, which then spin for longer than a round takes."""
    return np.float64(np.einsum("i,i", one, other))


@np.errstate(all="ignore")
def _extrapolation(step: Floats, last: Floats, values: Floats) -> Floats | float:
    """Extrapolates two successive changes to their limit, as a geometric series.

    That holds where play mixes quickly and ends slowly. Elsewhere it gives 0.
    """
    size = _dot(step, step)
    share = _dot(step, last) / size
    noise = (ROUNDING / 10) ** 2 * _dot(values, values) / size
    misfit = _dot(last, last) / size - share**2
    if 0.5 < share < 1 and noise < 1e-3 and misfit < (0.2 * (1 - share)) ** 2 + noise:
        return np.asarray(last * (share / (1 - share)))
    return 0.0
