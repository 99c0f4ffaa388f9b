"""What the simulated kinds of world share: their keys for play."""

from hatter_tui.levels.chart.plain_text import draw_policy
from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import NUMBER, ValueType
from hatter_tui.levels.level import Level
from hatter_tui.levels.simulated.layout import SimulatedLayout
from hatter_tui.levels.world_kind import WorldKind, not_from_a_file


def playing_keys(pace: float, stars: list[int], scored: str) -> Table:
    return {
        "pace": Field(value_types.number(0.5, 30), "Steps a second, when a person plays.", pace),
        "stars": Field(
            rising(3, "three numbers, each higher than the last, such as " + str(stars)),
            f"{scored} for one, two and three stars.",
            stars,
        ),
    }


def rising(count: int, expects: str) -> ValueType:
    return value_types.numbers(count, NUMBER, expects, rising=True)


def simulated_layout(level: Level) -> SimulatedLayout:
    assert isinstance(level.layout, SimulatedLayout)
    return level.layout


SIMULATOR_KIND = WorldKind(SimulatedLayout.kind, {}, not_from_a_file, draw_policy)
