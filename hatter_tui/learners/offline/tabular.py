"""With one feature for each pair, LSTD-Q is exact policy evaluation on the empirical model."""

import numpy as np

from hatter_tui.learners.offline.model import SMALL, Model
from hatter_tui.world import Bools, Floats


def policy_values(model: Model, policy: Floats) -> Floats:
    """Solve V = r + γPV. At γ = 1 the policy must be one that leaves: see `leaving`."""
    size, paid = model.size, model.by_state(policy * model.reward)
    flow = model.gamma * policy[model.source] * model.probability
    if size <= SMALL:
        moves = np.bincount(model.origin * size + model.target, flow, size * size)
        return np.asarray(np.linalg.solve(np.eye(size) - moves.reshape(size, size), paid))
    from scipy import sparse
    from scipy.sparse.linalg import splu

    used = flow > 0
    moves = sparse.csc_matrix((flow[used], (model.origin[used], model.target[used])), (size, size))
    return np.asarray(splu(sparse.identity(size, format="csc") - moves).solve(paid))


def trapped(model: Model, policy: Floats) -> Bools:
    """By pair: whether the policy circles for ever from its state, which matters only at γ = 1."""
    if model.gamma < 1:
        return np.zeros(len(policy), dtype=bool)
    return np.isinf(model.steps_to_leave(policy, model.by_state(policy) == 0))[model.owner]


def leaving(model: Model, policy: Floats) -> Floats:
    """The policy, but heading for the nearest way out wherever it would circle for ever."""
    circles = trapped(model, policy)
    if not circles.any():
        return policy
    steps = model.steps_to_leave(model.count, model.can_rest)
    closer = model.probability * (steps[model.target] < steps[model.origin])
    progress = np.bincount(model.source, closer, len(policy)) + model.leaves
    surest = progress == np.maximum.reduceat(progress, model.first)[model.owner]
    return np.where(circles, model.first_of(surest & ~model.can_rest[model.owner]), policy)
