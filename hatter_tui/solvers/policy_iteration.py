"""Howard's policy iteration, with each policy evaluated exactly."""

import numpy as np

from hatter_tui.solvers.backups import ROUNDING, SWEEP, Plan
from hatter_tui.solvers.chains import chain_values
from hatter_tui.solvers.iteration import Watch
from hatter_tui.solvers.model import Model, following
from hatter_tui.solvers.pace import Pace
from hatter_tui.world import Ints


def policy_iteration(model: Model, plan: Plan, sound: Ints, watch: Watch, pace: Pace) -> None:
    """Improve the plan until it is the best, or some of its values are +inf.

    `sound` is a policy that surely ends. It stands in wherever the plan's own does not.
    """
    values = plan.values[:-1]
    previous = np.full(model.n_states, -np.inf)
    while True:
        values[:] = chain_values(following(model, plan.choice), pace)
        if (values == np.inf).any():
            return
        lost = ~np.isfinite(values)
        if lost.any():
            plan.choice[lost] = sound[lost]
            values[:] = chain_values(following(model, plan.choice), pace)
        # Only rounding can make policies cycle, and then the values no longer rise.
        noise = ROUNDING * float(np.abs(values[np.isfinite(values)]).max(initial=0.0))
        rose = (values > previous + 10 * noise).any()
        previous, sound = np.maximum(previous, values), plan.choice.copy()
        change = pace.pick(SWEEP, model.n_outcomes)(model, plan, plan.values.copy(), noise / 4)
        if watch.settled(change, plan.values) or not rose or np.array_equal(sound, plan.choice):
            plan.choice[:] = sound
            return
