"""Worlds that are not always the same: some change at given steps, and some differ by seed."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakValueDictionary

from hatter_tui.world.arrays import Floats
from hatter_tui.world.world import Variants, World

MOST_KEPT = 4096


class Stages(Variants):
    """The first world holds from the beginning, and each other once so many steps are taken."""

    def __init__(self, worlds: Sequence[World], steps: Sequence[int]) -> None:
        self.worlds, self.steps = [replace(each, variants=self) for each in worlds], steps

    def at(self, seed: int, step: int) -> World:
        return self.worlds[bisect_right(self.steps, step)]


class Redrawn(Variants):
    """Each seed has mean rewards of its own."""

    def __init__(self, world: World, rewards: Callable[[int], Floats]) -> None:
        self._world, self._rewards = world, rewards
        self._drawn = WeakValueDictionary[int, World]()
        self._kept = deque[World](maxlen=MOST_KEPT)  # for the next learner, with their solutions

    def at(self, seed: int, step: int) -> World:
        if (world := self._drawn.get(seed)) is None:
            world = replace(self._world, reward=self._rewards(seed), variants=self)
            self._kept.append(world := self._drawn.setdefault(seed, world))
        return world

    def __reduce__(self) -> tuple[object, ...]:
        return Redrawn, (self._world, self._rewards)
