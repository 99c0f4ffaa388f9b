"""How an agent holds Q: as a table, or as weights on features. Rules are written once, for both.

A rule reads `q[s, a]`, and changes it by `add`. With features, `q` has rows only for the states in
hand, each kept equal to φ(s)ᵀw, and the `s` that a rule is given is such a row.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.learners.features import Active, Features, LinearQ, new_active
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.arrays import within
from hatter_tui.world.sampling import non_negative


class Table(NamedTuple):
    """A row for each state. Seen as features, each state is its own, and the weights are Q."""

    share: float = 1.0  # of α, for its one feature. numba calls no method of an empty tuple

    def observe(self, q: Floats, state: int, points: Floats, which: int) -> int:
        """Come to a state, whose point is `points[which]`. Gives its row."""
        return state

    def is_table(self) -> bool:
        return True

    def rows_of(self, state: int, last_state: int) -> tuple[int, int]:
        """Those of the last two that were observed."""
        return state, last_state

    def state_in(self, row: int) -> int:
        return row

    def copy_point(self, row: int, points: Floats, slot: int, which: int) -> None:
        pass

    def refresh(self, q: Floats, row: int) -> None:
        """Make a row true again, after the weights have moved."""

    def add(self, q: Floats, row: int, action: int, amount: float) -> None:
        q[row, action] += amount

    def gain(self, row: int) -> float:
        """How far `add` moves the row's own estimate, for an amount of 1."""
        return 1.0

    def n_active(self) -> int:
        return 1

    def active_feature(self, row: int, at: int) -> tuple[int, float]:
        return row, 1.0

    def add_to_weight(self, q: Floats, feature: int, action: int, amount: float) -> None:
        q[feature, action] += amount

    def counted_as(self, feature: int, action: int, row: int, taken: int) -> tuple[int, int]:
        """The pair whose count sets the step size of a weight, while another is being updated."""
        return feature, action


