"""Every kind of world by name, and the whole schema of a level file that follows from them."""

from collections import ChainMap
from typing import Any

from hatter_tui.levels.blackjack.kind import BLACKJACK_KIND
from hatter_tui.levels.car_rental.kind import CAR_RENTAL_KIND
from hatter_tui.levels.chart.kind import CHART_KIND
from hatter_tui.levels.format.diagnostics import Homes
from hatter_tui.levels.format.schema import COMMON, SETTING_SCHEMAS, Table, object_schema
from hatter_tui.levels.gambler.kind import GAMBLER_KIND
from hatter_tui.levels.grid.kind import GRID_KIND
from hatter_tui.levels.level import Level
from hatter_tui.levels.long_walk.kind import LONG_WALK_KIND
from hatter_tui.levels.racetrack.kind import RACETRACK_KIND
from hatter_tui.levels.rooms.kind import ROOMS_KIND
from hatter_tui.levels.simulated.kind import SIMULATOR_KIND
from hatter_tui.levels.simulated.mountain_car import MOUNTAIN_CAR_KIND
from hatter_tui.levels.simulated.pendulum import PENDULUM_KIND
from hatter_tui.levels.testbed.kind import TESTBED_KIND
from hatter_tui.levels.toy_text.kind import TAXI_KIND, TOY_TEXT_KIND
from hatter_tui.levels.world_kind import WorldKind
from hatter_tui.settings import SETTINGS

KINDS = {
    kind.name: kind
    for kind in (
        GRID_KIND,
        ROOMS_KIND,
        TESTBED_KIND,
        GAMBLER_KIND,
        CAR_RENTAL_KIND,
        BLACKJACK_KIND,
        RACETRACK_KIND,
        LONG_WALK_KIND,
        PENDULUM_KIND,
        MOUNTAIN_CAR_KIND,
    )
}
# With those of worlds from Gymnasium and from arrays, which have no table in a file.
ALL_KINDS = ChainMap(
    KINDS, {k.name: k for k in (SIMULATOR_KIND, TOY_TEXT_KIND, TAXI_KIND, CHART_KIND)}
)
LEVEL: Table = {**COMMON, **{k: v for kind in KINDS.values() for k, v in kind.keys.items()}}
HOMES: Homes = (
    (LEVEL, "at the top of the file, above the first [table]"),
    *(home for kind in KINDS.values() for home in kind.homes),
    (SETTINGS, "under [settings]"),
)


def kind_of(level: Level) -> WorldKind:
    return ALL_KINDS[level.layout.kind]


def json_schema() -> dict[str, Any]:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Hatter level",
        **object_schema(LEVEL),
        "oneOf": [{"required": [name]} for name in KINDS],
        "definitions": {"settings": {"type": "object", "properties": SETTING_SCHEMAS}},
    }
