"""The values of any chain, one that may circle for ever at γ = 1 included."""

import numpy as np

from hatter_tui.solvers.model import Model, action_values, owners, within
from hatter_tui.solvers.numerics.graph import UNREACHED, components, distances, predecessors_of
from hatter_tui.solvers.numerics.linear import solve_chain
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Bools, Floats, Ints

BALANCED = 1e-10  # a loop whose rewards cancel to this share of their size gains nothing


def chain_values(
    chain: Model, meter: WorkMeter, error: float = 0.0, roots: Ints | None = None
) -> Floats:
    """By state. Given roots, only the values of the states that they reach mean anything."""
    if chain.gamma == 0:
        return chain.reward.copy()
    if chain.gamma < 1 and roots is None:
        return solve_chain(chain, meter, error)
    values = np.zeros(chain.n_states)
    label = components(chain, meter, roots)
    unknown = label[:-1] != UNREACHED
    if chain.gamma == 1:
        trapped = trapped_states(chain, label)
        if trapped.any():
            values = _endless_values(chain, label, trapped, unknown, meter)
            unknown &= ~trapped & (values == 0)
    states = unknown.nonzero()[0]
    if len(states):
        values[states] = solve_chain(within(chain, states), meter, error)
    return values


def trapped_states(chain: Model, label: Ints) -> Bools:
    """Of the states that `components` has labelled, those in a loop that play never leaves."""
    source = label[owners(chain.first)]
    is_open = np.zeros(len(label), dtype=bool)
    is_open[source[source != label[chain.next_state]]] = True
    return np.asarray((label[:-1] != UNREACHED) & ~is_open[label[:-1]])


def _endless_values(
    chain: Model, label: Ints, trapped: Bools, reached: Bools, meter: WorkMeter
) -> Floats:
    """±inf or NaN for the states that may come to a loop that pays, and 0 for the others."""
    n = chain.n_states
    gains, loses = np.zeros((2, n + 1), dtype=bool)
    gains[label[:-1][trapped & (chain.reward > 0)]] = True
    loses[label[:-1][trapped & (chain.reward < 0)]] = True
    mixed = gains & loses
    if mixed.any():
        lap = _lap_rewards(chain, trapped & mixed[label[:-1]], mixed[:-1], meter)
        gains[mixed], loses[mixed] = ~(lap < -BALANCED), ~(lap > BALANCED)
    values = np.zeros(n)
    predecessors = predecessors_of(chain, meter)
    for loops, limit in ((gains, np.inf), (loses, -np.inf)):
        if loops.any():
            values[distances(predecessors, loops, reached, meter)[:-1] != UNREACHED] += limit
    return values


def _lap_rewards(chain: Model, members: Bools, anchors: Bools, meter: WorkMeter) -> Floats:
    """For each anchor, the rewards until play is back there, as a share of their sizes."""
    states = (members & ~anchors).nonzero()[0]
    laps = []
    for paying in (chain, chain._replace(reward=np.abs(chain.reward))):
        values = np.zeros(chain.n_states)
        values[states] = solve_chain(within(paying, states), meter)
        laps.append(action_values(paying, values)[anchors])
    return np.asarray(laps[0] / laps[1])
