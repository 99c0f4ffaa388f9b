"""Every kind of world by name, and the whole schema of a level file that follows from them."""

from typing import Any

from hatter_tui.levels.format.diagnostics import Homes
from hatter_tui.levels.format.schema import COMMON, SETTING_SCHEMAS, Table, object_schema
from hatter_tui.levels.grid.kind import GRID_KIND
from hatter_tui.levels.level import Level
from hatter_tui.levels.rooms.kind import ROOMS_KIND
from hatter_tui.levels.simulated.kind import SIMULATOR_KIND
from hatter_tui.levels.simulated.mountain_car import MOUNTAIN_CAR_KIND
from hatter_tui.levels.simulated.pendulum import PENDULUM_KIND
from hatter_tui.levels.world_kind import WorldKind
from hatter_tui.settings import SETTINGS

KINDS = {kind.name: kind for kind in (GRID_KIND, ROOMS_KIND, PENDULUM_KIND, MOUNTAIN_CAR_KIND)}
LEVEL: Table = {**COMMON, **{k: v for kind in KINDS.values() for k, v in kind.keys.items()}}
HOMES: Homes = (
    (LEVEL, "at the top of the file, above the first [table]"),
    *(home for kind in KINDS.values() for home in kind.homes),
    (SETTINGS, "under [settings]"),
)


def kind_of(level: Level) -> WorldKind:
    """One from Gymnasium has no table in a file, and so is not among the `KINDS`."""
    return KINDS.get(level.layout.kind, SIMULATOR_KIND)


def json_schema() -> dict[str, Any]:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Hatter level",
        **object_schema(LEVEL),
        "oneOf": [{"required": [name]} for name in KINDS],
        "definitions": {"settings": {"type": "object", "properties": SETTING_SCHEMAS}},
    }
