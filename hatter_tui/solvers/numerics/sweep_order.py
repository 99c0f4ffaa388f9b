"""Ordering states outward from the best ones, as Dijkstra's method does.

The same pass makes a first guess at the values, which is exact for shortest paths, and a first
policy. At γ = 1 that policy ends, since each state may step to one that came before it.
"""

from typing import NamedTuple

import numpy as np

from hatter_tui.jit import Kernel
from hatter_tui.solvers.backups import Estimate
from hatter_tui.solvers.model import Model, bounds, runs, select
from hatter_tui.solvers.numerics.graph import Predecessors, predecessors_of
from hatter_tui.solvers.numerics.heap import Heap, drop_top, empty_heap, push
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Ints

UNPLACED = -1


class Outward(NamedTuple):
    """A model with its states renumbered, so that a sweep reads memory straight on."""

    model: Model
    estimate: Estimate
    place: Ints  # by the old number of a state, the end included: the new one


def outward(model: Model, meter: WorkMeter) -> Outward:
    n = model.n_states
    guess = Estimate(np.zeros(n + 1), model.pairs[:-1].copy())
    predecessors, heap = predecessors_of(model, meter), empty_heap(model.n_outcomes + 1)
    if model.gamma < 1:
        # Until it hears of better, a state is worth one reward, and then the usual one for ever.
        lasting = model.reward.copy()
        lasting[predecessors.pair[predecessors.first[n] :]] = -np.inf
        reward = np.maximum.reduceat(lasting, guess.choice)
        usual = np.median(reward[reward > -np.inf]) if reward.max() > -np.inf else 0.0
        guess.values[:n] = reward + model.gamma * usual / (1 - model.gamma)
    else:
        guess.values[:n] = -np.inf
    waiting = np.argsort(-guess.values[:n], kind="stable").astype(np.int32)
    order, place = np.empty(n, dtype=np.int32), np.full(n + 1, UNPLACED, dtype=np.int32)
    place[n] = n
    meter.pick(_SETTLE, 4 * model.n_outcomes)(
        model, predecessors, guess, waiting, heap, order, place
    )

    begin = model.pairs[order]
    pairs = bounds(model.pairs[1:][order] - begin)
    estimate = Estimate(
        np.append(guess.values[order], 0.0), guess.choice[order] - begin + pairs[:-1]
    )
    return Outward(select(model, runs(begin, pairs), pairs, place), estimate, place)


def _settle(
    model: Model,
    predecessors: Predecessors,
    guess: Estimate,
    waiting: Ints,
    heap: Heap,
    order: Ints,
    place: Ints,
) -> None:
    values, gamma = guess.values, model.gamma
    settled, size, turn = len(waiting), 0, 0
    for number in range(len(waiting)):
        for arrival in range(predecessors.first[settled], predecessors.first[settled + 1]):
            pair = np.uint32(predecessors.pair[arrival])
            state = np.uint32(predecessors.owner[pair])
            if place[state] != UNPLACED:
                continue
            next_value = known = 0.0  # states not yet settled are taken to be as good as this one
            for k in range(np.uint32(model.first[pair]), np.uint32(model.first[pair + 1])):
                onward = np.uint32(model.next_state[k])
                if place[onward] != UNPLACED:
                    known += model.probability[k]
                    next_value += model.probability[k] * values[onward]
            q = (model.reward[pair] + gamma * next_value) / (1 - gamma + gamma * known)
            if q > values[state]:
                values[state], guess.choice[state] = q, pair
                size = push(heap, size, -q, int(state))
        while size > 0 and place[heap.items[0]] != UNPLACED:
            size = drop_top(heap, size)
        while place[waiting[turn]] != UNPLACED:
            turn += 1
        settled = waiting[turn]
        if size > 0 and values[heap.items[0]] >= values[settled]:
            settled = heap.items[0]
        place[settled], order[number] = number, settled


_SETTLE = Kernel(_settle)
