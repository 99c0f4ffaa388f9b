"""LSTD-Q with one feature for each pair, which is exact evaluation on the empirical model."""

from dataclasses import replace

import numpy as np

from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.settings import SETTINGS
from hatter_tui.solvers.exact import solve
from hatter_tui.solvers.model import Model, bounds
from hatter_tui.solvers.numerics.graph import UNREACHED
from hatter_tui.solvers.numerics.linear import solve_chain
from hatter_tui.world import Bools, Floats

MANY_PAIRS = 20_000  # past which hundreds of whole iterations are too slow to wait for


def policy_q(model: EmpiricalModel, policy: Floats) -> Floats:
    """The Q of a policy. At γ = 1 it must be one that never circles for ever: see `leaving`."""
    resting = model.by_state(policy) == 0
    # A state that rests has the links of its first pair, all leading out and paying nothing.
    shares = policy.copy()
    shares[model.first[resting]] = 1.0
    links = np.flatnonzero(shares[model.source])
    source = model.source[links]
    origin = model.owner[source]
    chain = Model(
        pairs=np.arange(model.size + 1, dtype=np.int32),
        first=bounds(np.bincount(origin)),
        probability=shares[source] * model.probability[links],
        next_state=np.where(resting[origin], model.size, model.target[links]),
        reward=model.by_state(policy * model.reward),
        gamma=float(model.gamma),
    )
    return model.reward + model.gamma * model.at_next_state(solve_chain(chain, model.meter))


def loops_may_pay(model: EmpiricalModel) -> bool:
    if model.gamma < 1:
        return False
    return bool((model.reward[model.by_pair(model.target == model.size) == 0] >= 0).any())


def trapped(model: EmpiricalModel, policy: Floats) -> Bools:
    """By pair: whether the policy circles for ever from its state."""
    steps = model.steps_out(policy > 0, model.by_state(policy) == 0)
    return np.asarray(steps[model.owner] == UNREACHED)


def leaving(model: EmpiricalModel, policy: Floats) -> Floats:
    """The policy, but at γ = 1 heading for the nearest way out wherever it would circle."""
    if model.gamma < 1 or not (circles := trapped(model, policy)).any():
        return policy
    steps = model.steps_out(model.count > 0, model.can_rest)
    closer = steps[model.target] < steps[model.owner[model.source]]
    progress = model.by_pair(model.probability * closer)
    surest = progress == np.maximum.reduceat(progress, model.first)[model.owner]
    return np.where(circles, model.first_of(surest & ~model.can_rest[model.owner]), policy)


def head_start(model: EmpiricalModel, limit: int) -> Floats | None:
    """For a large table, the Q that the exact solver finds on the empirical model.

    Whoever lowers the limit on iterations wants to see the early ones, and gets no head start.
    """
    if len(model.state) <= MANY_PAIRS or limit < int(SETTINGS["iterations"].default):
        return None
    slot = np.arange(len(model.state)) - model.first[model.owner]
    width = int(slot.max()) + 1
    pair = model.owner * width + slot
    world = replace(
        model.world,
        n_actions=np.bincount(model.owner).astype(np.int32),
        first=bounds(np.bincount(pair[model.source], minlength=model.size * width)),
        probability=model.probability,
        next_state=model.target,
        reward=model.reward[model.source],
        starts=np.zeros(1, np.int32),
        start_probability=np.ones(1),
        simulator=None,
    )
    q = solve(world, progress=model.meter.report).q.ravel()[pair]
    return q if np.isfinite(q).all() else None
