"""Searches of a model's transition graph: distances, strong components and end components.

scipy has the first two, but importing them takes longer than solving a small level.
"""

from typing import NamedTuple

import numpy as np

from hatter_tui.jit import Kernel
from hatter_tui.solvers.model import Model, by_pair, keeping, owners
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Bools, Ints

UNREACHED = -1


class Predecessors(NamedTuple):
    """The pairs that can lead to state `s`, the end included, are `pair[first[s]:first[s + 1]]`."""

    first: Ints
    pair: Ints
    owner: Ints  # by pair: its state


def predecessors_of(model: Model, meter: WorkMeter) -> Predecessors:
    first = np.zeros(model.n_states + 3, dtype=np.int32)
    pair = np.empty(model.n_outcomes, dtype=np.int32)
    meter.pick(_REVERSE, model.n_outcomes)(model.first, model.next_state, first, pair)
    return Predecessors(first, pair, owners(model.pairs))


def _reverse(outcomes: Ints, next_state: Ints, first: Ints, arriving: Ints) -> None:
    for k in range(len(next_state)):
        first[next_state[k] + 2] += 1
    for state in range(1, len(first)):
        first[state] += first[state - 1]
    for pair in range(len(outcomes) - 1):
        for k in range(outcomes[pair], outcomes[pair + 1]):
            slot = next_state[k] + 1
            arriving[first[slot]] = pair
            first[slot] += 1


def distances(predecessors: Predecessors, targets: Bools, allowed: Bools, meter: WorkMeter) -> Ints:
    """The fewest steps in which allowed pairs may reach a target. Both have a cell for the end."""
    needed = np.ones(len(targets), dtype=np.int32)
    return _spread(predecessors, targets, allowed.copy(), needed, meter)


def distances_from(model: Model, roots: Ints, meter: WorkMeter) -> Ints:
    """The fewest steps in which each state, and the end, may be reached."""
    states = np.arange(model.n_states + 1, dtype=np.int32)
    edges = np.append(model.first[model.pairs], model.first[-1])
    mirrored = Predecessors(edges, model.next_state, states)
    return distances(mirrored, np.isin(states, roots), states >= 0, meter)


def avoiding(predecessors: Predecessors, targets: Bools, allowed: Bools, meter: WorkMeter) -> Bools:
    """The allowed pairs after which one can be sure never to reach a target."""
    needed = np.bincount(predecessors.owner[allowed], minlength=len(targets)).astype(np.int32)
    left = allowed & ~targets[predecessors.owner]
    _spread(predecessors, targets, left, needed, meter)
    return np.asarray(left)


def _spread(
    predecessors: Predecessors, targets: Bools, left: Bools, needed: Ints, meter: WorkMeter
) -> Ints:
    distance = np.where(targets, np.int32(0), np.int32(UNREACHED))
    queue = np.empty(len(targets), dtype=np.int32)
    meter.pick(_SEARCH, len(predecessors.pair))(predecessors, left, needed, distance, queue)
    return distance


def _search(
    predecessors: Predecessors, left: Bools, needed: Ints, distance: Ints, queue: Ints
) -> None:
    """Breadth first and backwards. A state is reached once `needed` of its pairs are struck off."""
    head = tail = 0
    for state in range(len(distance)):
        if distance[state] == 0:
            queue[tail] = state
            tail += 1
    while head < tail:
        reached = queue[head]
        head += 1
        for k in range(predecessors.first[reached], predecessors.first[reached + 1]):
            pair = predecessors.pair[k]
            if left[pair]:
                left[pair] = False
                state = predecessors.owner[pair]
                needed[state] -= 1
                if needed[state] == 0 and distance[state] == UNREACHED:
                    distance[state] = distance[reached] + 1
                    queue[tail] = state
                    tail += 1


def components(model: Model, meter: WorkMeter, roots: Ints | None = None) -> Ints:
    """For each state that the roots reach, one state that stands for its strong component.

    The last cell is the end's, which is a component of its own.
    """
    n = model.n_states
    roots = np.arange(n, dtype=np.int32) if roots is None else roots
    label = np.full(n + 1, UNREACHED, dtype=np.int32)
    label[n] = n
    scratch = np.zeros((5, n), dtype=np.int32)
    edges = model.first[model.pairs]
    meter.pick(_TARJAN, model.n_outcomes + 4 * n)(edges, model.next_state, roots, label, scratch)
    return label


def _tarjan(edges: Ints, next_state: Ints, roots: Ints, label: Ints, scratch: Ints) -> None:
    entered, low, cursor = scratch[0], scratch[1], scratch[2]
    path, waiting = scratch[3], scratch[4]
    clock = n_waiting = 0
    for root in roots:
        path[0], depth = root, 0 if label[root] == UNREACHED else -1
        while depth >= 0:
            state = path[depth]
            if entered[state] == 0:
                clock += 1
                entered[state] = low[state] = clock
                cursor[state], waiting[n_waiting] = edges[state], state
                n_waiting += 1
            for k in range(cursor[state], edges[state + 1]):
                onward = next_state[k]
                if label[onward] == UNREACHED:
                    if entered[onward] == 0:
                        depth += 1
                        cursor[state], path[depth] = k, onward
                        break
                    low[state] = min(low[state], low[onward])
            else:
                depth -= 1
                if low[state] == entered[state]:
                    while label[state] == UNREACHED:
                        n_waiting -= 1
                        label[waiting[n_waiting]] = state


def end_components(model: Model, allowed: Bools, meter: WorkMeter) -> tuple[Bools, Ints]:
    """The allowed pairs that can be taken again and again for ever, and a label for each state.

    These are the maximal end components: states with one label can all reach each other for sure.
    """
    part, chosen = keeping(model, allowed), allowed.nonzero()[0]
    predecessors = predecessors_of(part, meter)
    source = predecessors.owner[owners(part.first)]
    moves = by_pair(part, part.next_state != source) > 0
    inside = moves
    while True:
        stuck = np.bincount(predecessors.owner[inside], minlength=model.n_states + 1) == 0
        inside = avoiding(predecessors, stuck, inside, meter)
        label = components(keeping(part, inside), meter)
        leaves = by_pair(part, label[part.next_state] != label[source]) > 0
        if not (inside & leaves).any():
            circles = np.zeros_like(allowed)
            circles[chosen[inside | ~moves]] = True
            return circles, label
        inside = inside & ~leaves


_REVERSE, _SEARCH, _TARJAN = Kernel(_reverse), Kernel(_search), Kernel(_tarjan)
