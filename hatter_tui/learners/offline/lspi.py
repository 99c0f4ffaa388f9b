"""Least-squares policy iteration (Lagoudakis and Parr, 2003)."""

from functools import partial

import numpy as np

from hatter_tui.learners.offline import tabular
from hatter_tui.learners.offline.batch import fit_by
from hatter_tui.learners.offline.equations import Equations
from hatter_tui.learners.offline.fit import FitLog, Status
from hatter_tui.learners.offline.policy_guard import PolicyGuard
from hatter_tui.learners.offline.regressors import Linear, Regressor
from hatter_tui.text.numbers import counted
from hatter_tui.world import Floats


def iterate(
    regressor: Regressor, start: Floats | None, limit: int, log: FitLog
) -> tuple[Status, str]:
    """Evaluate a policy by LSTD-Q and make it greedy, until it stays the same.

    The first policy is the data's own, or the greedy one of `start`.
    """
    model, guard = regressor.model, PolicyGuard(regressor)
    q, policy = guard.first(start, limit, log)
    for iteration in range(1, limit + 1):
        before, q = q, lstdq(regressor, policy)
        log.equations = Equations(model, policy, regressor.features)
        log.add(float(np.abs(q - before).max()), regressor.snapshot)
        model.meter.report(iteration / limit)
        greedy = model.greedy(q, policy)
        if np.array_equal(greedy, policy):
            return Status.CONVERGED, f"The policy settled after {counted(iteration, 'iteration')}."
        policy, trouble = guard.next(policy, greedy)
        if trouble:
            return trouble
    return Status.LIMIT, f"The policy was still changing after {counted(limit, 'iteration')}."


def lstdq(features: Regressor, policy: Floats) -> Floats:
    """LSTD-Q: the Q = φᵀw of a policy. The sums are over the samples, and φ′ is φ(s′, π(s′))."""
    model, gamma = features.model, features.model.gamma
    if not isinstance(features, Linear):  # with a feature for each pair, A w = b is V = r + γPV
        return features.fit(tabular.policy_q(model, policy))
    a = features.sum_phi_phi() - gamma * features.sum_phi_next_phi(policy)  # A = Σ φ(φ − γφ′)ᵀ
    b = features.sum_phi_times(model.reward)  # b = Σ φr
    w = np.linalg.solve(a, b)
    return features.q_of(w)


lspi = partial(fit_by, iterate, "linear")
