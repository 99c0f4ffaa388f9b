"""A learner's memory: what a method keeps besides Q.

A memory is a NamedTuple of arrays, numbers and other memories. Its arrays are saved and rewound;
its numbers come from the settings, and a part called `scratch` holds nothing between steps.
It may have these methods:

- `is_valid(world)`: whether the indices in it are safe to give to compiled code, as after loading.
- `carry(old, matching)`: take over what still holds from the memory of a level since edited.
- `marks()`: a word for the pairs that the board should show, and those pairs.
- `futures(world, state)`: what a planner imagined in its last search, if that was from this state.
- `tables()`: its own estimates by name, each with a row for every state, for panels and reports.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.learners.learner import Mark
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.arrays import within
from hatter_tui.world.sampling import Dynamics

MOST_MARKS = 500


def arrays_in(memory: Any, prefix: str = "") -> Iterator[tuple[str, np.ndarray[Any, Any]]]:
    for name, part in zip(getattr(memory, "_fields", ()), memory, strict=True):
        if name == "scratch" or isinstance(part, Dynamics):
            continue
        if isinstance(part, np.ndarray):
            yield prefix + name, part
        elif isinstance(part, tuple):
            yield from arrays_in(part, f"{prefix}{name}.")


class Pairs(NamedTuple):
    """A list of (state, action) pairs that finds, adds and empties in constant time."""

    state: Ints
    action: Ints
    place: Ints  # by pair: where in the list it is, if it is
    size: Ints  # one number

    def is_valid(self, world: World) -> bool:
        return (
            within(self.state, len(self.place))
            and within(self.action, world.width)
            and within(self.place, len(self.state))
            and within(self.size, len(self.state) + 1)
        )

    def marked(self, strengths: Floats) -> list[Mark]:
        size = int(self.size[0])
        return [
            Mark(int(self.state[i]), int(self.action[i]), min(1.0, float(strengths[i])))
            for i in range(max(0, size - MOST_MARKS), size)
        ]


def new_pairs(states: int, width: int) -> Pairs:
    """With room for them all."""
    capacity = states * width
    return Pairs(
        np.zeros(capacity, np.uint32),
        np.zeros(capacity, np.uint8),
        np.zeros((states, width), np.uint32),
        np.zeros(1, np.int64),
    )


def find(pairs: Pairs, state: int, action: int) -> int:
    """The place of a pair in the list, or −1."""
    at = pairs.place[state, action]
    listed = at < pairs.size[0] and pairs.state[at] == state and pairs.action[at] == action
    return int(at) if listed else -1


def put(pairs: Pairs, at: int, state: int, action: int) -> None:
    pairs.state[at], pairs.action[at], pairs.place[state, action] = state, action, at


def add(pairs: Pairs, state: int, action: int) -> int:
    at: int = min(pairs.size[0], len(pairs.state) - 1)  # only a forged save can overfill it
    put(pairs, at, state, action)
    pairs.size[0] = at + 1
    return at
