"""Fitted Q-iteration (Ernst, Geurts and Wehenkel, 2005)."""

from functools import partial
from typing import cast

import numpy as np

from hatter_tui.learners.offline import lspi, tabular
from hatter_tui.learners.offline.batch import fit_by
from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.learners.offline.fit import FitLog, Status, still_changing
from hatter_tui.learners.offline.policy_guard import ENDLESS_GAIN
from hatter_tui.learners.offline.regressors import Exact, Regressor
from hatter_tui.text.numbers import counted
from hatter_tui.world import Floats

RUNAWAY = 1e4  # times the largest value that the rewards could add up to
SUSPICIOUS = 200  # iterations at γ = 1 before looking for a loop that pays


def _iterate(
    regressor: Regressor, start: Floats | None, limit: int, log: FitLog
) -> tuple[Status, str]:
    """Fit Q to the targets r + γ max Q(s′, ·), again and again until it stays the same."""
    model, gamma = regressor.model, regressor.model.gamma
    q = _first_q(regressor, start, limit, log)
    for iteration in range(1, limit + 1):
        max_next_q = model.at_next_state(model.max_over_actions(q))
        targets = model.reward + gamma * max_next_q
        before, q = q, regressor.fit(targets)
        log.add(float(np.abs(q - before).max()), regressor.snapshot)
        model.meter.report(iteration / limit)
        if outcome := _reason_to_stop(regressor, q, log.changes, limit):
            return outcome
    return still_changing(log.changes, "iteration")


def _reason_to_stop(
    regressor: Regressor, q: Floats, changes: list[float], limit: int
) -> tuple[Status, str] | None:
    model, averages = regressor.model, regressor.averages
    size, iteration = float(np.abs(q).max()), len(changes)
    if changes[-1] <= regressor.tolerance * size:
        return Status.CONVERGED, f"Q settled after {counted(iteration, 'iteration')}."
    growing = iteration == limit and not averages and changes[-1] > changes[limit // 2]
    if not size <= (2 if growing else RUNAWAY) * model.bound:
        return Status.DIVERGING, (
            f"Diverging: after {counted(iteration, 'iteration')} |Q| is {size:.3g} and growing, "
            f"though these rewards add up to {model.bound:.3g} at most. Try other features, or "
            "another regressor."
        )
    if iteration == SUSPICIOUS and averages and _has_paying_loop(cast(EmpiricalModel, model), q):
        return Status.DIVERGING, ENDLESS_GAIN
    return None


def _first_q(regressor: Regressor, start: Floats | None, limit: int, log: FitLog) -> Floats:
    model = regressor.model
    if not (regressor.averages and isinstance(model, EmpiricalModel)):
        # What is left of a fit that diverged would only diverge again at once.
        return start if start is not None and np.abs(start).max() <= model.bound else model.zeros()
    if (solved := tabular.head_start(model, limit)) is not None:
        start, log.head_start = solved, True
    if start is None:
        return model.safe_start()
    # What the old policy earns on the new data is never too high, and often the answer.
    return tabular.policy_q(model, tabular.leaving(model, model.greedy(start)))


def _has_paying_loop(model: EmpiricalModel, q: Floats) -> bool:
    if not tabular.loops_may_pay(model):
        return False
    status, _ = lspi.iterate(Exact(model), q, SUSPICIOUS, FitLog(1, keep=False))
    return status == Status.DIVERGING


fqi = partial(fit_by, _iterate, None)
