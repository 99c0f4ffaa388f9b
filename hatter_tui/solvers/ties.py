"""Choosing the best actions, so that whichever of them one takes, one earns the values."""

import numpy as np

from hatter_tui.solvers.graph import UNREACHED, arrivals_of, circling, distances
from hatter_tui.solvers.model import Model, by_pair, keeping, owners
from hatter_tui.solvers.pace import Pace
from hatter_tui.world import Bools, Floats
from hatter_tui.world.policies import TIE


def best_of(model: Model, q: Floats, real: Bools, error: float, pace: Pace) -> Bools:
    """`model` is a whole world's, and `q` its table, which is right to within `error`."""
    ranked = np.where(np.isnan(q), -np.finfo(float).max, q)  # no limit still beats −inf
    values = row_max(ranked)
    finite = np.abs(values) < np.finfo(float).max
    paid = np.where(real, model.reward.reshape(q.shape), 0.0)
    margin = 2 * error + TIE * np.where(finite, np.abs(values), 0.0) + 1e-15 * np.abs(paid).max()
    best = real & (ranked >= (values - margin)[:, None])
    if np.count_nonzero(best) == len(best):
        return np.asarray(best)
    if model.gamma == 1:
        # Waiting for nothing ties with whatever one waits for, but waiting for ever earns 0.
        resting = finite & (np.abs(values) <= margin)
        may_circle = best & (finite & ~resting)[:, None]
        if not (may_circle & (paid >= -margin[:, None])).any():
            return np.asarray(best)
        doubtful = circling(model, may_circle.ravel(), pace)[0].reshape(q.shape)
        return heading_for(model, np.append(resting, True), best, doubtful, pace)
    # Far from any prize, its discounted worth is lost in rounding, and dawdling seems as good.
    usual = np.median(row_max(model.reward.reshape(q.shape)))
    lead = (values - usual / (1 - model.gamma)) * (1 - model.gamma) / 100
    doubtful = best & (np.abs(lead) <= margin)[:, None] & np.isclose(paid, usual, TIE, 0.0)
    if model.gamma == 0 or not doubtful.any():
        return np.asarray(best)
    heading = heading_for(model, np.append(lead > margin, False), doubtful, doubtful, pace)
    return np.asarray(heading | (best & ~doubtful))


def row_max(table: Floats) -> Floats:
    """Several times quicker than `max(axis=1)` on rows this short."""
    return np.asarray(np.maximum.reduce(np.ascontiguousarray(table.T)))


def heading_for(model: Model, targets: Bools, tied: Bools, doubtful: Bools, pace: Pace) -> Bools:
    """The tied actions, less the doubtful ones that are not the straightest way to a target."""
    if not doubtful.any():
        return tied
    part = keeping(model, tied.ravel())
    arrivals = arrivals_of(part, pace)
    distance = distances(arrivals, targets, np.ones(len(part.reward), dtype=bool), pace)
    lost = distance == UNREACHED
    distance[lost] = distance.max() + 1
    gained = distance[arrivals.owner][owners(part.first)] - distance[part.next_state]
    nears, headway = np.zeros_like(tied), np.zeros(tied.shape)
    nears[tied], headway[tied] = by_pair(part, gained > 0) > 0, by_pair(part, gained.astype(float))
    straightest = nears & (headway >= row_max(np.where(nears, headway, -np.inf))[:, None] - 1e-9)
    return np.asarray(tied & (~doubtful | lost[:-1, None] | straightest))
