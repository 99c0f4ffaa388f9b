"""The inner loops of dynamic programming. Values have one more cell, for the end, which is 0."""

import math
from typing import NamedTuple

import numpy as np

from hatter_tui.jit import Kernel
from hatter_tui.solvers.graph import Arrivals, arrivals_of
from hatter_tui.solvers.heap import Heap, drop_top, empty_heap, push
from hatter_tui.solvers.model import Model
from hatter_tui.solvers.pace import Pace
from hatter_tui.world import Floats, Ints

ROUNDING = 2e-15  # values this close, relative to their size, cannot be told apart
UNRANKED = 2**31 - 1


class Plan(NamedTuple):
    """A solution in the making."""

    values: Floats
    choice: Ints  # by state: the pair that it takes
    order: Ints  # the states, as they are swept
    rank: Ints  # by state: its place in the order. The end's is −1


class Rows(NamedTuple):
    """A policy's equations, packed in the order of the sweep so that memory is read straight on."""

    first: Ints
    state: Ints
    weight: Floats
    constant: Floats


def empty_rows(model: Model) -> Rows:
    n, room = model.n_states, model.n_outcomes + model.n_states
    return Rows(np.zeros(n + 1, np.uint32), np.empty(room, np.uint32), np.empty(room), np.empty(n))


def outward_plan(model: Model, pace: Pace) -> Plan:
    """A first guess, made outward from the best states as in Dijkstra's method.

    It is exact for shortest paths. At γ = 1 its policy ends, since each state may step to one
    that came before it.
    """
    n = model.n_states
    rank = np.full(n + 1, UNRANKED, dtype=np.int32)
    rank[n] = -1
    plan = Plan(np.zeros(n + 1), model.pairs[:-1].copy(), np.empty(n, dtype=np.int32), rank)
    arrivals = arrivals_of(model, pace)
    # Until a state hears of something better, it is worth its best reward for ever.
    if model.gamma < 1:
        plan.values[:n] = np.maximum.reduceat(model.reward, model.pairs[:-1]) / (1 - model.gamma)
    else:
        plan.values[:n] = -np.inf
    waiting = np.argsort(-plan.values[:n], kind="stable").astype(np.int32)
    heap = empty_heap(model.n_outcomes + 1)
    pace.pick(_OUTWARD, 4 * model.n_outcomes)(model, arrivals, plan, waiting, heap)
    return plan


def _outward(model: Model, arrivals: Arrivals, plan: Plan, waiting: Ints, heap: Heap) -> None:
    values, rank, gamma = plan.values, plan.rank, model.gamma
    settled, size, turn = len(waiting), 0, 0
    for place in range(len(waiting)):
        for arrival in range(arrivals.first[settled], arrivals.first[settled + 1]):
            pair = arrivals.pair[arrival]
            state = arrivals.owner[pair]
            if rank[state] != UNRANKED:
                continue
            ahead = known = 0.0  # states not yet settled are taken to be as good as this one
            for k in range(model.first[pair], model.first[pair + 1]):
                if rank[model.next_state[k]] != UNRANKED:
                    known += model.probability[k]
                    ahead += model.probability[k] * values[model.next_state[k]]
            q = (model.reward[pair] + gamma * ahead) / (1 - gamma + gamma * known)
            if q > values[state]:
                values[state], plan.choice[state] = q, pair
                size = push(heap, size, -q, state)
        while size > 0 and rank[heap.items[0]] != UNRANKED:
            size = drop_top(heap, size)
        while rank[waiting[turn]] != UNRANKED:
            turn += 1
        settled = waiting[turn]
        if size > 0 and values[heap.items[0]] >= values[settled]:
            settled = heap.items[0]
        rank[settled], plan.order[place] = place, settled


def _sweep(model: Model, plan: Plan, source: Floats, margin: float) -> float:
    """Back up each state from `source`, which may be the plan's own values. Returns the top change.

    A state keeps its choice unless another beats it by more than rounding and the margin.
    """
    gamma, largest = model.gamma, 0.0
    for state in plan.order:
        best, held, best_pair = -math.inf, -math.inf, plan.choice[state]
        for pair in range(model.pairs[state], model.pairs[state + 1]):
            ahead = moving = 0.0  # staying put is solved for, not iterated
            for k in range(np.uint32(model.first[pair]), np.uint32(model.first[pair + 1])):
                if model.next_state[k] != state:
                    moving += model.probability[k]
                    ahead += model.probability[k] * source[np.uint32(model.next_state[k])]
            if moving > 0 or gamma < 1 or model.reward[pair] > 0:
                q = (model.reward[pair] + gamma * ahead) / (1 - gamma + gamma * moving)
                if pair == plan.choice[state]:
                    held = q
                if q > best:
                    best, best_pair = q, pair
        if best - held > margin + ROUNDING * abs(source[state]):
            plan.choice[state] = best_pair
        largest = max(largest, abs(best - source[state]))
        plan.values[state] = best
    return largest


def _follow(model: Model, plan: Plan, rows: Rows, sweeps: int, repack: bool, lean: float) -> None:
    """Evaluation sweeps of the plan's policy.

    A state that moves to later ones with a chance of at most `lean` expects them to change as it
    does. That carries news down a long slippery path in a few sweeps instead of hundreds.
    """
    values, gamma = plan.values, model.gamma
    used = 0
    for place in range(len(plan.order) if repack else 0):
        state = plan.order[place]
        pair = plan.choice[state]
        earlier = later = 0.0
        for k in range(model.first[pair], model.first[pair + 1]):
            onward = model.next_state[k]
            if onward != state:
                rows.state[used], rows.weight[used] = onward, gamma * model.probability[k]
                if plan.rank[onward] < place:
                    earlier += rows.weight[used]
                else:
                    later += rows.weight[used]
                used += 1
        share = 1 - gamma + earlier + later
        if 0 < later <= lean * share:
            rows.state[used], rows.weight[used] = state, -later
            share -= later
            used += 1
        for k in range(rows.first[place], used):
            rows.weight[k] /= share
        rows.first[place + 1], rows.constant[place] = used, model.reward[pair] / share
    for _ in range(sweeps):
        for place in range(len(plan.order)):
            value = rows.constant[place]
            for k in range(rows.first[place], rows.first[place + 1]):
                value += rows.weight[k] * values[rows.state[k]]
            values[np.uint32(plan.order[place])] = value


_OUTWARD, SWEEP, FOLLOW = Kernel(_outward), Kernel(_sweep), Kernel(_follow)
