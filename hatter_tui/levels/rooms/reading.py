"""Reading and checking `[rooms]`, and making a world of them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from hatter_tui.errors import did_you_mean
from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.diagnostics import Report, listed, shown
from hatter_tui.levels.format.document import complain, read_table, read_value
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.rooms.layout import Room, RoomsLayout
from hatter_tui.levels.rooms.schema import CARD, ROOM_TABLE
from hatter_tui.text.numbers import counted
from hatter_tui.world import MAX_ACTIONS, World
from hatter_tui.world.build import SUM_TOLERANCE, check_size, world_from_arrays

MAX_COORDINATES = 32
_WEIGHT = value_types.either(
    "a weight of 0 or more", value_types.number(0), value_types.PROBABILITY
)
_MACHINE = 'such as pull = [{ reward = 1, to = "hall" }]'
_HINT_WORK = 100_000  # comparisons of names, in all, that "did you mean" is worth


def rooms_world(top: Mapping[str, Any], report: Report) -> tuple[World, RoomsLayout]:
    """Raises if the rooms or the start have a mistake."""
    given = top["rooms"]
    if not given:
        raise report.fatal(
            ("rooms",), f"There are no rooms. Add [rooms.hall.machines], {_MACHINE}."
        )
    _check_limits(given, report)
    reader = _RoomsReader(given, report)
    rooms = [reader.room(key, room) for key, room in given.items()]
    start = reader.start_weights(top["start"])
    coordinates = [room["at"] or [place] for place, room in enumerate(rooms)]
    _check_coordinates(list(given), rooms, report)
    report.stop_if_wrong("rooms", "start")

    *columns, copies = zip(*reader.outcomes, strict=True)
    world = world_from_arrays(
        *columns,
        start=start,
        gamma=top["gamma"],
        max_steps=top["max_steps"],
        state_names=tuple(given),
        action_names=[tuple(room["machines"]) for room in rooms],
        coordinates=coordinates,
    )
    words = [
        Room(room["name"] or key, room["description"])
        for key, room in zip(given, rooms, strict=True)
    ]
    return world, RoomsLayout(world, words, np.array(copies), top["look"] or "casino")


def _check_limits(given: Mapping[str, Any], report: Report) -> None:
    sizes = {
        key: len(room["machines"])
        for key, room in given.items()
        if isinstance(room, dict) and isinstance(room.get("machines"), dict)
    }
    for key, size in sizes.items():
        if size > MAX_ACTIONS:
            counts = f"has {size:,} machines, and the limit is {MAX_ACTIONS}"
            report.add(("rooms", key, "machines"), f"Room {shown(key)} {counts}. Remove some.")
    if max(sizes.values(), default=0) > MAX_ACTIONS:
        raise report.error()
    check_size(len(given), max(sizes.values(), default=0), 0)


def _check_coordinates(keys: list[str], rooms: list[dict[str, Any]], report: Report) -> None:
    size = next((len(room["at"]) for room in rooms if room["at"]), 1)
    for key, room in zip(keys, rooms, strict=True):
        if len(room["at"] or ()) > MAX_COORDINATES:
            report.add(("rooms", key, "at"), f"at may have {MAX_COORDINATES} numbers at most.")
        elif len(room["at"] or [0]) != size <= MAX_COORDINATES:
            advice = f"Give it an at with {counted(size, 'number')}, as the others have."
            report.add(("rooms", key, "at"), f"Room {shown(key)} has other coordinates. {advice}")


class _RoomsReader:
    def __init__(self, rooms: Mapping[str, Any], report: Report) -> None:
        self.numbers = {key: number for number, key in enumerate(rooms)}
        self.report = report
        # The columns of `world_from_arrays`, and then the copies of the card.
        self.outcomes: list[tuple[Any, ...]] = []

    def room(self, name: str, given: Any) -> dict[str, Any]:
        key = ("rooms", name)
        self._check_name(key, "room")
        is_table = isinstance(given, dict)
        room = read_table(ROOM_TABLE, given if is_table else {}, key, self.report)
        if not is_table or given.get("machines", {}) == {}:
            advice = f"Under [rooms.{name[:60]}.machines], add one {_MACHINE}."
            complain(self.report, key, given, f"Room {shown(name)} has no machines. {advice}")
        for action, (machine, cards) in enumerate((room["machines"] or {}).items()):
            self._machine((*key, "machines", machine), self.numbers[name], action, cards)
        return room

    def start_weights(self, start: Any) -> list[float]:
        weights = [0.0] * len(self.numbers)
        if start is None:
            weights[0] = 1.0
            return weights
        before = len(self.report.found)
        if isinstance(start, dict):
            for name, given in start.items():
                weight = read_value(_WEIGHT, given, ("start", name), self.report)
                weights[self._number(name, ("start", name))] += weight or 0.0
        else:
            for index, name in enumerate(start if isinstance(start, list) else [start]):
                weights[self._number(name, ("start", index))] += 1.0
        if not any(weights) and len(self.report.found) == before:
            self.report.add(("start",), "start gives no room a chance. Give one a weight above 0.")
        return weights

    def _machine(self, key: Key, state: int, action: int, given: Any) -> None:
        self._check_name(key, "machine")
        if not (isinstance(given, list) and given and all(isinstance(c, dict) for c in given)):
            message = f"Machine {shown(key[-1])} must be a list of one or more cards, {_MACHINE}."
            complain(self.report, key, given, message)
            return
        cards = [
            read_table(CARD, card, (*key, index), self.report) for index, card in enumerate(given)
        ]
        by_p = any("p" in card for card in given)
        weights = [card["p" if by_p else "cards"] for card in cards]
        total = math.fsum(weight or 0 for weight in weights)
        if by_p and not all("p" in card and "cards" not in card for card in given):
            advice = "Give every card a p and no cards, or give none a p."
            self.report.add(key, f"Machine {shown(key[-1])} mixes p with counted cards. {advice}")
        elif None not in weights and by_p and abs(total - 1) > SUM_TOLERANCE:
            advice = 'Make them sum to 1; fractions such as "1/3" are exact.'
            self.report.add(key, f"The p of machine {shown(key[-1])} sum to {total:.9g}. {advice}")
        for index, (card, weight) in enumerate(zip(cards, weights, strict=True)):
            to = state if card["to"] is None else self._number(card["to"], (*key, index, "to"))
            if weight:
                effect = (to, card["reward"], weight / total, card["ends"], card["spread"])
                self.outcomes.append((state, action, *effect, 0 if by_p else weight))

    def _number(self, name: str, key: Key) -> int:
        if name not in self.numbers:
            affordable = len(self.numbers) * (len(self.report.found) + 1) <= _HINT_WORK
            hint = did_you_mean(name[:100], self.numbers) if affordable else ""
            advice = hint or f" The rooms are {listed(self.numbers)}."
            self.report.add(key, f"There is no room {shown(name)}.{advice}")
        return self.numbers.get(name, 0)

    def _check_name(self, key: Key, what: str) -> None:
        name = str(key[-1])
        if not (name[:1].isalnum() and name == name.strip() and value_types.LINE.read(name)):
            rule = "start with a letter or digit, and have no control characters or final space"
            self.report.add(key, f"The key of a {what} must {rule}. Rename {shown(name)}.")
