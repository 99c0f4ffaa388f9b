"""Breaks ties among the best actions, so that any choice of those left earns the values."""

import numpy as np

from hatter_tui.solvers.iteration import ConvergenceMonitor, iterate
from hatter_tui.solvers.model import (
    Model,
    action_values,
    bounds,
    by_pair,
    chain_of,
    keeping,
    owners,
    places,
    select,
    within,
)
from hatter_tui.solvers.numerics.graph import UNREACHED, distances, end_components, predecessors_of
from hatter_tui.solvers.numerics.linear import DENSE, counting_steps, solve_chain
from hatter_tui.solvers.numerics.sweep_order import outward
from hatter_tui.solvers.policy_iteration import policy_iteration
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Bools, Floats, World
from hatter_tui.world.policies import TIE, uniform_over

LONG_EPISODE = 1000  # steps in a mean episode, past which near ties may add up to a loss


def best_of(world: World, model: Model, q: Floats, error: float, meter: WorkMeter) -> Bools:
    """`model` is the world's, and `q` its table, which is right to within `error`."""
    ranked = np.where(np.isnan(q), -np.finfo(float).max, q)  # no limit still beats −inf
    values = row_max(ranked)
    finite = np.abs(values) < np.finfo(float).max
    paid = np.where(world.real, model.reward.reshape(q.shape), 0.0)
    margin = 2 * error + TIE * np.where(finite, np.abs(values), 0.0) + 1e-15 * np.abs(paid).max()
    best: Bools = world.real & (ranked >= (values - margin)[:, None])
    if np.count_nonzero(best) == len(best) or model.gamma == 0:
        return best
    if model.gamma < 1:
        return _ties_under_discount(model, best, values, margin, meter)
    # Waiting for nothing ties with whatever one waits for, but waiting for ever earns 0.
    must_move = finite & (np.abs(values) > margin)
    if not (best & must_move[:, None] & (paid >= -margin[:, None])).any():
        return best
    if np.count_nonzero(must_move) <= DENSE:
        loops, _ = end_components(model, (best & must_move[:, None]).ravel(), meter)
        may_stop = np.append(~must_move, True)
        ending = heading_for(model, may_stop, best, loops.reshape(q.shape), meter)
        chain = within(chain_of(world, uniform_over(ending)), must_move.nonzero()[0])
        if solve_chain(counting_steps(chain), meter).min() > -LONG_EPISODE:
            return ending
    return _quickest(model, best, must_move, meter)


def row_max(table: Floats) -> Floats:
    """Several times quicker than `max(axis=1)` on rows this short."""
    return np.asarray(np.maximum.reduce(np.ascontiguousarray(table.T)))


def heading_for(
    model: Model, targets: Bools, tied: Bools, doubtful: Bools, meter: WorkMeter
) -> Bools:
    """The tied actions, less the doubtful ones that are not the straightest way to a target."""
    if not doubtful.any():
        return tied
    part = keeping(model, tied.ravel())
    predecessors = predecessors_of(part, meter)
    distance = distances(predecessors, targets, np.ones(len(part.reward), dtype=bool), meter)
    lost = distance == UNREACHED
    distance[lost] = distance.max() + 1
    gained = distance[predecessors.owner][owners(part.first)] - distance[part.next_state]
    nears, headway = np.zeros_like(tied), np.zeros(tied.shape)
    nears[tied], headway[tied] = by_pair(part, gained > 0) > 0, by_pair(part, gained.astype(float))
    straightest = nears & (headway >= row_max(np.where(nears, headway, -np.inf))[:, None] - 1e-9)
    return np.asarray(tied & (~doubtful | lost[:-1, None] | straightest))


def _ties_under_discount(
    model: Model, best: Bools, values: Floats, margin: Floats, meter: WorkMeter
) -> Bools:
    """Far from any prize, its discounted worth is lost in rounding, and dawdling seems as good."""
    paid = model.reward.reshape(best.shape)
    usual = np.median(row_max(paid))
    lead = (values * (1 - model.gamma) - usual) / 100
    faded = np.abs(lead) <= margin
    if not faded.any():
        return best
    doubtful = best & faded[:, None] & np.isclose(paid, usual, TIE, 0.0)
    heading = heading_for(model, np.append(lead > margin, False), doubtful, doubtful, meter)
    return np.asarray(heading | (best & ~doubtful))


def _quickest(model: Model, best: Bools, must_move: Bools, meter: WorkMeter) -> Bools:
    """The best actions that get away from the states that must move in the fewest steps."""
    candidates = best & must_move[:, None]
    pairs = bounds(candidates.sum(axis=1)[must_move])
    to_the_end = counting_steps(select(model, np.flatnonzero(candidates), pairs, places(must_move)))
    ordered, estimate, place = outward(to_the_end, meter)
    proper, slack = estimate.choice.copy(), 1e-3
    if not iterate(ordered, estimate, ConvergenceMonitor(slack, meter), meter):
        policy_iteration(ordered, estimate, proper, ConvergenceMonitor(slack, meter), meter)
    steps = np.where(best, 0.0, -np.inf)
    steps[candidates] = action_values(to_the_end, estimate.values[place[:-1]])
    return np.asarray(best & ~(steps < row_max(steps)[:, None] - 10 * slack))
