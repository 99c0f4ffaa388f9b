"""Least-squares policy iteration (Lagoudakis and Parr, 2003)."""

from functools import partial
from typing import cast

import numpy as np

from hatter_tui.learners.offline import tabular
from hatter_tui.learners.offline.batch import fit_by
from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.learners.offline.fit import FitLog, Status
from hatter_tui.learners.offline.policy_guard import guard_for
from hatter_tui.learners.offline.regressors import LeastSquares, Regressor
from hatter_tui.text.numbers import counted
from hatter_tui.world import Floats


def iterate(
    regressor: Regressor, start: Floats | None, limit: int, log: FitLog
) -> tuple[Status, str]:
    """Evaluate a policy by LSTD-Q and make it greedy, until it stays the same.

    The first policy is the data's own, or the greedy one of `start`.
    """
    model, guard = regressor.model, guard_for(regressor)
    q, policy = guard.first(start, limit, log)
    for iteration in range(1, limit + 1):
        before, q = q, lstdq(regressor, policy)
        log.equations = regressor.equations(policy)
        log.add(float(np.abs(q - before).max()), regressor.snapshot)
        model.meter.report(iteration / limit)
        greedy = model.greedy(q, policy)
        if guard.has_settled(policy, greedy, log):
            return Status.CONVERGED, f"The policy settled after {counted(iteration, 'iteration')}."
        policy, trouble = guard.next(policy, greedy)
        if trouble:
            return trouble
    return Status.LIMIT, f"The policy was still changing after {counted(limit, 'iteration')}."


def lstdq(features: Regressor, policy: Floats) -> Floats:
    """LSTD-Q: the Q = φᵀw of a policy. The sums are over the samples, and φ′ is φ(s′, π(s′))."""
    model, gamma = features.model, features.model.gamma
    if not isinstance(features, LeastSquares):  # with one for each pair, A w = b is V = r + γPV
        return features.fit(tabular.policy_q(cast(EmpiricalModel, model), policy))
    a = features.sum_phi_phi() - gamma * features.sum_phi_next_phi(policy)  # A = Σ φ(φ − γφ′)ᵀ
    b = features.sum_phi_times(features.rewards())  # b = Σ φr
    w = features.solve(a, b)
    return features.q_of(w)


lspi = partial(fit_by, iterate, "linear")
