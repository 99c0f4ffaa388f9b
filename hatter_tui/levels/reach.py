"""Which states an episode can come to, and from which it can end.

The solvers' search is not used here, so that loading a level never waits for the compiler.
"""

import numpy as np

from hatter_tui.world import Bools, Ints, World

_WORTH_SCIPY = 2_000_000  # outcomes. Below this, importing it takes longer than the search


def reachable(world: World, taken: Bools | None = None) -> Bools:
    """By any outcomes, or by the `taken` ones only."""
    taken = _possible(world, taken)
    heads = world.next_state if taken is None else np.where(taken, world.next_state, world.end)
    return _search(*_graph(world, heads))


def can_end(world: World, taken: Bools | None = None) -> Bools:
    """By any outcomes, or by the `taken` ones only."""
    heads, taken = world.next_state, _possible(world, taken)
    if taken is not None:  # the others lead nowhere new
        heads = np.where(taken, heads, world.pair_of_outcome // world.width)
    heads, first = _graph(world, heads)
    if len(heads) > _WORTH_SCIPY:
        from scipy.sparse import csr_array

        turned = csr_array((np.ones(len(heads), bool), heads, first), (len(first) - 1,) * 2).tocsc()
        return _search(turned.indices, turned.indptr)
    tails = np.repeat(np.arange(len(first) - 1), np.diff(first))
    arriving = np.bincount(heads, minlength=len(first) - 1)
    return _search(tails[np.argsort(heads, kind="stable")], np.append(0, arriving.cumsum()))


def _possible(world: World, taken: Bools | None) -> Bools | None:
    return (
        (world.probability > 0) & (True if taken is None else taken) if world.changes_at else taken
    )


def _graph(world: World, heads: Ints) -> tuple[Ints, Ints]:
    """The end leads to the starts, so one search from there covers them all."""
    heads = np.concatenate([heads, world.starts], dtype=np.int32)
    return heads, np.append(world.first[:: world.width], np.int32(len(heads)))


def _search(heads: Ints, first: Ints) -> Bools:
    """From the end, which is the last node. Node `n` leads to `heads[first[n]:first[n + 1]]`."""
    end = len(first) - 2
    reached = np.zeros(end + 1, dtype=bool)
    if len(heads) > _WORTH_SCIPY:
        from scipy.sparse import csgraph, csr_array

        graph = csr_array((np.broadcast_to(1.0, len(heads)), heads, first), (end + 1, end + 1))
        reached[csgraph.breadth_first_order(graph, end, return_predecessors=False)] = True
        return reached[:-1]
    edges, bounds = heads.data, first.tolist()
    queue, unseen = [end], [True] * end + [False]
    for state in queue:
        for head in edges[bounds[state] : bounds[state + 1]]:
            if unseen[head]:
                unseen[head] = False
                queue.append(head)
    reached[queue] = True
    return reached[:-1]
