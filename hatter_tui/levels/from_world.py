"""Makes a level of a world that was built from arrays, not read from a file."""

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.levels.chart.layout import by_coordinates
from hatter_tui.levels.checks import check_level
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.level import Level
from hatter_tui.levels.rooms.layout import MOST_IN_A_GRAPH, RoomsLayout
from hatter_tui.levels.rooms.schema import LOOKS
from hatter_tui.world import World

SMALL = 8  # states, up to which any graph can be read


def level_from_world(
    world: World,
    name: str = "world",
    description: str = "",
    source: Source | None = None,
    *,
    look: str | None = None,
) -> Level:
    """`look` is casino, graph, table or chart. By default it is the one that suits the world."""
    source = source or Source("arrays", "", name)
    level = Level(name, world, _layout(world, look), source, description=description)
    check_level(level, Report(source, None))
    return level


def _layout(world: World, look: str | None) -> Layout:
    if look not in (None, "chart", *LOOKS):
        raise HatterError(f'look must be {", ".join(LOOKS)} or chart, not "{look}".')
    placed = not np.array_equal(world.coordinates[:, 0], np.arange(world.n_states))
    wanted = look == "chart" or (not look and placed and world.n_states > SMALL)
    if wanted and (chart := by_coordinates(world)):
        return chart
    if look == "chart":
        raise HatterError(
            "A chart needs coordinates: one or two whole numbers, different for each state."
        )
    return RoomsLayout(world, drawn_as=look or ("graph" if _is_readable(world) else "table"))


def _is_readable(world: World) -> bool:
    """As a graph: it is small, or it is a chain."""
    if not SMALL < world.n_states <= MOST_IN_A_GRAPH:
        return world.n_states <= SMALL
    apart = np.abs(world.next_state - world.pair_of_outcome // world.width)
    return bool(((apart <= 1) | (world.next_state == world.end)).all())
