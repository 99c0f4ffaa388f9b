"""Mistakes that show only once the world is built."""

from collections.abc import Callable
from functools import cache

import numpy as np

from hatter_tui.levels.diagnostics import MAP, Report
from hatter_tui.levels.level import Event, GridLayout, Level
from hatter_tui.levels.reach import can_end, reachable
from hatter_tui.world import Bools, World


def check_level(level: Level, report: Report) -> None:
    world, before = level.world, len(report.found)
    reached = cache(lambda: reachable(world))
    if isinstance(level.layout, GridLayout):
        _check_goals(world, level.layout, reached, report)
    if world.gamma == 1 and len(report.found) == before and not _plainly_finite(level, reached()):
        _check_returns(world, report)
    report.stop_if_wrong()


def _check_goals(
    world: World, layout: GridLayout, reached: Callable[[], Bools], report: Report
) -> None:
    is_goal = np.array([tile.ends and not (tile.hazard or tile.wall) for tile in layout.tiles])
    missed = is_goal[layout.tile_at]
    if not missed.any():
        return
    endings = np.flatnonzero(world.next_state == world.end).astype(np.int32)
    origins = (np.searchsorted(world.first, endings, side="right") - 1) // world.width
    missed.flat[layout.landing[endings[reached()[origins]]]] = False
    for row in np.flatnonzero(missed.any(axis=1)).tolist():
        column = int(missed[row].argmax())
        message = f"No start can reach the goal at r{row}c{column}. Open a way to it, or remove it."
        report.add(MAP, message, cell=(row, column))


def _plainly_finite(level: Level, reached: Bools) -> bool:
    """The usual case, far quicker to see: nothing pays twice, and there is always a way out."""
    world = level.world
    paying = np.flatnonzero(world.reward > 0)
    once = world.next_state[paying] == world.end
    if isinstance(level.layout, GridLayout):
        once |= level.layout.events[paying] & np.uint8(Event.PICKED_UP) != 0
    return bool(once.all() and can_end(world)[reached].all())


def _check_returns(world: World, report: Report) -> None:
    from hatter_tui.solvers.undiscounted import unbounded_states

    unbounded = world.starts[unbounded_states(world)[world.starts]]
    if len(unbounded):
        gamma = "gamma = 1" if report.source.gamma is None else "--gamma 1"
        report.add(
            ("gamma",),
            f'With {gamma} the best return from "{world.state_names[unbounded[0]]}" is not finite '
            "or has no limit, since rewards or costs go on for ever. Use a gamma below 1, or let "
            "every episode end and no loop pay.",
        )
