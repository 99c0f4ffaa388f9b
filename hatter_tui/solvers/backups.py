"""The inner loops of dynamic programming.

Both add up differences between values, not values, so that large ones lose no digits and the two
loops come to rest at the same point. Staying put is solved for instead of iterated.
"""

import math
from typing import NamedTuple

import numpy as np

from hatter_tui.jit import Kernel
from hatter_tui.solvers.model import Model
from hatter_tui.world import Floats, Ints

SELDOM = 0.35
ROUNDING = 2e-15  # values this close, relative to their size, cannot be told apart


class Estimate(NamedTuple):
    """A solution in the making."""

    values: Floats  # by state, and a 0 for the end
    choice: Ints  # by state: the pair that it takes


class PackedChain(NamedTuple):
    """A policy's updates, packed: V += constant − leak × V + Σ weight × (V[state] − V)."""

    first: Ints
    state: Ints
    weight: Floats
    constant: Floats
    leak: Floats


def empty_rows(model: Model) -> PackedChain:
    n, room = model.n_states, model.n_outcomes
    first, state = np.zeros(n + 1, np.uint32), np.empty(room, np.uint32)
    return PackedChain(first, state, np.empty(room), np.empty(n), np.empty(n))


def _sweep(model: Model, estimate: Estimate, source: Floats, margin: float) -> float:
    """Back up each state from `source`, which may be the estimate's own. Gives the largest change.

    A state keeps its choice unless another beats it by more than the margin.
    """
    gamma, largest = model.gamma, 0.0
    for state in range(len(estimate.choice)):
        own, chosen = source[state], np.uint32(estimate.choice[state])
        best, held, best_pair = -math.inf, -math.inf, chosen
        for pair in range(np.uint32(model.pairs[state]), np.uint32(model.pairs[state + 1])):
            rise = moving = 0.0
            for k in range(np.uint32(model.first[pair]), np.uint32(model.first[pair + 1])):
                onward = np.uint32(model.next_state[k])
                moving += model.probability[k] * (onward != state)
                rise += model.probability[k] * (source[onward] - own)
            gain = model.reward[pair] + gamma * rise - (1 - gamma) * own
            gain /= 1 - gamma + gamma * moving
            if pair == chosen:
                held = gain
            if gain > best:
                best, best_pair = gain, np.uint32(pair)
        if best - held > margin:
            estimate.choice[state] = best_pair
        largest = max(largest, abs(best))
        estimate.values[state] = own + best
    return largest


def _follow(
    model: Model, estimate: Estimate, rows: PackedChain, sweeps: int, repack: bool, lean: float
) -> None:
    """Evaluation sweeps of the estimate's policy.

    A state that seldom moves to later ones expects them to change `lean` times as much as it does.
    That carries news down a long slippery path in a few sweeps, but near 1 it can overshoot.
    """
    values, gamma, n = estimate.values, np.float64(model.gamma), len(estimate.choice)
    used = 0
    for state in range(n if repack else 0):
        pair = estimate.choice[state]
        begin, moving, later = used, 0.0, 0.0
        for k in range(np.uint32(model.first[pair]), np.uint32(model.first[pair + 1])):
            onward, weight = model.next_state[k], gamma * model.probability[k]
            if onward != state:
                rows.state[used], rows.weight[used] = onward, weight
                used += 1
                moving += weight
                later += weight if state < onward < n else 0.0
        share = 1 - gamma + moving
        share -= lean * later if later <= SELDOM * share else 0.0
        for k in range(begin, used):
            rows.weight[k] /= share
        rows.first[state + 1] = used
        rows.constant[state], rows.leak[state] = model.reward[pair] / share, (1 - gamma) / share
    for _ in range(sweeps):
        for state in range(n):
            own = values[state]
            change = rows.constant[state] - rows.leak[state] * own
            for k in range(rows.first[state], rows.first[state + 1]):
                change += rows.weight[k] * (values[rows.state[k]] - own)
            values[state] = own + change


SWEEP, FOLLOW = Kernel(_sweep), Kernel(_follow)
