"""A policy and its values as a plain table of states, for the commands."""

from itertools import compress

from hatter_tui.levels.level import Level
from hatter_tui.text.numbers import fixed_point
from hatter_tui.text.tables import plain_table
from hatter_tui.world import Bools, Floats

MOST_ROWS = 100


def draw_table(level: Level, chosen: Bools, values: Floats | None, *_: object) -> str:
    world, rows = level.world, [("State", "Value", "Policy")]
    for state in range(min(world.n_states, MOST_ROWS)):
        actions = " or ".join(compress(level.action_labels(state), chosen[state]))
        value = "" if values is None else fixed_point(values[state])
        rows.append(
            (
                level.state_label(state)
                if level.layout.action_titles
                else world.state_names[state],
                value,
                actions,
            )
        )
    rest = world.n_states - MOST_ROWS
    more = f"\n... and {rest:,} more. --json has them all." * (rest > 0)
    if values is None:
        return plain_table([row[::2] for row in rows], (0, 1)) + more
    return plain_table(rows, (0, 2)) + more
