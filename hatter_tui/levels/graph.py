"""A small world as a graph: its states in a row, an ending on either side, and arrows between."""

from typing import NamedTuple

from hatter_tui.world import World

MOST_OUTCOMES = 64  # of one action that are looked at


class Edge(NamedTuple):
    """From a state to a place in the row, which is −1 or `n_states` for an ending."""

    state: int
    to: int
    outcomes: tuple[int, ...]


def edges_from(world: World, state: int) -> list[Edge]:
    found: dict[int, list[int]] = {}
    for action, name in enumerate(world.action_names[state]):
        nearer_left = 2 * state < world.n_states - 1
        left = name in ("left", "west") or (nearer_left and name not in ("right", "east"))
        for outcome in world.outcome_range(state, action)[:MOST_OUTCOMES]:
            to = int(world.next_state[outcome])
            found.setdefault(-1 if to == world.end and left else to, []).append(outcome)
    return [Edge(state, to, tuple(outcomes)) for to, outcomes in found.items()]
