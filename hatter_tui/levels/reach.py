"""Which states an episode can come to."""

import numpy as np

from hatter_tui.world import Bools, World

_WORTH_SCIPY = 1_000_000  # outcomes. Below this, importing it takes longer than the search


def reachable(world: World, taken: Bools | None = None) -> Bools:
    """By any outcomes, or by the `taken` ones only."""
    heads = world.next_state if taken is None else np.where(taken, world.next_state, world.end)
    # The end leads to the starts, so one search from there covers them all.
    heads = np.concatenate([heads, world.starts], dtype=np.int32)
    first = np.append(world.first[:: world.width], np.int32(len(heads)))
    reached = np.zeros(world.n_states + 1, dtype=bool)
    if len(heads) > _WORTH_SCIPY:
        from scipy.sparse import csgraph, csr_array

        graph = csr_array((np.broadcast_to(1.0, len(heads)), heads, first), (len(reached),) * 2)
        reached[csgraph.breadth_first_order(graph, world.end, return_predecessors=False)] = True
        return reached[:-1]
    edges, bounds = heads.tolist(), first.tolist()
    queue, seen = [world.end], {world.end}
    for state in queue:
        for head in edges[bounds[state] : bounds[state + 1]]:
            if head not in seen:
                seen.add(head)
                queue.append(head)
    reached[queue] = True
    return reached[:-1]
