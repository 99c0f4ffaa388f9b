"""The keys of `[rooms]`, of a room and of a card."""

from typing import Any

from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.schema import Field, Table, object_schema, table_of
from hatter_tui.levels.format.value_types import FLAG, LINE, NUMBER, PROBABILITY, TEXT, ValueType
from hatter_tui.world.build import LARGEST

LOOKS = ("casino", "graph", "table")


def _room(value: Any) -> str | None:
    return str(value) if type(value) is int and 0 <= value < LARGEST else LINE.read(value)


ROOM = ValueType("the key of a room, in quotes", {"type": ["string", "integer"]}, _room)
CARD: Table = {
    "to": Field(ROOM, "The next room. By default, this one.", label="leads to", blank="this room"),
    "reward": Field(NUMBER, "Cups of tea.", 0.0),
    "spread": Field(
        value_types.number(0), "Standard deviation of normal noise on the reward.", 0.0
    ),
    "ends": Field(FLAG, "Ends the episode.", False),
    "cards": Field(value_types.whole(1), "Copies of this card in the stack.", 1),
    "p": Field(PROBABILITY, "Its probability, in place of cards."),
}

ROOM_TABLE: Table = {
    "name": Field(LINE, "What the room is called."),
    "description": Field(TEXT, "A few words on the room.", ""),
    "at": Field(
        value_types.list_of(NUMBER, "a list of finite numbers, such as [0, 1]"),
        "Coordinates for polynomial and RBF features. By default, the room's place in the file.",
    ),
    "machines": Field(
        table_of({"type": "array", "items": object_schema(CARD), "minItems": 1}),
        "Each machine is a list of cards.",
    ),
}

KEYS: Table = {
    "start": Field(
        value_types.either(
            "a room, a list of rooms, or a table of rooms and their weights",
            ROOM,
            value_types.list_of(ROOM, ""),
            table_of({"anyOf": [value_types.number(0).schema, PROBABILITY.schema]}),
        ),
        "The room, or rooms, where episodes start. By default, the first.",
        blank="the first room",
    ),
    "look": Field(
        value_types.choice(*LOOKS),
        "How rooms are drawn: as slot machines, as states and arrows, or as rows to search.",
        blank=LOOKS[0],
    ),
    "rooms": Field(table_of(object_schema(ROOM_TABLE, "machines")), "Rooms with slot machines."),
}
