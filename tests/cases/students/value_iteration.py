"""Value iteration, in place."""

import numpy as np


def plan(world):
    values, change = np.zeros(world.n_states + 1), 1
    while change > 1e-10:
        change = 0
        for s in range(world.n_states):
            best = max(
                sum(p * (r + world.gamma * values[to]) for p, to, r, _ in world.outcomes(s, a))
                for a in range(world.n_actions[s])
            )
            change, values[s] = max(change, abs(best - values[s])), best
        yield values
