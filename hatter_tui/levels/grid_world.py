"""The rules of a grid, applied to all its states at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatter_tui.levels.grid import GridPlan
from hatter_tui.levels.grid_names import GridNames
from hatter_tui.levels.level import MOVES, Event, GridLayout, Tile
from hatter_tui.levels.schema import ANY_START
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.build import check_size, default_max_steps
from hatter_tui.world.names import Repeated

_STEPS = list(MOVES.values())


class _Board:
    """A place is a cell with a bag, numbered `bag * cells + cell`. A kind is an index of a tile."""

    def __init__(self, plan: GridPlan) -> None:
        self.tiles = [*plan.tiles, Tile(".")]
        self.floor = len(plan.tiles)  # the kind that does nothing
        tile_at = plan.tile_at.ravel()
        self.cells = len(tile_at)
        self.shape = (1 << len(plan.pickups), *plan.tile_at.shape)
        bags = np.arange(self.shape[0])
        self.bit = np.zeros(self.cells, dtype=np.int32)
        self.bit[plan.pickups] = 1 << np.arange(len(plan.pickups))

        kind = np.tile(tile_at, (len(bags), 1))
        opens: dict[str | None, int] = {}
        for cell in plan.pickups:
            kind[bags & self.bit[cell] != 0, cell] = self.floor
            symbol = self.tiles[tile_at[cell]].symbol
            opens[symbol] = opens.get(symbol, 0) | int(self.bit[cell])
        keys = self.by_kind(lambda tile: opens.get(tile.needs, 0), np.int32)[kind]
        blocked = self.by_kind(lambda tile: tile.wall)[kind]
        blocked |= (keys != 0) & (keys & bags[:, None] == 0)

        self.starts = np.flatnonzero(self.by_kind(lambda tile: tile.start)[tile_at])
        self._find_targets(tile_at)
        passing = self.by_kind(lambda t: bool(t.ends or t.send_to or t.pickup) and not t.on_leave)
        standing = ~(blocked | passing[kind])
        standing[0, self.starts] = True
        standing[:, self.targets] = True  # being sent somewhere does not fire it

        self.kind, self.blocked = kind.ravel(), blocked.reshape(self.shape)
        self.places = np.flatnonzero(standing).astype(np.int32)
        self.state_at = np.full(kind.size, -1, dtype=np.int32)
        self.state_at[self.places] = np.arange(len(self.places), dtype=np.int32)
        self.bag_of, self.cell_of = np.divmod(self.places, self.cells)
        self.row_of, self.column_of = np.divmod(self.cell_of, self.shape[2])

    def by_kind(self, read: Callable[[Tile], Any], dtype: Any = bool) -> NDArray[Any]:
        return np.array([read(tile) for tile in self.tiles], dtype=dtype)

    def _find_targets(self, tile_at: Ints) -> None:
        """A kind sends to the `fan[kind]` cells of `targets` from `first_target[kind]` on."""
        counts = np.bincount(tile_at, minlength=self.floor)
        marks = {self.tiles[kind].send_to for kind in np.flatnonzero(counts)}
        marked = self.by_kind(lambda tile: tile.symbol in marks)[:-1]
        cells = np.flatnonzero(marked[tile_at])
        cells = cells[np.argsort(tile_at[cells], kind="stable")]
        firsts = np.cumsum(counts * marked) - counts * marked
        spans: dict[str | None, tuple[int, int]] = {
            self.tiles[kind].symbol: (firsts[kind], counts[kind]) for kind in np.flatnonzero(marked)
        }
        spans[ANY_START] = (len(cells), len(self.starts))
        self.targets = np.concatenate([cells, self.starts]) if ANY_START in marks else cells
        by_kind = self.by_kind(lambda tile: spans.get(tile.send_to, (0, 1)), np.int32)
        self.first_target, self.fan = by_kind.T


def grid_world(plan: GridPlan, gamma: float, max_steps: int | None) -> tuple[World, GridLayout]:
    board = _Board(plan)
    n_states = len(board.places)
    gusts = _branches(plan.gust if any(plan.wind) else 0.0)
    slips = _branches(plan.slip)
    # A push is a direction with a gust. A slot is an action with a slip and a gust.
    push_of_slot = np.array(
        [
            _veered(action, side) * len(gusts) + gust
            for action in range(plan.moves)
            for side in slips
            for gust in range(len(gusts))
        ]
    )
    on_leave = board.by_kind(lambda tile: tile.on_leave)
    leaving = on_leave[board.kind[board.places]]
    chance, case = _slot_chances(plan, slips, gusts), _case(plan, board, leaving)
    possible = chance > 0
    check_size(n_states, plan.moves, int(possible.sum(axis=1)[case].sum()))

    place, events = _pushes(plan, board, list(gusts))
    place[leaving], events[leaving] = board.places[leaving, None], 0
    kind = board.kind[place]
    if on_leave.any():
        kind[on_leave[kind] & ~leaving[:, None]] = board.floor

    copies: Ints | None = None  # how many outcomes each slot of each state has, unless all have one
    if board.fan.max() > 1 or not possible[case].all():
        total = sum(
            int(board.fan[kind[:, push]].sum(where=possible[case, slot], dtype=np.int64))
            for slot, push in enumerate(push_of_slot)
        )
        check_size(n_states, plan.moves, total)
        copies = board.fan[kind].take(push_of_slot, axis=1) * possible[case]

    def by_outcome(by_slot: NDArray[Any]) -> NDArray[Any]:
        return by_slot.ravel() if copies is None else np.repeat(by_slot, copies.ravel())

    def spread(by_push: NDArray[Any]) -> NDArray[Any]:
        return by_outcome(by_push.take(push_of_slot, axis=1))

    reward = spread(_rewards(plan, board, kind, events))
    events |= board.by_kind(_events_of, np.uint8)[kind]
    events = events.take(push_of_slot, axis=1)
    slipped = np.tile(np.repeat([side != 0 for side in slips], len(gusts)), plan.moves)
    events |= (slipped & ~leaving[:, None]) * np.uint8(Event.SLIPPED)
    events = by_outcome(events)
    cell = place % board.cells if plan.pickups.size else place
    if plan.pickups.size:
        place += board.by_kind(lambda tile: tile.pickup)[kind] * board.bit[cell] * board.cells
    ends = board.by_kind(lambda tile: tile.ends)[kind]
    next_state = spread(np.where(ends, np.int32(n_states), board.state_at[place]))
    probability, landing = by_outcome(chance[case]), spread(cell)

    slots = len(push_of_slot)
    first_of_slot = np.arange(0, n_states * slots + 1, dtype=np.int32)
    if copies is not None:
        np.cumsum(copies, out=first_of_slot[1:])
    sent = np.flatnonzero(events & np.uint8(Event.SENT)).astype(np.int32)
    slot = sent if copies is None else np.searchsorted(first_of_slot, sent, side="right") - 1
    origin = slot // slots, push_of_slot[slot % slots]
    target = board.targets[board.first_target[kind[origin]] + sent - first_of_slot[slot]]
    next_state[sent] = board.state_at[place[origin] - cell[origin] + target]
    probability[sent] /= board.fan[kind[origin]]

    layout = GridLayout(
        tiles=plan.tiles,
        tile_at=plan.tile_at,
        wind=plan.wind,
        slip=plan.slip,
        gust=plan.gust,
        step_reward=plan.step_reward,
        pickups=plan.pickups.tolist(),
        state_at=board.state_at.reshape(board.shape),
        cell_of=board.cell_of,
        bag_of=board.bag_of,
        landing=landing,
        events=events,
    )
    held = [board.bag_of >> bit & 1 for bit in range(len(plan.pickups))]
    world = World(
        n_actions=np.full(n_states, plan.moves, dtype=np.int32),
        first=first_of_slot[:: slots // plan.moves].copy(),
        probability=probability,
        next_state=next_state,
        reward=reward,
        spread=np.empty(0),
        starts=board.state_at[board.starts],
        start_probability=np.full(len(board.starts), 1 / len(board.starts)),
        gamma=gamma,
        max_steps=max_steps or default_max_steps(n_states),
        state_names=GridNames(layout),
        action_names=Repeated(tuple(MOVES)[: plan.moves], n_states),
        coordinates=np.stack([board.row_of, board.column_of, *held], axis=1, dtype=np.float64),
    )
    return world, layout


def _branches(chance: float) -> dict[int, float]:
    """Straight on (0) or to either side (±1), with the chance of each that can happen."""
    return {side: p for side, p in ((0, 1 - chance), (-1, chance / 2), (1, chance / 2)) if p > 0}


def _veered(action: int, side: int) -> int:
    rows, columns = _STEPS[action]
    return _STEPS.index((side * columns, -side * rows)) if side else action


def _case(plan: GridPlan, board: _Board, leaving: Bools) -> Ints:
    """For each state, its row of `_slot_chances`."""
    return np.where(leaving, 2, np.array(plan.wind, dtype=bool)[board.column_of])


def _slot_chances(plan: GridPlan, slips: dict[int, float], gusts: dict[int, float]) -> Floats:
    """The chance of each slot: in calm air, in the wind, and on a tile that fires on leaving."""
    slip, gust = np.array(list(slips.values())), np.array(list(gusts.values()))
    no_slip, no_gust = np.eye(len(slip))[0], np.eye(len(gust))[0]
    cases = [np.outer(slip, no_gust), np.outer(slip, gust), np.outer(no_slip, no_gust)]
    return np.tile(np.reshape(cases, (3, -1)), plan.moves)


def _pushes(plan: GridPlan, board: _Board, gusts: list[int]) -> tuple[Ints, NDArray[np.uint8]]:
    """For each state and push: the place where move and wind leave one, and what happened."""
    _, rows, columns = board.shape
    fenced = np.pad(board.blocked, ((0, 0), (1, 1), (1, 1)), constant_values=True)
    shape = (plan.moves, len(gusts), len(board.places))
    place, events = np.empty(shape, dtype=np.int32), np.empty(shape, dtype=np.uint8)
    if windy := any(plan.wind):
        wind = np.array(plan.wind, dtype=np.int32)[board.column_of]
        north, south = _clear_above(board.blocked), _clear_above(board.blocked[:, ::-1])[:, ::-1]
        north, south = north.ravel(), south.ravel()
    for direction, (down, right) in enumerate(_STEPS[: plan.moves]):
        ahead = fenced[:, 1 + down : 1 + down + rows, 1 + right : 1 + right + columns]
        bumped = ahead.ravel()[board.places]
        moved = np.where(bumped, board.places, board.places + (down * columns + right))
        place[direction], events[direction] = moved, bumped * np.uint8(Event.BUMPED)
        for index, gust in enumerate(gusts if windy else ()):
            blown = np.clip(wind + gust * np.sign(wind), -south[moved], north[moved])
            place[direction, index] -= blown * columns
            events[direction, index] |= (blown != 0) * np.uint8(Event.BLOWN)
    return place.reshape(-1, shape[2]).T.copy(), events.reshape(-1, shape[2]).T.copy()


def _clear_above(blocked: Bools) -> Ints:
    """How many cells one can be pushed north from each place."""
    row = np.arange(blocked.shape[1], dtype=np.int32)[:, None]
    last_block = np.maximum.accumulate(np.where(blocked, row, -1), axis=1)
    clear = np.zeros(blocked.shape, dtype=np.int32)
    clear[:, 1:] = (row - last_block)[:, :-1]
    return clear


def _rewards(plan: GridPlan, board: _Board, kind: Ints, events: NDArray[np.uint8]) -> Floats:
    usual = (plan.step_reward, plan.bump_reward)
    pays = board.by_kind(lambda tile: usual if tile.reward is None else (tile.reward,) * 2, float)
    return np.asarray(pays.ravel()[2 * kind + (events & np.uint8(Event.BUMPED) != 0)])


def _events_of(tile: Tile) -> int:
    return (
        Event.SENT * bool(tile.send_to) | Event.PICKED_UP * tile.pickup | Event.FELL * tile.hazard
    )
