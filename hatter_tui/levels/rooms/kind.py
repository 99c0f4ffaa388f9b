"""The `WorldKind` of rooms, with their warnings."""

import numpy as np

from hatter_tui.levels.format.diagnostics import Report, shown
from hatter_tui.levels.format.document import parse
from hatter_tui.levels.level import Level
from hatter_tui.levels.reach import reachable
from hatter_tui.levels.rooms.reading import rooms_world
from hatter_tui.levels.rooms.schema import KEYS
from hatter_tui.levels.state_table import draw_table
from hatter_tui.levels.world_kind import WorldKind
from hatter_tui.world import World

_MOST_OF_A_KIND = 20  # warnings


def _warn(level: Level, _: object, report: Report) -> None:
    if level.source.kind == "toml":
        _unreached_rooms(level.world, report)
        if level.world.can_end:
            _idle_destinations(report)


def _unreached_rooms(world: World, report: Report) -> None:
    missed = np.flatnonzero(~reachable(world)).tolist()
    for count, state in enumerate(missed[:_MOST_OF_A_KIND], 1):
        name, rest = world.state_names[state], len(missed) - count
        more = f", or {rest:,} more rooms" if rest and count == _MOST_OF_A_KIND else ""
        message = f"No start can reach room {shown(name)}{more}. Add a card that leads there."
        report.add(("rooms", name), message, warning=True)


def _idle_destinations(report: Report) -> None:
    keys = [
        ("rooms", name, "machines", machine, index, "to")
        for name, room in parse(report)["rooms"].items()
        for machine, cards in room["machines"].items()
        for index, card in enumerate(cards)
        if card.get("ends") and "to" in card
    ]
    for key in keys[:_MOST_OF_A_KIND]:
        message = "This card ends the episode, so it leads to no room. Remove to, or ends."
        report.add(key, message, warning=True)


ROOMS_KIND = WorldKind(
    name="rooms",
    keys=KEYS,
    build=rooms_world,
    draw_policy=draw_table,
    warn=_warn,
)
