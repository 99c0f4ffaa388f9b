"""The values of a chain that surely ends, by removing its states one at a time.

This is the method of Grassmann, Taksar and Heyman. It never subtracts one probability from
another, so it keeps its digits when an episode lasts 10^100 steps, where LU keeps none.
"""

from typing import NamedTuple

import numpy as np

from hatter_tui.jit import Kernel
from hatter_tui.solvers.model import Model
from hatter_tui.solvers.numerics.heap import Heap, drop_top, empty_heap, push
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Floats, Ints

LEAST = 5e-324


class Jumps(NamedTuple):
    """For each state, the later state (or the end) that play first comes to, and what it earns."""

    first: Ints
    state: Ints
    probability: Floats
    earned: Floats


def eliminate(chain: Model, meter: WorkMeter) -> Floats:
    """States are removed in the order of their numbers, which decides how long it takes."""
    n = chain.n_states
    jumps = Jumps(np.zeros(n + 1, np.int64), np.empty(0, np.uint32), np.empty(0), np.zeros(n + 1))
    row, later, heap = np.zeros(n + 1), np.empty(n + 1, np.uint32), empty_heap(n + 1)
    done = 0
    while done < n:
        used = int(jumps.first[done])
        if used + n >= len(jumps.state):
            room = 2 * (used + n)
            grown = jumps._replace(state=np.empty(room, np.uint32), probability=np.empty(room))
            grown.state[:used] = jumps.state[:used]
            grown.probability[:used] = jumps.probability[:used]
            jumps = grown
        work = meter.slice_for(_REMOVE)
        done = meter.pick(_REMOVE, work)(chain, jumps, done, work, row, later, heap)
    return jumps.earned[:n]


def _remove(
    chain: Model, jumps: Jumps, state: int, work: int, row: Floats, later: Ints, heap: Heap
) -> int:
    """Go on from `state` until the work or the room is used up. Returns the next state."""
    n = len(chain.reward)
    while state < n and work > 0 and jumps.first[state] + n < len(jumps.state):
        earned, size, n_later = chain.reward[state], 0, 1
        later[0], row[n] = n, max(1 - chain.gamma, LEAST)
        for k in range(chain.first[state], chain.first[state + 1]):
            onward = chain.next_state[k]
            if row[onward] == 0:
                size, n_later = _note_successor(onward, state, row, heap, size, later, n_later)
            row[onward] += chain.gamma * chain.probability[k]
        while size > 0:
            earlier = heap.items[0]
            size = drop_top(heap, size)
            chance, row[earlier] = row[earlier], 0.0
            earned += chance * jumps.earned[earlier]
            begin, end = jumps.first[earlier], jumps.first[earlier + 1]
            for k in range(np.uint64(begin), np.uint64(end)):
                to = jumps.state[k]
                if row[to] == 0:
                    size, n_later = _note_successor(to, state, row, heap, size, later, n_later)
                row[to] += chance * jumps.probability[k]
            work -= int(end - begin)
        _store(jumps, state, earned, row, later, n_later)
        state += 1
        work -= 10
    for back in range(n - 1 if state == n else -1, -1, -1):
        for k in range(jumps.first[back], jumps.first[back + 1]):
            jumps.earned[back] += jumps.probability[k] * jumps.earned[jumps.state[k]]
    return state


def _note_successor(
    to: int, state: int, row: Floats, heap: Heap, size: int, later: Ints, n_later: int
) -> tuple[int, int]:
    row[to] = LEAST  # marks it as met, even if its chance is too small for a float
    if to < state:
        size = push(heap, size, float(to), to)
    elif to > state:
        later[n_later] = to
        n_later += 1
    return size, n_later


def _store(jumps: Jumps, state: int, earned: float, row: Floats, later: Ints, count: int) -> None:
    leaving, used = 0.0, int(jumps.first[state])
    for k in range(count):
        leaving += row[later[k]]
    for k in range(count):
        chance, row[later[k]] = row[later[k]] / leaving, 0.0
        if chance > 1e-300:
            jumps.state[used], jumps.probability[used] = later[k], chance
            used += 1
    row[state] = 0.0
    jumps.first[state + 1], jumps.earned[state] = used, earned / leaving


_REMOVE = Kernel(_remove)
