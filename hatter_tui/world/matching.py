"""Which states, actions and outcomes of a world are still there after an edit."""

from functools import cached_property
from typing import Any

import numpy as np

from hatter_tui.world.arrays import Ints
from hatter_tui.world.world import World

GONE = -1


class Matching:
    """Gives each old number its new one, or `GONE`. States and actions match by name.

    The cells of a simulated world match by place.
    """

    def __init__(self, old: World, new: World) -> None:
        self.old, self.new = old, new
        # A point means the same in both, and so do features of it.
        self.same_variables = _variable_names(old) == _variable_names(new)
        if not self.same_variables:
            states: Any = [GONE] * old.n_states
        elif new.simulator:
            states = new.simulator.cells_of(old.coordinates)
        else:
            numbers = {name: state for state, name in enumerate(new.state_names)}
            states = [numbers.get(name, GONE) for name in old.state_names]
        self.state = np.append(states, new.end)
        self.action = np.full((old.n_states, old.width), GONE)
        rows: dict[tuple[int, int], tuple[Any, Any, list[int]]] = {}
        for state in np.flatnonzero(self.state[:-1] != GONE).tolist():
            before, after = old.action_names[state], new.action_names[self.state[state]]
            if (key := (id(before), id(after))) not in rows:  # all cells of a grid share theirs
                row = [after.index(name) if name in after else GONE for name in before]
                rows[key] = before, after, row
            self.action[state, : len(before)] = rows[key][2]

    def carry_pairs(self, old: np.ndarray[Any, Any], new: np.ndarray[Any, Any]) -> None:
        """Copy what matches from a table by state and action into another."""
        state, action = np.nonzero(self.action != GONE)
        new[self.state[state], self.action[state, action]] = old[state, action]

    def carry_states(self, old: np.ndarray[Any, Any], new: np.ndarray[Any, Any]) -> None:
        kept = np.flatnonzero(self.state[:-1] != GONE)
        new[self.state[kept]] = old[kept]

    @property
    def same_physics(self) -> bool:
        """A simulator that plays otherwise in any way could have made none of the old steps."""
        old, new = (each.simulator and each.simulator.identity for each in (self.old, self.new))
        return old == new

    @cached_property
    def outcome(self) -> Ints:
        """An outcome matches one of the same pair with the same next state and mean reward."""
        old, new = self.old, self.new
        state, action = np.divmod(old.pair_of_outcome, old.width)
        action, next_state = self.action[state, action], self.state[old.next_state]
        found = np.full(len(state), GONE)
        sought = np.flatnonzero((action != GONE) & (next_state != GONE) & self.same_physics)
        pair = self.state[state[sought]] * new.width + action[sought]
        at, stop = new.first[pair], new.first[pair + 1]
        while len(sought):
            same = (new.next_state[at] == next_state[sought]) & (
                new.reward[at] == old.reward[sought]
            )
            found[sought[same]] = at[same]
            left = ~same & (at + 1 < stop)
            sought, at, stop = sought[left], at[left] + 1, stop[left]
        return found

    def carry_tallies(self, old: np.ndarray[Any, Any], new: np.ndarray[Any, Any]) -> None:
        """Add totals by outcome to those of the outcomes that match."""
        kept = self.outcome != GONE
        np.add.at(new, self.outcome[kept], old[kept])


def _variable_names(world: World) -> list[str]:
    return [each.name for each in world.simulator.variables] if world.simulator else []
