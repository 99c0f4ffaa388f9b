"""Makes a level of a world that was built from arrays, not read from a file."""

from hatter_tui.levels.checks import check_level
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.level import Level
from hatter_tui.levels.rooms.layout import RoomsLayout
from hatter_tui.world import World


def level_from_world(
    world: World, name: str = "world", description: str = "", source: Source | None = None
) -> Level:
    """Each state is a room. Without a `source` the level has no text, so no save can hold it."""
    source = source or Source("arrays", "", name)
    level = Level(name, world, RoomsLayout(world), source, description=description)
    check_level(level, Report(source, None))
    return level
