"""Fitted Q-iteration (Ernst, Geurts and Wehenkel, 2005)."""

from functools import partial

import numpy as np

from hatter_tui.learners.offline import lspi, tabular
from hatter_tui.learners.offline.batch import fit_by
from hatter_tui.learners.offline.fit import (
    Status,
    Trace,
    counted,
)
from hatter_tui.learners.offline.model import Empirical
from hatter_tui.learners.offline.regressors import Exact, Regressor, Trees
from hatter_tui.world import Floats

RUNAWAY = 1e4  # times the largest value that the rewards could add up to
SUSPICIOUS = 200  # iterations at γ = 1 before looking for a loop that pays


def _iterate(
    regressor: Regressor, start: Floats | None, limit: int, trace: Trace
) -> tuple[Status, str]:
    """Fit Q to the targets r + γ max Q(s′, ·), again and again until it stays the same."""
    model = regressor.model
    averages = isinstance(regressor, Exact | Trees)
    tolerance = 1e-12 if averages else 1e-9
    if averages and (solved := tabular.head_start(model, limit)) is not None:
        start, trace.head_start = solved, True
    q = _first_q(model, start, averages)
    for iteration in range(1, limit + 1):
        before, q = q, regressor.fit(model.backup(model.best_values(q)))
        change, size = float(np.abs(q - before).max()), float(np.abs(q).max())
        trace.add(change, regressor.snapshot)
        model.pace.report(iteration / limit)
        if change <= tolerance * size:
            return Status.CONVERGED, f"Q settled after {counted(iteration, 'iteration')}."
        if not size <= RUNAWAY * model.bound:
            return _diverging(model, size, iteration)
        if iteration == SUSPICIOUS and averages and _has_paying_loop(model, q):
            return Status.DIVERGING, lspi.ENDLESS_GAIN
    if not averages and size > 2 * model.bound and change > trace.changes[limit // 2]:
        return _diverging(model, size, limit)
    return (
        Status.LIMIT,
        f"Q was still changing by {change:.3g} after {counted(limit, 'iteration')}.",
    )


def _first_q(model: Empirical, start: Floats | None, averages: bool) -> Floats:
    if start is None:
        return model.safe_start() if averages else np.zeros(len(model.state))
    if not averages:
        # What is left of a fit that diverged would only diverge again at once.
        return start if np.abs(start).max() <= model.bound else np.zeros(len(start))
    # What the old policy earns on the new data is never too high, and often the answer.
    return tabular.policy_q(model, tabular.leaving(model, model.greedy(start)))


def _has_paying_loop(model: Empirical, q: Floats) -> bool:
    if not tabular.loops_may_pay(model):
        return False
    status, _ = lspi.iterate(Exact(model), q, SUSPICIOUS, Trace(1, keep=False))
    return status == Status.DIVERGING


def _diverging(model: Empirical, size: float, iteration: int) -> tuple[Status, str]:
    return Status.DIVERGING, (
        f"Diverging: after {counted(iteration, 'iteration')} |Q| is {size:.3g} and growing, though "
        f"these rewards add up to {model.bound:.3g} at most. Try other features, or the exact "
        "regressor."
    )


fqi = partial(fit_by, _iterate, None)
