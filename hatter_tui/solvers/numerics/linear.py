"""The values of a chain that surely ends, or is discounted: the solution of V = r + γPV."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import TypeVar

import numpy as np

from hatter_tui.solvers.backups import Estimate
from hatter_tui.solvers.iteration import ConvergenceMonitor, iterate
from hatter_tui.solvers.model import Model, owners, sums, within
from hatter_tui.solvers.numerics.elimination import eliminate
from hatter_tui.solvers.numerics.sweep_order import outward
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.threads import in_background
from hatter_tui.world import Floats

T = TypeVar("T")

DENSE = 400  # states, up to which a full matrix is the quickest
# LU loses as many digits as the length of an episode has. Past these, states are eliminated.
LONGEST_DENSE, LONGEST_SPARSE = 1e5, 1e8


def solve_chain(chain: Model, meter: WorkMeter, error: float = 0.0) -> Floats:
    """Within `error`, or as close as rounding allows."""
    if not chain.reward.any():
        return np.zeros(chain.n_states)
    if chain.n_states <= DENSE:
        return _dense(chain, meter)
    meter.expect(50 * chain.n_outcomes)
    ordered, estimate, place = outward(chain, meter)
    horizon = 1 / (1 - chain.gamma) if chain.gamma < 1 else swept_horizon(ordered, meter)
    if horizon < np.inf and iterate(
        ordered, estimate, ConvergenceMonitor(error / horizon, meter), meter
    ):
        return estimate.values[place[:-1]]
    del ordered, estimate
    return _sparse(chain, meter)


def counting_steps(model: Model) -> Model:
    return model._replace(reward=np.full(len(model.reward), -1.0))


def swept_horizon(chain: Model, meter: WorkMeter) -> float:
    """A bound on the mean length of an episode from any state, or inf if sweeps can't find one."""
    slack, estimate = 0.1, Estimate(np.zeros(chain.n_states + 1), chain.pairs[:-1].copy())
    if not iterate(counting_steps(chain), estimate, ConvergenceMonitor(slack, meter), meter):
        return np.inf
    longest = float(-estimate.values.min()) / (1 - slack)
    return longest if estimate.values[:-1].max() < 0 and longest < LONGEST_SPARSE else np.inf


def _with_ones(chain: Model) -> Floats:
    sides = np.ones((chain.n_states, 2))
    sides[:, 0] = chain.reward
    return sides


def _is_sound(solved: Floats, longest: float) -> bool:
    return bool(solved[:, 1].min() > 0.5 and solved[:, 1].max() < longest)


def _dense(chain: Model, meter: WorkMeter) -> Floats:
    n = chain.n_states
    cells = owners(chain.first) * (n + 1) + chain.next_state
    matrix = sums(cells, -chain.gamma * chain.probability, n * (n + 1))
    matrix[:: n + 2] += 1
    try:
        solved = np.asarray(np.linalg.solve(matrix.reshape(n, -1)[:, :n], _with_ones(chain)), float)
    except np.linalg.LinAlgError:
        return eliminate(chain, meter)
    return solved[:, 0] if _is_sound(solved, LONGEST_DENSE) else eliminate(chain, meter)


def _sparse(chain: Model, meter: WorkMeter) -> Floats:
    from scipy import sparse
    from scipy.sparse.linalg import splu

    n = chain.n_states
    moves = sparse.csr_array((chain.probability, chain.next_state, chain.first), (n, n + 1))
    # The hair on the diagonal keeps the matrix regular, so that there is always an ordering.
    hair = 1e-14
    matrix = (sparse.eye_array(n) * (1 + hair) - chain.gamma * moves[:, :n]).tocsc()
    options = {"SymmetricMode": True}
    factors = _aside(lambda: splu(matrix, "MMD_AT_PLUS_A", 0.0, options=options), meter)
    sides = _with_ones(chain)
    solved = factors.solve(sides)
    if _is_sound(solved, LONGEST_SPARSE):
        values, source = solved[:, 0], owners(chain.first)
        rises = chain.probability * (np.append(values, 0.0)[chain.next_state] - values[source])
        missing = chain.reward + chain.gamma * sums(source, rises, n) - (1 - chain.gamma) * values
        return np.asarray(values + factors.solve(missing))
    place = factors.perm_c.copy()
    del factors
    return np.asarray(eliminate(within(chain, np.argsort(place)), meter)[place])


def _aside(job: Callable[[], T], meter: WorkMeter) -> T:
    """Run a long library call on a thread of its own, so that waiting for it can be cancelled."""
    result, _ = in_background(job)
    while not wait([result], timeout=0.05).done:
        meter.report()
    return result.result()
