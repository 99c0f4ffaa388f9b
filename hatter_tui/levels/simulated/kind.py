"""What the simulated kinds of world share: their keys for play, and their printed policy."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.document import read_table
from hatter_tui.levels.format.schema import Field, Table, object_schema, table_type
from hatter_tui.levels.format.value_types import NUMBER, ValueType
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.level import Level
from hatter_tui.levels.simulated.layout import SimulatedLayout
from hatter_tui.levels.world_kind import WorldKind
from hatter_tui.text.numbers import number
from hatter_tui.world import Bools, Floats, World

ROWS = 12  # of a printed map
_SIGNS = {"left": "←<", "none": "·.", "right": "→>"}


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
    """A list of so many numbers, none lower than the one before."""
    numbers = value_types.list_of(NUMBER, expects)

    def read(value: Any) -> list[float] | None:
        found = numbers.read(value)
        return found if found and len(found) == count and found == sorted(found) else None

    return ValueType(expects, numbers.schema | {"minItems": count, "maxItems": count}, read)


def action_sign(names: Sequence[str], action: int, plain: bool = False) -> str:
    """One character: an arrow, or else its initial, or else the key that takes it."""
    name = names[action]
    other = name[0] if name.isalpha() else np.base_repr((action + 1) % 36, 36)
    return _SIGNS.get(name, 2 * other)[plain]


def draw_policy(level: Level, chosen: Bools, values: Floats | None, width: int, plain: bool) -> str:
    layout, names = simulated_layout(level), level.world.action_names[0]
    (rows, columns), variables = layout.shape, layout.simulator.variables
    across, *up = (variables[axis] for axis in layout.axes)
    signs = np.array([action_sign(names, action, plain) for action in range(len(names))] + [" "])
    best = signs[np.where(chosen.sum(axis=1) == 1, chosen.argmax(axis=1), -1)]
    shown = np.linspace(0, rows - 1, min(rows, ROWS)).round().astype(int).tolist()
    states = layout.states[layout.layer_of(int(level.world.starts[0])), :, :: 1 + columns // width]
    lines = [
        f"{number(up[0].centres[-1 - row], 3) if up else '':>8} |{''.join(best[states[row]])}|"
        for row in shown
    ]
    low, high = number(across.centres[0], 3), number(across.centres[-1], 3)
    foot = f"{'':10}{low} {across.name:^{max(0, columns - len(low) - len(high) - 2)}} {high}"
    key = ", ".join(f"{sign} {name}" for sign, name in zip(signs, names, strict=False))
    return "\n".join([f"{up[0].name if up else '':>8}", *lines, foot, f"{'':10}{key}"])


def simulated_layout(level: Level) -> SimulatedLayout:
    assert isinstance(level.layout, SimulatedLayout)
    return level.layout


def simulated_kind(
    name: str,
    about: str,
    keys: Table,
    build: Callable[[Mapping[str, Any], float, int, Report], tuple[World, Layout]],
    defaults: Mapping[str, Any],
) -> WorldKind:
    """`build` takes the values of the kind's own table, γ and the step limit."""

    def built(top: Mapping[str, Any], report: Report) -> tuple[World, Layout]:
        values = read_table(keys, top[name], (name,), report)
        report.stop_if_wrong()
        return build(values, top["gamma"], top["max_steps"], report)

    own = {name: Field(table_type(object_schema(keys)), about)}
    homes = ((keys, f"under [{name}]"),)
    return WorldKind(name, own, built, draw_policy, homes=homes, defaults=defaults)


def _not_from_a_file(*_: object) -> NoReturn:
    raise NotImplementedError


SIMULATOR_KIND = WorldKind(SimulatedLayout.kind, {}, _not_from_a_file, draw_policy)