class Linear(NamedTuple):
    """Its rows are a ring, with one more, of zeros, for an ending. See `Table` for its methods."""

    features: Features
    by_action: Floats  # the weights, in the order that is quickest to sum
    share: float  # of α for each feature: 1 over the largest φᵀφ, and so 1 / tilings for tiles
    columns: tuple[int, ...]
    active: Active  # of two rows: an even one and an odd one
    state: Ints  # by row
    point: Floats  # by row
    newest: Ints  # one number: the row last observed
    n_actions: Ints  # by row, as the agent reads it
    fixed: "Fixed"

    @property
    def weights(self) -> Floats:
        """By feature and action."""
        return self.by_action.T

    def observe(self, q: Floats, state: int, points: Floats, which: int) -> int:
        if state == len(self.fixed.n_actions):
            return non_negative(len(self.state))
        state = non_negative(state)
        row = non_negative(self.newest[0] + 1 if self.newest[0] + 1 < len(self.state) else 0)
        self.newest[0], self.state[row] = row, state
        if self.is_simulated():
            for axis in range(len(self.fixed.axes)):
                self.point[row, axis] = points[which, axis]
        else:
            self.n_actions[row] = self.fixed.n_actions[state]
            for axis in range(len(self.fixed.axes)):
                self.point[row, axis] = self.fixed.coordinates[state, axis]
        self.fill_row(q, row)
        return row

    def is_simulated(self) -> bool:
        """Each step then has a point of its own, and each state has every action."""
        return len(self.fixed.variables) > 0

    def has_action(self, row: int, action: int) -> bool:
        return self.is_simulated() or bool(action < self.n_actions[row])

    def is_table(self) -> bool:
        return False

    def rows_of(self, state: int, last_state: int) -> tuple[int, int]:
        return self.newest[0], (self.newest[0] if self.newest[0] else len(self.state)) - 1

    def state_in(self, row: int) -> int:
        return self.state[row]  # type: ignore[no-any-return]

    def copy_point(self, row: int, points: Floats, slot: int, which: int) -> None:
        for axis in range(len(self.fixed.axes)):
            points[slot, which, axis] = self.point[row, axis]

    def refresh(self, q: Floats, row: int) -> None:
        if row < len(self.state):
            self.fill_row(q, row)

    def fill_row(self, q: Floats, row: int) -> None:
        self.features.activate(self.point, row, self.active, row & 1)
        for action in range(len(self.columns)):
            real = self.has_action(row, action)
            q[row, action] = self.estimate(row, action) if real else -math.inf

    def estimate(self, row: int, action: int) -> float:
        """φ(s)ᵀw, as two sums that the processor makes side by side."""
        total = other = -0.0
        for at in range(self.features.n_active()):
            feature, phi = self.features.feature(self.active, row & 1, at)
            total, other = other, total + phi * self.by_action[action, feature]
        return total + other

    def add(self, q: Floats, row: int, action: int, amount: float) -> None:
        """w ← w + amount ∇Q, and the gradient of φᵀw is φ."""
        step, newest = amount * self.share, non_negative(self.newest[0])
        for at in range(self.features.n_active()):
            feature, phi = self.features.feature(self.active, row & 1, at)
            self.by_action[action, feature] += step * phi
        if self.has_action(newest, action):
            q[newest, action] = self.estimate(newest, action)
        if row != newest:  # it will be reported, and then never read again
            q[row, action] += amount * self.gain(row)

    def gain(self, row: int) -> float:
        squares = 0.0
        for at in range(self.features.n_active()):
            phi = self.features.feature(self.active, row & 1, at)[1]
            squares += phi * phi
        return squares * self.share

    def n_active(self) -> int:
        return self.features.n_active()

    def active_feature(self, row: int, at: int) -> tuple[int, float]:
        return self.features.feature(self.active, row & 1, at)

    def add_to_weight(self, q: Floats, feature: int, action: int, amount: float) -> None:
        self.by_action[action, feature] += amount * self.share

    def counted_as(self, feature: int, action: int, row: int, taken: int) -> tuple[int, int]:
        return self.state[row], taken

    def arrays(self) -> dict[str, np.ndarray[Any, Any]]:
        """Those that change. The rest follows from them, by `restore`."""
        changing = {name: getattr(self, name) for name in ("by_action", "state", "point", "newest")}
        return changing | getattr(self.features, "arrays", dict)()

    def is_valid(self, world: World) -> bool:
        sound = not hasattr(self.features, "is_valid") or self.features.is_valid(world)
        return sound and within(self.state, world.n_states) and within(self.newest, len(self.state))

    @np.errstate(all="ignore")
    def restore(self, q: Floats) -> None:
        self.n_actions[:-1] = self.fixed.n_actions[self.state]
        for row in self.rows_of(0, 0):
            self.refresh(q, row)


class Fixed(NamedTuple):
    """What `Linear` needs of the world."""

    n_actions: Ints  # by state
    coordinates: Floats  # by state, where a step has no point of its own
    # Their lengths, which the compiler then knows, count the coordinates and a point's numbers.
    axes: tuple[int, ...]
    variables: tuple[int, ...]


def new_linear(world: World, held: LinearQ, rows: int, share: float) -> Linear:
    coordinates = np.require(world.coordinates, np.float64, ["C", "W"])
    n_actions = np.require(world.n_actions, np.int32, ["C", "W"])
    return Linear(
        held.features,
        np.ascontiguousarray(held.weights.T),
        share=share,
        columns=(0,) * world.width,
        active=new_active(held.features, 2),
        state=np.zeros(rows, np.uint32),
        point=np.zeros((rows, coordinates.shape[1])),
        newest=np.zeros(1, np.int64),
        n_actions=np.append(np.full(rows, world.width, np.int32), np.int32(1)),
        fixed=Fixed(n_actions, coordinates, (0,) * coordinates.shape[1], (0,) * world.n_variables),
    )
