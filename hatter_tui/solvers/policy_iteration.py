"""Howard's policy iteration, with each policy evaluated exactly."""

import numpy as np

from hatter_tui.solvers.backups import ROUNDING, SWEEP, Estimate
from hatter_tui.solvers.iteration import ConvergenceMonitor
from hatter_tui.solvers.model import Model, following
from hatter_tui.solvers.numerics.chains import chain_values
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Ints


def policy_iteration(
    model: Model, estimate: Estimate, proper: Ints, monitor: ConvergenceMonitor, meter: WorkMeter
) -> None:
    """Improve the policy until it is the best, or some of its values are +inf.

    `proper` is a policy that surely ends. It stands in wherever the estimate's own does not.
    """
    values = estimate.values[:-1]
    previous = np.full(model.n_states, -np.inf)
    while True:
        values[:] = chain_values(following(model, estimate.choice), meter)
        if (values == np.inf).any():
            return
        lost = ~np.isfinite(values)
        if lost.any():
            estimate.choice[lost] = proper[lost]
            values[:] = chain_values(following(model, estimate.choice), meter)
        # Only rounding can make policies cycle, and then the values no longer rise.
        noise = ROUNDING * float(np.abs(values[np.isfinite(values)]).max(initial=0.0))
        rose = (values > previous + 10 * noise).any()
        previous, proper = np.maximum(previous, values), estimate.choice.copy()
        sweep = meter.pick(SWEEP, model.n_outcomes)
        change = sweep(model, estimate, estimate.values.copy(), noise / 4)
        stable = np.array_equal(proper, estimate.choice)
        if monitor.settled(change, estimate.values) or not rose or stable:
            estimate.choice[:] = proper
            return
