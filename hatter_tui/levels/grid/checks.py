"""Mistakes in a built grid, and warnings of what its author probably did not mean."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from hatter_tui.levels.format.diagnostics import Report, listed
from hatter_tui.levels.format.document import parse
from hatter_tui.levels.format.scanner import MAP
from hatter_tui.levels.grid.changes import every_way
from hatter_tui.levels.grid.layout import GridLayout, grid_of
from hatter_tui.levels.level import Level
from hatter_tui.levels.reach import reachable
from hatter_tui.world import World

if TYPE_CHECKING:
    from hatter_tui.solvers.exact import Solution

MOST_EXPLAINED = 20_000  # states: past them, the chance of the goal takes longer than solving
RARE = 0.01  # a chance of reaching the goal below which a level looks broken


def check_goals(level: Level, report: Report) -> None:
    world, layout = every_way(level.world), grid_of(level)
    missed = layout.where(lambda tile: tile.ends and not (tile.hazard or tile.wall))
    if not missed.any():
        return
    endings = np.flatnonzero(world.next_state == world.end).astype(np.int32)
    origins = (np.searchsorted(world.first, endings, side="right") - 1) // world.width
    missed[layout.landing[endings[reachable(world)[origins]]]] = False
    by_row = missed.reshape(layout.tile_at.shape)
    for row in np.flatnonzero(by_row.any(axis=1)).tolist():
        column = int(by_row[row].argmax())
        message = f"No start can reach the goal at r{row}c{column}. Open a way to it, or remove it."
        report.add(MAP, message, cell=(row, column))


def warn(level: Level, solution: "Solution | None", report: Report) -> None:
    layout = grid_of(level)
    _unreached_cells(every_way(level.world), layout, report)
    _check_outlook(level, layout, solution, report)
    if level.world.changes_at:
        _shut_for_good(level, report)
    if layout.gust and not any(layout.wind):
        message = "gust does nothing where there is no wind. Add wind, or remove gust."
        report.add(("grid", "gust"), message, warning=True)


def explain_best_policy(level: Level, solution: "Solution", report: Report) -> None:
    if level.world.n_states <= MOST_EXPLAINED:
        _check_outlook(level, grid_of(level), solution, report)


def _check_outlook(
    level: Level, layout: GridLayout, solution: "Solution | None", report: Report
) -> None:
    from hatter_tui.solvers.exact import solve

    if not level.world.can_end:
        _no_ending(level.world, layout, report)
        return
    solution, before = solution or solve(level.world), len(report.found)
    _jumping(level.world, layout, solution, report)
    if len(report.found) == before and level.world.n_states <= MOST_EXPLAINED:
        _goal_missed(level.world, layout, solution, report)


def _no_ending(world: World, layout: GridLayout, report: Report) -> None:
    """A step limit with something to earn, and no ending tile of its own, is meant to go on."""
    given = parse(report)
    own = given["grid"].get("tiles", {})
    unused = any(tile.ends and tile.symbol in own for tile in layout.tiles)
    if unused or "max_steps" not in given or world.reward.max() <= 0:
        message = (
            f"Nothing on this map ends an episode, so each is cut off after {world.max_steps:,} "
            "steps. Put a G where it should end (F is floor)."
        )
        report.add(MAP, message, warning=True)


def _can_win(world: World, layout: GridLayout) -> bool:
    wins = layout.where(lambda tile: tile.ends and not tile.hazard)[layout.landing]
    wins &= (world.next_state == world.end) & (world.probability > 0)
    return bool(reachable(world)[world.pair_of_outcome[wins] // world.width].any())


def _shut_for_good(level: Level, report: Report) -> None:
    """An earlier map may shut the goal off for a while, on purpose."""
    last = level.at(0, step := level.world.changes_at[-1])
    if level.world.can_end and not _can_win(last.world, grid_of(last)):
        message = f"From step {step:,} on, no start can reach a goal. Open a way in the last map."
        report.add(("grid", "changes"), message, warning=True)


def _goal_missed(world: World, layout: GridLayout, solution: "Solution", report: Report) -> None:
    from hatter_tui.solvers.evaluation import policy_value

    is_goal = layout.where(lambda tile: tile.ends and not tile.hazard)
    wins = is_goal[layout.landing] & (world.next_state == world.end)
    if not wins.any() or (world.changes_at and not _can_win(world, layout)):
        return
    chance, endless = policy_value(replace(world, reward=wins * 1.0, gamma=1.0), solution.policy)
    if chance >= RARE:
        return
    if endless:
        message = "The best plan stays away from the goal. Make the goal pay more, or raise gamma."
    else:
        odds = f"about 1 episode of {1 / chance:,.0f}" if chance > 1e-9 else "next to no episode"
        message = (
            f"Even the best plan reaches the goal in {odds}, and falls in the rest. "
            "Lower slip, or leave more room between the holes."
        )
    report.add(MAP, message, warning=True)


def _unreached_cells(world: World, layout: GridLayout, report: Report) -> None:
    reached = reachable(world)
    missed = np.zeros(layout.tile_at.size, dtype=bool)
    missed[layout.cell_of] = missed[list(layout.pickups)] = True
    missed[layout.cell_of[reached]] = False
    if missed.any():
        missed[layout.landing[np.repeat(reached, np.diff(world.first[:: world.width]))]] = False
    if count := int(missed.sum()):
        cells = [layout.spot_of_cell(cell) for cell in np.flatnonzero(missed)[:6]]
        names = listed(f"r{row}c{column}" for row, column in cells)
        more = f" and {count - len(cells):,} more" if count > len(cells) else ""
        what = f"the cell{'s' * (count > 1)} {names}{more}"
        message = f"No start can reach {what}. Open a way there, or fill in with #."
        report.add(MAP, message, cell=cells[0], warning=True)


def _jumping(world: World, layout: GridLayout, solution: "Solution", report: Report) -> None:
    """A hole is sought, not merely risked, where falling in is worth as much as playing on."""
    is_hole = layout.where(lambda tile: tile.hazard and tile.ends)
    if not is_hole.any():
        return
    fell = layout.is_fall(slice(None)) & (world.next_state == world.end)
    doomed = (world.expected(fell.astype(float)) > 1 - 1e-9).all(axis=1) & is_hole[layout.cell_of]
    falls = fell | np.append(doomed, False)[world.next_state]
    risk = world.expected(falls.astype(float))
    courted = np.where(solution.best, risk, np.inf).min(axis=1) > risk.min(axis=1) + 1e-9

    outcomes = np.flatnonzero(falls)
    state = world.pair_of_outcome[outcomes] // world.width
    after = np.append(solution.values, 0.0)[world.next_state[outcomes]]
    worth = world.reward[outcomes] + world.gamma * after
    taken = solution.best.ravel()[world.pair_of_outcome]
    sought = taken[outcomes] & courted[state] & (worth >= solution.values[state] - 1e-9)
    if sought.any() and (sought := sought & reachable(world, taken)[state]).any():
        row, column = layout.spot_of_cell(layout.landing[outcomes[sought][0]])
        report.add(
            MAP,
            f"The best plan is to jump into the hole at r{row}c{column}. "
            "Make the hole cost more, steps cost less, or the goal pay more.",
            cell=(row, column),
            warning=True,
        )
