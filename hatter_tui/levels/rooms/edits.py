"""Edits of rooms, machines and cards. Each is known by its key in the file."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from hatter_tui.errors import HatterError
from hatter_tui.levels.format import toml_edits
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.table_edits import contents, table_at, update
from hatter_tui.levels.format.toml_edits import value_at
from hatter_tui.levels.rooms.schema import ROOM

ROOMS: Key = ("rooms",)
IS_ROOM, IS_MACHINE, IS_CARD = 2, 4, 5  # the lengths of their keys


@lru_cache(2)
def outline(source: Source) -> list[Key]:
    """Every room, followed by each of its machines and their cards."""
    keys: list[Key] = []
    for room in table_at(source, ROOMS):
        keys.append((*ROOMS, room))
        for name, cards in table_at(source, (*ROOMS, room, "machines")).items():
            keys.append(machine := (*ROOMS, room, "machines", name))
            keys += [(*machine, at) for at in range(len(cards) if isinstance(cards, list) else 0)]
    return keys


def add_room(source: Source, name: str, words: Mapping[str, Any]) -> Source:
    _check_free(source, ROOMS, name)
    return update(add_machine(source, (*ROOMS, name), "pull"), (*ROOMS, name), words)


def add_machine(source: Source, room: Key, name: str) -> Source:
    _check_free(source, (*room, "machines"), name)
    return update(source, (*room, "machines"), {name: [{"reward": 0}]})


def add_card(source: Source, machine: Key, card: Mapping[str, Any]) -> Source:
    given = {name: value for name, value in card.items() if value is not None}
    if isinstance(cards := value_at(contents(source), machine), list):
        return update(source, machine, {len(cards): given})
    return update(source, machine[:-1], {machine[-1]: [given]})


def rename(source: Source, key: Key, name: str) -> Source:
    """Cards that lead to a room, and the start, follow it."""
    if name == key[-1]:
        return source
    _check_free(source, key[:-1], name)
    data, pointing = contents(source), list[Key]()
    if len(key) == IS_ROOM:
        start = data.get("start")
        pointing = [(*each, "to") for each in outline(source) if len(each) == IS_CARD]
        pointing += [("start", at) for at in range(len(start) if isinstance(start, list) else 0)]
        pointing = [k for k in (*pointing, ("start",)) if ROOM.read(value_at(data, k)) == key[1]]
    text = toml_edits.rename(source.text, key, name, pointing)
    if len(key) == IS_ROOM and key[1] in table_at(source, ("start",)):
        text = toml_edits.rename(text, ("start", key[1]), name)
    return replace(source, text=text)


def remove(source: Source, key: Key) -> Source:
    siblings = value_at(contents(source), key[:-1])
    if len(siblings) == 1:
        part, whole = {IS_ROOM: ("room", "level"), IS_MACHINE: ("machine", "room")}.get(
            len(key), ("card", "machine")
        )
        raise HatterError(f"A {whole} needs at least one {part}, and this is its last.")
    return update(source, key[:-1], {key[-1]: None})


def _check_free(source: Source, table: Key, name: str) -> None:
    if not name[:1].isalnum():
        raise HatterError("The short name must start with a letter or a digit.")
    if name in table_at(source, table):
        raise HatterError(f'There is a "{name}" already. Choose another name.')
