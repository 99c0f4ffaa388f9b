"""Least-squares policy iteration (Lagoudakis and Parr, 2003)."""

import hashlib
from functools import partial

import numpy as np

from hatter_tui.learners.offline import tabular
from hatter_tui.learners.offline.batch import fit_by
from hatter_tui.learners.offline.fit import (
    Status,
    Trace,
    counted,
)
from hatter_tui.learners.offline.regressors import Linear, Regressor
from hatter_tui.world import Floats

RIDGE = 1e-6  # at γ = 1, features can make LSTD-Q singular even for a policy that ends
PATIENCE = 50  # iterations. Poor features can wander for thousands before a policy comes again
ENDLESS_GAIN = (
    "Diverging: the data holds a loop that pays more than it costs, which at γ = 1 has no "
    "finite value. Collect more data, or lower γ."
)


def iterate(
    regressor: Regressor, start: Floats | None, limit: int, trace: Trace
) -> tuple[Status, str]:
    """Evaluate a policy by LSTD-Q and make it greedy, until it stays the same.

    The first policy is the data's own, or the greedy one of `start`.
    """
    model = regressor.model
    exact = not isinstance(regressor, Linear)
    if exact and (solved := tabular.head_start(model, limit)) is not None:
        start, trace.head_start = solved, True
    q = np.zeros(len(model.state)) if start is None else start
    policy = model.behaviour() if start is None else model.greedy(q)
    policy = tabular.leaving(model, policy)
    met: dict[bytes, int] = {}
    switches: list[int] = []  # by iteration: the states whose action changed
    for iteration in range(1, limit + 1):
        met[_fingerprint(policy)] = iteration
        before, q = q, _lstdq(regressor, policy)
        trace.add(float(np.abs(q - before).max()), regressor.snapshot)
        model.pace.report(iteration / limit)
        improved = model.greedy(q, policy)
        if np.array_equal(improved, policy):
            return Status.CONVERGED, f"The policy settled after {counted(iteration, 'iteration')}."
        if not exact or (policy % 1).any():  # neither features nor a mixed policy keep their ties
            improved = tabular.leaving(model, improved)
        elif tabular.loops_may_pay(model):
            # As ties stay as they were, the policy takes to circling only if circling pays.
            improved = np.where(tabular.trapped(model, improved), policy, improved)
            if np.array_equal(improved, policy):
                return Status.DIVERGING, ENDLESS_GAIN
        if (earlier := met.get(_fingerprint(improved))) == iteration:
            return Status.CYCLED, (
                "The policy cycled: the only changes that these features favour are into loops "
                "that never end. Other features may settle."
            )
        if earlier:
            return Status.CYCLED, (
                f"The policy cycled: iteration {iteration:,} led back to the policy of iteration "
                f"{earlier:,}. Other features may settle."
            )
        switches.append(int((improved > policy).sum()))
        if not exact and iteration - 1 - np.argmin(switches) >= PATIENCE:
            return Status.CYCLED, (
                f"The policy cycled: its last {PATIENCE} changes came no nearer to settling. "
                "Other features may settle."
            )
        policy = improved
    return Status.LIMIT, f"The policy was still changing after {counted(limit, 'iteration')}."


def _lstdq(regressor: Regressor, policy: Floats) -> Floats:
    """Solve Σ φ(φ − γφ′)ᵀ w = Σ φr, where φ′ is of the policy's next pair, and return Q."""
    model = regressor.model
    if not isinstance(regressor, Linear):
        return regressor.fit(tabular.policy_q(model, policy))
    chances = np.zeros((model.world.width, model.size))
    chances[model.action, model.owner] = policy
    edges = np.cumsum([0, *(basis.shape[1] for basis in regressor.bases.values())])
    blocks = list(zip(regressor.bases.items(), map(slice, edges, edges[1:]), strict=True))
    matrix = np.eye(edges[-1])  # Σ φφᵀ, as the basis is orthonormal
    matrix *= 1 + (RIDGE if model.gamma == 1 else 1e-12)
    link_action = model.action[model.source]
    for (action, basis), rows in blocks:
        links = np.flatnonzero((link_action == action) & (model.target < model.size))
        source, target = model.source[links], model.target[links]
        states, next_states = model.state[source], model.states[target]
        counts = model.gamma * model.count[source] * model.probability[links]
        for (next_action, next_basis), columns in blocks:
            weights = counts * chances[next_action, target]
            if len(used := np.flatnonzero(weights)):
                moments = regressor.moments(states[used], next_states[used], weights[used])
                matrix[rows, columns] -= basis.T @ moments @ next_basis
    solution = np.linalg.solve(matrix, np.concatenate(regressor.project(model.reward)))
    return regressor.adopt(np.split(solution, edges[1:-1]))


def _fingerprint(policy: Floats) -> bytes:
    return hashlib.sha256(np.packbits(policy > 0).tobytes()).digest()


lspi = partial(fit_by, iterate, "linear")
