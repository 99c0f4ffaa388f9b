"""The keys of `[grid]` and of a tile."""

from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.schema import Field, Table, object_schema, table_of, table_type
from hatter_tui.levels.format.value_types import FLAG, LINE, NUMBER, PROBABILITY, STRING

ANY_START = "start"  # as a `send_to`
_AS_STEP = "as the step reward"
TILE: Table = {
    "reward": Field(NUMBER, "Paid instead of step_reward.", blank=_AS_STEP),
    "ends": Field(FLAG, "Ends the episode."),
    "send_to": Field(
        value_types.either(
            'one character in quotes, or "start"', value_types.SYMBOL, value_types.choice(ANY_START)
        ),
        "Moves the player to a cell with this mark, which does not fire.",
    ),
    "on": Field(
        value_types.choice("enter", "leave"),
        "Fires on arrival, or on any action from here.",
        label="fires on",
    ),
    "wall": Field(FLAG, "Blocks the way."),
    "start": Field(FLAG, "Episodes may start here."),
    "pickup": Field(FLAG, "Fires once an episode, then is floor."),
    "needs": Field(value_types.SYMBOL, "A wall until a pickup with this mark is held."),
    "name": Field(LINE, "What the tile is called."),
    "glyph": Field(value_types.GLYPH, "What is drawn for it."),
    "color": Field(value_types.COLOR, "Its colour: a CSS name or #rrggbb.", label="colour"),
}

ROWS = value_types.either(
    "rows of tiles in quotes, or a list of them", STRING, value_types.list_of(STRING, "")
)
CHANGE: Table = {
    "step": Field(value_types.whole(1), "The steps that a run takes before this change."),
    "map": Field(ROWS, "The whole map from then on."),
}
GRID: Table = {
    "map": Field(
        ROWS,
        "Rows of tiles: . floor, # wall, S start, G goal, C cliff, H hole, T tea.",
    ),
    "step_reward": Field(NUMBER, "Paid by a step that nothing else pays for.", -1.0),
    "bump_reward": Field(NUMBER, "Paid instead when the move is blocked.", blank=_AS_STEP),
    "slip": Field(PROBABILITY, "Chance of veering at a right angle, half to each side.", 0.0),
    "moves": Field(value_types.choice(4, 8), "8 adds the diagonals.", 4),
    "wind": Field(
        value_types.list_of(
            value_types.whole(-(10**9)), "a list of whole numbers, one for each column"
        ),
        "For each column, the cells pushed north, or south if negative.",
        blank="none",
    ),
    "gust": Field(PROBABILITY, "Chance that a column's wind is one more or one less.", 0.0),
    "tiles": Field(table_of(object_schema(TILE)), "New tiles, and changes to built-in ones."),
    "changes": Field(
        value_types.list_of(
            table_type(object_schema(CHANGE, *CHANGE)), "tables, each headed [[grid.changes]]"
        ),
        "Other maps, each from a given step on.",
    ),
}

KEYS: Table = {"grid": Field(table_type(object_schema(GRID, "map")), "A map of tiles.")}
