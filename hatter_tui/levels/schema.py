"""Every key of a level file. The checks and the published JSON Schema both come from here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from hatter_tui.learners.registry import REGISTRY
from hatter_tui.levels import kinds
from hatter_tui.levels.kinds import FLAG, LINE, NUMBER, PROBABILITY, ROOM, STRING, TEXT, Kind
from hatter_tui.settings import SETTINGS, Setting

ANY_START = "start"  # as a `send_to`


@dataclass(frozen=True)
class Field:
    kind: Kind
    help: str
    default: Any = None


Table: TypeAlias = Mapping[str, Field]


def _object(table: Table, *required: str) -> dict[str, Any]:
    properties = {
        name: {"description": field.help, **field.kind.schema}
        | ({} if field.default is None else {"default": field.default})
        for name, field in table.items()
    }
    closed = {"type": "object", "properties": properties, "additionalProperties": False}
    return closed | ({"required": list(required)} if required else {})


def _table(schema: dict[str, Any]) -> Kind:
    return kinds.instance(dict, "a table", schema)


def _table_of(schema: dict[str, Any]) -> Kind:
    return _table({"type": "object", "additionalProperties": schema})


TILE: Table = {
    "reward": Field(NUMBER, "Paid instead of step_reward."),
    "ends": Field(FLAG, "Ends the episode."),
    "send_to": Field(
        kinds.either('one character in quotes, or "start"', kinds.SYMBOL, kinds.choice(ANY_START)),
        "Moves the player to a cell with this mark, which does not fire.",
    ),
    "on": Field(kinds.choice("enter", "leave"), "Fires on arrival, or on any action from here."),
    "wall": Field(FLAG, "Blocks the way."),
    "start": Field(FLAG, "Episodes may start here."),
    "pickup": Field(FLAG, "Fires once an episode, then is floor."),
    "needs": Field(kinds.SYMBOL, "A wall until a pickup with this mark is held."),
    "name": Field(LINE, "What the tile is called."),
    "glyph": Field(kinds.GLYPH, "What is drawn for it."),
    "color": Field(kinds.COLOR, "Its colour: a CSS name or #rrggbb."),
}

GRID: Table = {
    "map": Field(
        kinds.either(
            "rows of tiles in quotes, or a list of them", STRING, kinds.list_of(STRING, "")
        ),
        "Rows of tiles: . floor, # wall, S start, G goal, C cliff, H hole, T tea.",
    ),
    "step_reward": Field(NUMBER, "Paid by a step that nothing else pays for.", -1.0),
    "bump_reward": Field(NUMBER, "Paid instead when the move is blocked."),
    "slip": Field(PROBABILITY, "Chance of veering at a right angle, half to each side.", 0.0),
    "moves": Field(kinds.choice(4, 8), "8 adds the diagonals.", 4),
    "wind": Field(
        kinds.list_of(kinds.whole(-(10**9)), "a list of whole numbers, one for each column"),
        "For each column, the cells pushed north, or south if negative.",
    ),
    "gust": Field(PROBABILITY, "Chance that a column's wind is one more or one less.", 0.0),
    "tiles": Field(_table_of(_object(TILE)), "New tiles, and changes to built-in ones."),
}

CARD: Table = {
    "to": Field(ROOM, "The next room. By default, this one."),
    "reward": Field(NUMBER, "Cups of tea.", 0.0),
    "spread": Field(kinds.number(0), "Standard deviation of normal noise on the reward.", 0.0),
    "ends": Field(FLAG, "Ends the episode.", False),
    "cards": Field(kinds.whole(1), "Copies of this card in the stack.", 1),
    "p": Field(PROBABILITY, "Its probability, in place of cards."),
}

ROOM_TABLE: Table = {
    "name": Field(LINE, "What the room is called."),
    "description": Field(TEXT, "A few words on the room.", ""),
    "at": Field(
        kinds.list_of(NUMBER, "a list of finite numbers, such as [0, 1]"),
        "Coordinates for polynomial and RBF features. By default, the room's place in the file.",
    ),
    "machines": Field(
        _table_of({"type": "array", "items": _object(CARD), "minItems": 1}),
        "Each machine is a list of cards.",
    ),
}


def _setting_schema(setting: Setting) -> dict[str, Any]:
    if setting.kind == "choice":
        return {"description": f"{setting.help}.", "enum": list(setting.choices)}
    types = ["integer" if setting.kind == "whole" else "number", "string"]
    bounds = {"minimum": setting.lowest, "maximum": setting.highest}
    return {"description": f"{setting.help}.", "type": types, **bounds}


_SETTINGS = {name: _setting_schema(setting) for name, setting in SETTINGS.items()}
_SETTINGS_REF = {"$ref": "#/definitions/settings"}
_FOR_ONE_LEARNER = {"propertyNames": {"enum": list(SETTINGS)}, "allOf": [_SETTINGS_REF]}

LEVEL: Table = {
    "name": Field(LINE, "The title. By default, the file's name."),
    "description": Field(TEXT, "A line on what the level is about.", ""),
    "hint": Field(TEXT, "Shown on request.", ""),
    "gamma": Field(PROBABILITY, "The discount.", 0.95),
    "max_steps": Field(kinds.whole(1), "Cuts an episode off. By default 1,000, or 20 a state."),
    "start": Field(
        kinds.either(
            "a room, a list of rooms, or a table of rooms and their weights",
            ROOM,
            kinds.list_of(ROOM, ""),
            _table_of({"anyOf": [kinds.number(0).schema, PROBABILITY.schema]}),
        ),
        "The room, or rooms, where episodes start. By default, the first.",
    ),
    "settings": Field(
        _table(
            {
                "allOf": [_SETTINGS_REF],
                "propertyNames": {"enum": [*SETTINGS, *REGISTRY]},
                "patternProperties": {f"^({'|'.join(REGISTRY)})$": _FOR_ONE_LEARNER},
            }
        ),
        "Suggested learner settings. A table such as [settings.sarsa] is for one learner.",
    ),
    "grid": Field(_table(_object(GRID, "map")), "A map of tiles."),
    "rooms": Field(_table_of(_object(ROOM_TABLE, "machines")), "Rooms with slot machines."),
}


def json_schema() -> dict[str, Any]:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Hatter level",
        **_object(LEVEL),
        "oneOf": [{"required": ["grid"]}, {"required": ["rooms"]}],
        "definitions": {"settings": {"type": "object", "properties": _SETTINGS}},
    }
