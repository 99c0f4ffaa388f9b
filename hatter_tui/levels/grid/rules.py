"""One step on a grid, worked out for many states at once.

A push is a direction with a gust. A slot is an action with a slip and a gust: it makes one push.
A slot has one outcome, or one for each cell that it may send the player to.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hatter_tui.levels.grid.layout import MOVES, Event
from hatter_tui.levels.grid.reading import GridSpec
from hatter_tui.levels.grid.state_space import Places
from hatter_tui.levels.grid.tiles import Tile
from hatter_tui.world import Bools, Floats, Ints

_STEPS = list(MOVES.values())
_CALM, _WINDY, _LEAVING = range(3)


class Outcomes(NamedTuple):
    probability: Floats
    next_state: Ints
    reward: Floats
    landing: Ints
    events: Ints


class Rules:
    def __init__(self, spec: GridSpec, places: Places) -> None:
        self._places, self._moves = places, spec.moves
        slips, gusts = _branches(spec.slip), _branches(spec.gust if any(spec.wind) else 0.0)
        slots = [
            (a, side, g) for a in range(spec.moves) for side in slips for g in range(len(gusts))
        ]
        self.n_slots = len(slots)
        self._push = np.array([_veered(a, side) * len(gusts) + g for a, side, g in slots])
        self._slipped = np.array([Event.SLIPPED * (side != 0) for _, side, _ in slots], np.uint8)
        self._chance = np.tile(_slot_chances(slips, gusts), spec.moves)
        self._gusts = np.array(list(gusts), dtype=np.int32)

        _, rows, columns = places.shape
        fenced = np.pad(places.blocked, ((0, 0), (1, 1), (1, 1)), constant_values=True)
        steps = _STEPS[: spec.moves]
        ahead = [fenced[:, 1 + r : 1 + r + rows, 1 + c : 1 + c + columns] for r, c in steps]
        self._bumps = np.stack(ahead, axis=-1).reshape(-1, spec.moves)
        self._strides = np.array([r * columns + c for r, c in steps], dtype=np.int32)
        self._wind = np.array(spec.wind, dtype=np.int32)
        if self._wind.any():
            self._north = _clear_above(places.blocked).ravel()
            self._south = _clear_above(places.blocked[:, ::-1])[:, ::-1].ravel()

        usual = (spec.step_reward, spec.bump_reward)
        self._pays = places.by_kind(lambda t: usual if t.reward is None else [t.reward] * 2, float)
        self._events = places.by_kind(_events_of, np.uint8)
        self._ends = places.by_kind(lambda tile: tile.ends)
        self._on_leave = places.by_kind(lambda tile: tile.on_leave)

    def count(self, here: Ints) -> int:
        """How many outcomes these places have."""
        case = self._case(here)
        if self._places.fan.max() == 1:
            return int((self._chance > 0).sum(axis=1)[case].sum())
        _, kind, _ = self._land(here, case == _LEAVING)
        return int(self._copies(kind, case).sum())

    def outcomes(self, here: Ints) -> tuple[Ints, Outcomes]:
        """How many outcomes each action from these places has, and the outcomes."""
        places, case = self._places, self._case(here)
        place, kind, events = self._land(here, case == _LEAVING)
        cell = place % places.cells
        reward = self._pays.take(2 * kind + (events & np.uint8(Event.BUMPED) != 0))
        events |= self._events.take(kind)
        if places.shape[0] > 1:
            picked = events & np.uint8(Event.PICKED_UP) != 0
            place += picked * places.bit.take(cell) * places.cells
        next_state = np.where(
            self._ends.take(kind), len(places.of_state), places.state_at.take(place)
        )

        copies = self._copies(kind, case)
        all_single = copies.min() == copies.max() == 1
        slot = np.arange(copies.size)
        slot = slot if all_single else np.repeat(slot, copies.ravel())

        def by_outcome(by_slot: NDArray[Any]) -> NDArray[Any]:
            return by_slot.ravel() if all_single else by_slot.take(slot)

        slipped = self._slipped * (case != _LEAVING)[:, None]
        found = Outcomes(
            by_outcome(self._chance.take(case, axis=0)),
            by_outcome(next_state.take(self._push, axis=1)),
            by_outcome(reward.take(self._push, axis=1)),
            by_outcome(cell.take(self._push, axis=1)),
            by_outcome(events.take(self._push, axis=1) | slipped),
        )
        sent = np.flatnonzero(found.events & np.uint8(Event.SENT))
        origin = slot[sent] // self.n_slots, self._push[slot[sent] % self.n_slots]
        rank = sent - np.searchsorted(slot, slot[sent])
        target = places.targets[places.first_target[kind[origin]] + rank]
        found.next_state[sent] = places.state_at[place[origin] - cell[origin] + target]
        found.probability[sent] /= places.fan[kind[origin]]
        return np.einsum("ps->p", copies.reshape(-1, self.n_slots // self._moves)), found

    def _case(self, here: Ints) -> Ints:
        windy = self._wind.take(here % len(self._wind)) != 0
        leaving = self._on_leave.take(self._places.kind.take(here))
        return np.where(leaving, _LEAVING, np.where(windy, _WINDY, _CALM))

    def _copies(self, kind: Ints, case: Ints) -> Ints:
        """For each place and slot, how many outcomes it has."""
        possible = (self._chance > 0).take(case, axis=0)
        return np.asarray(self._places.fan.take(kind).take(self._push, axis=1) * possible)

    def _land(self, here: Ints, leaving: Bools) -> tuple[Ints, Ints, NDArray[np.uint8]]:
        """For each place and push: where move and wind lead, what fires there, what happened."""
        bumped = self._bumps.take(here, axis=0)
        place = here[:, None] + self._strides * ~bumped
        events = bumped * np.uint8(Event.BUMPED)
        if self._wind.any():
            wind = self._wind.take(here % len(self._wind))[:, None]
            force = np.tile(wind + self._gusts * np.sign(wind), self._moves)
            place, events = (np.repeat(each, len(self._gusts), axis=1) for each in (place, events))
            blown = np.clip(force, -self._south.take(place), self._north.take(place))
            place -= blown * len(self._wind)
            events |= (blown != 0) * np.uint8(Event.BLOWN)
        place[leaving], events[leaving] = here[leaving, None], 0
        kind = self._places.kind.take(place)
        if self._on_leave.any():
            kind[self._on_leave.take(kind) & ~leaving[:, None]] = self._places.floor
        return place, kind, events


def _branches(chance: float) -> dict[int, float]:
    """Straight on (0) or to either side (±1), with the chance of each that can happen."""
    return {side: p for side, p in ((0, 1 - chance), (-1, chance / 2), (1, chance / 2)) if p > 0}


def _veered(action: int, side: int) -> int:
    rows, columns = _STEPS[action]
    return _STEPS.index((side * columns, -side * rows)) if side else action


def _slot_chances(slips: dict[int, float], gusts: dict[int, float]) -> Floats:
    """The chance of each slot of one action: in calm air, in the wind, and on leaving a tile."""
    slip, gust = np.array(list(slips.values())), np.array(list(gusts.values()))
    no_slip, no_gust = np.eye(len(slip))[0], np.eye(len(gust))[0]
    cases = [np.outer(slip, no_gust), np.outer(slip, gust), np.outer(no_slip, no_gust)]
    return np.reshape(cases, (3, -1))


def _clear_above(blocked: Bools) -> Ints:
    """How many cells one can be pushed north from each place."""
    row = np.arange(blocked.shape[1], dtype=np.int32)[:, None]
    last_block = np.maximum.accumulate(np.where(blocked, row, -1), axis=1)
    clear = np.zeros(blocked.shape, dtype=np.int32)
    clear[:, 1:] = (row - last_block)[:, :-1]
    return clear


def _events_of(tile: Tile) -> int:
    return (
        Event.SENT * bool(tile.send_to) | Event.PICKED_UP * tile.pickup | Event.FELL * tile.hazard
    )
