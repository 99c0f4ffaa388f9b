"""Mistakes that show only once the world is built."""

import numpy as np

from hatter_tui.levels.diagnostics import MAP, Report
from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.levels.reach import reachable
from hatter_tui.world import World


def check_level(level: Level, report: Report) -> None:
    if isinstance(level.layout, GridLayout):
        _check_goals(level.world, level.layout, report)
    if level.world.gamma == 1 and not report.found:
        _check_returns(level.world, report)
    report.stop_if_wrong()


def _check_goals(world: World, layout: GridLayout, report: Report) -> None:
    is_goal = np.array([tile.ends and not (tile.hazard or tile.wall) for tile in layout.tiles])
    missed = is_goal[layout.tile_at]
    if not missed.any():
        return
    endings = np.flatnonzero(world.next_state == world.end).astype(np.int32)
    origins = (np.searchsorted(world.first, endings, side="right") - 1) // world.width
    missed.flat[layout.landing[endings[reachable(world)[origins]]]] = False
    for row in np.flatnonzero(missed.any(axis=1)).tolist():
        column = int(missed[row].argmax())
        message = f"No start can reach the goal at r{row}c{column}. Open a way to it, or remove it."
        report.add(MAP, message, cell=(row, column))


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
