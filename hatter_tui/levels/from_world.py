"""A level around a world that was not typed."""

from collections.abc import Sequence

import numpy as np

from hatter_tui.levels.checks import check_level
from hatter_tui.levels.diagnostics import Report
from hatter_tui.levels.level import Level, Room, RoomsLayout, Source
from hatter_tui.world import World
from hatter_tui.world.names import LazyNames


class _Rooms(LazyNames[Room]):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(len(names))
        self._names = names

    def _at(self, index: int) -> Room:
        return Room(self._names[index])

    def _find(self, name: object) -> int:
        if isinstance(name, Room) and not name.description and name.name in self._names:
            return self._names.index(name.name)
        return -1


def level_from_world(
    world: World, name: str = "world", description: str = "", source: Source | None = None
) -> Level:
    """Each state is a room. Without a `source` the level has no text, so no save can hold it."""
    source = source or Source("arrays", "", name)
    layout = RoomsLayout(_Rooms(world.state_names), np.zeros(len(world.reward), dtype=np.int32))
    level = Level(name, world, layout, source, description=description)
    check_level(level, Report(source, None))
    return level
