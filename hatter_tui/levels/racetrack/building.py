"""Builds the world of a track. Its states are the cells and velocities that a car can come to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hatter_tui.levels.grid.layout import Event
from hatter_tui.levels.grid.tiles import Tile
from hatter_tui.levels.racetrack.layout import PUSH_NAMES, PUSH_SIGNS, PUSHES, TrackLayout
from hatter_tui.world import Ints, World
from hatter_tui.world.build import check_size, world_from_arrays

TRACK, OFF, START, FINISH = range(4)
FINISHED, CRASHED = -1, -2  # in place of a place


def _moves(tile_at: Ints, top: int) -> tuple[Ints, Ints]:
    """By place, which is `velocity * cells + cell`: the place that it leads to, and the cell.

    The car passes each cell nearest to a straight line, and stops at one off the track or a finish.
    """
    (rows, columns), speeds = tile_at.shape, top + 1
    up, right, row, column = np.indices((speeds, speeds, rows, columns)).reshape(4, -1)
    fenced, length = np.pad(tile_at, top, constant_values=OFF), np.maximum(np.maximum(up, right), 1)
    y, x, met = row, column, np.full(len(row), TRACK)
    for part in range(1, speeds):
        moving = (part <= length) & (met != OFF) & (met != FINISH)
        y = np.where(moving, row - (2 * part * up + length) // (2 * length), y)
        x = np.where(moving, column + (2 * part * right + length) // (2 * length), x)
        met = fenced[y + top, x + top]
    cell = y.clip(0, rows - 1) * columns + x.clip(0, columns - 1)
    place = (up * speeds + right) * tile_at.size + cell
    return np.select([met == FINISH, met == OFF], [FINISHED, CRASHED], place), cell


def _pushed(top: int) -> Ints:
    """By velocity and action, the new velocity. A car that is moving cannot be stopped."""
    speeds = np.indices((top + 1, top + 1)).reshape(2, -1, 1)
    up, right = (speeds + np.array(PUSHES).T[:, None]).clip(0, top)
    new = up * (top + 1) + right
    return np.where(new, new, np.arange(len(new))[:, None])


def track_world(
    tiles: Sequence[Tile], tile_at: Ints, top: int, noise: float, gamma: float, max_steps: int
) -> tuple[World, TrackLayout]:
    cells, (leads_to, landing), pushed = tile_at.size, _moves(tile_at, top), _pushed(top)
    starts = np.flatnonzero(tile_at == START)
    reached, new = np.zeros(len(leads_to), np.bool_), starts
    while len(new):
        reached[new] = True
        new = np.unique(leads_to[pushed[new // cells] * cells + new[:, None] % cells])
        new = new[(new >= 0) & ~reached[new]]
    places, state_at = np.flatnonzero(reached), np.where(reached, reached.cumsum() - 1, -1)
    # By state and action, the move as steered, and the move if the change of speed fails.
    steered = pushed[places // cells] * cells + places[:, None] % cells
    same = steered == places[:, None]
    move = np.stack([steered, np.broadcast_to(places[:, None], same.shape)], axis=-1)
    chance = np.where(same[..., None], [1.0, 0.0], [1 - noise, noise])
    fan = np.where(leads_to[move] == CRASHED, len(starts), 1) * (chance > 0)
    check_size(len(places), len(PUSHES), int(fan.sum()))
    slot = np.arange(fan.size).repeat(fan.ravel())
    (state, action, failed), after = np.unravel_index(slot, fan.shape), leads_to[move.take(slot)]
    crashed, ended = after == CRASHED, after == FINISHED
    after[crashed] = np.resize(starts, np.count_nonzero(crashed))
    velocity, cell_of = np.divmod(places, cells)
    where = np.stack([*np.divmod(cell_of, tile_at.shape[1]), *np.divmod(velocity, top + 1)], axis=1)
    world = world_from_arrays(
        *(state, action, state_at[after], -1.0, chance.take(slot) / fan.take(slot), ended),
        start=velocity == 0,
        gamma=gamma,
        max_steps=max_steps,
        state_names=["r{}c{}^{}>{}".format(*each) for each in where.tolist()],
        action_names=[PUSH_NAMES] * len(places),
        coordinates=where,
    )
    events = crashed * (Event.FELL | Event.SENT).value + failed * Event.SLIPPED.value
    layout = TrackLayout(
        *(tiles, tile_at, (), 0.0, 0.0, -1.0, (), state_at.reshape(-1, *tile_at.shape)),
        *(cell_of, velocity, landing[move.take(slot)], events.astype(np.uint8), PUSH_SIGNS),
        top_speed=top,
    )
    return replace(world, setback=crashed), layout
