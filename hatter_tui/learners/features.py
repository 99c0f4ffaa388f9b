"""Features of a point: bins, tiles, RBF and polynomials, for online and offline methods alike.

Q(s, a) is the sum of each feature of s times its weight for a. Each class here writes a point's
features to a `slot` of an `Active`, interpreted and compiled alike.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple, Protocol

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.jit import Compile, Kernel, layout_of
from hatter_tui.settings.table import setting
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.names import LazyNames
from hatter_tui.world.sampling import non_negative
from hatter_tui.world.simulated import place_in
from hatter_tui.world.simulator import Variable

MAX_WEIGHTS = 8_000_000
MAX_DENSE = 4_096  # features, of a kind that has them all active at once
SIZE_SETTINGS = {"bins": "bins", "tiles": "tiles", "polynomial": "degree", "rbf": "centres"}
HEAVY = 40_000  # features that take longer to interpret than the compiler takes to load


class Active(NamedTuple):
    """The active features of some points, a slot each. A class fills only the array it needs."""

    number: Ints
    amount: Floats


class Features(Protocol):
    def n_active(self) -> int: ...

    def activate(self, points: Floats, row: int, active: Active, slot: int) -> None: ...

    def feature(self, active: Active, slot: int, at: int) -> tuple[int, float]:
        """The number of one active feature, and its amount."""

    @property
    def size(self) -> int: ...

    def name(self, number: int) -> str: ...


class Tiles(NamedTuple):
    """Grids laid over each other, with one active tile in each. Plain bins are one such grid."""

    axes: tuple[tuple[float, float], ...]  # by variable: its low end, and fine steps to a unit
    tilings: tuple[int, ...]  # its length is their number, which the compiler then knows
    parts: Ints  # by variable, then by fine step and tiling: what that adds to a tile's number
    shape: Ints  # the tilings, and then the tiles along each variable

    def n_active(self) -> int:
        return len(self.tilings)

    def activate(self, points: Floats, row: int, active: Active, slot: int) -> None:
        for one in range(0, len(self.axes), 2):  # two variables at a time, for half the writes
            other = min(one + 1, len(self.axes) - 1)
            ones, others = self.first_part(points, row, one), self.first_part(points, row, other)
            for tiling in range(len(self.tilings)):
                so_far = active.number[slot, tiling] if one else np.uint32(0)
                more = self.parts[other, others + tiling] if other != one else np.uint32(0)
                active.number[slot, tiling] = so_far + self.parts[one, ones + tiling] + more

    def first_part(self, points: Floats, row: int, axis: int) -> int:
        (low, scale), fine_steps = self.axes[axis], self.parts.shape[1] // len(self.tilings)
        return place_in(fine_steps, (points[row, axis] - low) * scale) * len(self.tilings)

    def feature(self, active: Active, slot: int, at: int) -> tuple[int, float]:
        return active.number[slot, at], 1.0

    @property
    def size(self) -> int:
        return int(self.shape.prod())

    def name(self, number: int) -> str:
        tiling, *along = map(int, np.unravel_index(number, tuple(self.shape)))
        place = ",".join(map(str, along))
        return f"tile {tiling + 1}:{place}" if len(self.tilings) > 1 else f"bin {place}"


class Bumps(NamedTuple):
    """A constant, and Gaussians on an even lattice: radial basis functions."""

    centres: Floats  # by bump and variable
    sharpness: Floats  # by variable: 1 / σ
    shown: Floats  # the centres as their names give them

    def n_active(self) -> int:
        return 1 + len(self.centres)

    def activate(self, points: Floats, row: int, active: Active, slot: int) -> None:
        active.amount[slot, 0] = 1.0
        for bump in range(len(self.centres)):
            squares = 0.0
            for axis in range(len(self.sharpness)):
                distance = (points[row, axis] - self.centres[bump, axis]) * self.sharpness[axis]
                squares += distance * distance
            active.amount[slot, 1 + bump] = math.exp(-0.5 * squares)

    def feature(self, active: Active, slot: int, at: int) -> tuple[int, float]:
        return non_negative(at), active.amount[slot, at]

    @property
    def size(self) -> int:
        return self.n_active()

    def name(self, number: int) -> str:
        if not number:
            return "1"
        return f"bump({', '.join(f'{round(x, 2) + 0:g}' for x in self.shown[number - 1].tolist())})"


class Powers(NamedTuple):
    """Every product of the variables, each scaled from −1 to 1, up to some degree."""

    middle: Floats
    scale: Floats
    powers: Ints  # by feature and variable

    def n_active(self) -> int:
        return len(self.powers)

    def activate(self, points: Floats, row: int, active: Active, slot: int) -> None:
        for term in range(len(self.powers)):
            amount = 1.0
            for axis in range(len(self.middle)):
                for _ in range(self.powers[term, axis]):
                    amount *= (points[row, axis] - self.middle[axis]) * self.scale[axis]
            active.amount[slot, term] = amount

    def feature(self, active: Active, slot: int, at: int) -> tuple[int, float]:
        return non_negative(at), active.amount[slot, at]

    @property
    def size(self) -> int:
        return self.n_active()

    def name(self, number: int) -> str:
        several = np.count_nonzero(self.scale) > 1
        parts = (
            (f"x{axis + 1}" if several else "x") + f"^{power}" * (power > 1)
            for axis, power in enumerate(self.powers[number].tolist())
            if power
        )
        return " ".join(parts) or "1"


def variables_of(world: World) -> Sequence[Variable]:
    """In a finite world, its coordinates, with a cell for each value that they take."""
    if world.simulator:
        return world.simulator.variables
    columns = enumerate(map(np.unique, world.coordinates.T), 1)
    return [Variable(f"x{n}", float(each[0]), float(each[-1]), len(each)) for n, each in columns]


def make_features(world: World, settings: Mapping[str, Any]) -> Features:
    """Those that the settings ask for."""
    kind, variables = setting(settings, "features"), variables_of(world)
    if kind == "tabular":
        raise HatterError(
            "The states of this level are continuous, so no table can list them. "
            "Set features to bins, tiles, rbf or polynomial."
        )
    if kind == "polynomial":
        return _powers(variables, setting(settings, "degree"))
    size_setting = SIZE_SETTINGS[kind]
    count = setting(settings, size_setting)
    # More than a variable has values would add nothing.
    along = [count if world.is_continuous else min(count, each.cells) for each in variables]
    if kind == "rbf":
        return _bumps(variables, along, scaled_names=not world.simulator)
    tilings = setting(settings, "tilings") if kind == "tiles" else 1
    shape = [tilings, *(each + (tilings > 1) for each in along)]
    check_count(math.prod(shape), MAX_WEIGHTS // world.width, size_setting)
    return _tiles(variables, along, shape)


def check_count(features: int, most: int, size_setting: str) -> None:
    if features > most:
        raise HatterError(
            f"That makes {features:,} features, and the limit here is {most:,}. "
            f"Lower {size_setting}, or choose other features."
        )


def _inverse_spans(variables: Sequence[Variable]) -> Floats:
    """0 for one that does not vary."""
    spans = [each.high - each.low for each in variables]
    return np.array([1 / span if span > 1e-300 else 0.0 for span in spans])


def _tiles(variables: Sequence[Variable], along: list[int], shape: list[int]) -> Tiles:
    """The shifts go up in odd steps, as in Sutton and Barto's section 9.5.4."""
    tilings, tiling = shape[0], np.arange(shape[0])
    parts = np.zeros((len(along), max(along) * tilings, tilings), np.uint32)
    for axis, count in enumerate(along):
        fine = np.minimum(np.arange(parts.shape[1]), count * tilings - 1)[:, None]
        tile = (fine + tiling * (2 * axis + 1) % tilings) // tilings
        parts[axis] = tile * math.prod(shape[axis + 2 :])
    parts[0] += (tiling * math.prod(shape[1:])).astype(np.uint32)
    scales = (_inverse_spans(variables) * along * tilings).tolist()
    axes = tuple((float(each.low), scale) for each, scale in zip(variables, scales, strict=True))
    return Tiles(axes, (0,) * tilings, parts.reshape(len(along), -1), np.array(shape))


def _bumps(variables: Sequence[Variable], along: list[int], scaled_names: bool) -> Bumps:
    check_count(1 + math.prod(along), MAX_DENSE, "centres")
    inverse = _inverse_spans(variables)
    lattice = [np.linspace(-1, 1, count) if count > 1 else np.zeros(1) for count in along]
    scaled = np.array(list(product(*lattice)) if inverse.any() else []).reshape(-1, len(along))
    low, high, reach, width = np.array(
        [(each.low, each.high, each.rbf_reach, each.rbf_width) for each in variables]
    ).T
    centres = (low + high) / 2 + scaled * reach * (high - low) / 2
    sharpness = inverse * np.maximum(np.array(along) - 1, 1) / (reach * width)
    shown = scaled[:, inverse > 0] if scaled_names else centres
    return Bumps(centres, sharpness, np.ascontiguousarray(shown))


def _powers(variables: Sequence[Variable], degree: int) -> Powers:
    inverse = _inverse_spans(variables)
    varying = np.flatnonzero(inverse).tolist()
    check_count(math.comb(len(varying) + degree, degree), MAX_DENSE, "degree")
    terms = [
        Counter(factors)
        for total in range(degree + 1)
        for factors in combinations_with_replacement(varying, total)
    ]
    powers = np.array([[term[axis] for axis in range(len(variables))] for term in terms])
    return Powers(np.array([(each.low + each.high) / 2 for each in variables]), 2 * inverse, powers)


def is_dense(features: Features) -> bool:
    """All are active everywhere."""
    return isinstance(features, Bumps | Powers)


def new_active(features: Features, slots: int) -> Active:
    dense, count = is_dense(features), features.n_active()
    return Active(
        np.zeros((slots, count * (not dense)), np.uint32), np.zeros((slots, count * dense))
    )


def _activate_all(features: Features, points: Floats, active: Active) -> None:
    for row in range(len(points)):
        features.activate(points, row, active, row)


@cache
def _kernel_for(layout: object) -> Kernel[[Features, Floats, Active], None]:
    return Kernel(_activate_all)


def active_at(features: Features, points: Floats, warm_up: Compile | None = None) -> Active:
    """With a slot for each point. With `warm_up`, it is compiled however few they are."""
    active = new_active(features, len(points))
    arguments = features, np.array(points, np.float64, order="C"), active
    kernel, heavy = _kernel_for(layout_of(arguments)), len(points) * features.n_active() > HEAVY
    compiled = kernel.engage(warm_up or Compile.WHEN_WORTH_IT, arguments, heavy or bool(warm_up))
    kernel.call(compiled, kernel, arguments)
    return active


@np.errstate(all="ignore")
def weighted_sums(active: Active, weights: Floats) -> Floats:
    """Q, with a row for each slot."""
    if active.amount.shape[1]:
        return active.amount @ weights
    return sum((weights[numbers] for numbers in active.number.T), np.zeros(()))


def as_matrix(features: Features, active: Active) -> Any:
    """A row for each slot and a column for each feature. It is sparse, unless they are dense."""
    if is_dense(features):
        return active.amount
    from scipy.sparse import csr_array

    (slots, count), numbers = active.number.shape, active.number.ravel().astype(np.int32)
    ones = np.ones(len(numbers)), numbers, np.arange(0, len(numbers) + 1, count)
    return csr_array(ones, (slots, features.size))


class FeatureNames(LazyNames[str]):
    def __init__(self, features: Features) -> None:
        super().__init__(features.size)
        self._features = features

    def _at(self, index: int) -> str:
        return self._features.name(index)


class LinearQ(NamedTuple):
    """Q as features and their weights. As a policy, it is the greedy one."""

    features: Features
    weights: Floats  # by feature and action

    def at(self, points: Floats) -> Floats:
        return weighted_sums(active_at(self.features, points), self.weights)


def even_weights(features: Features, width: int, value: float) -> Floats:
    """Weights that give this value everywhere. The first of any dense features is a constant."""
    weights = np.zeros((features.size, width))
    if value and is_dense(features):
        weights[0] = value
    elif value:
        weights[:] = value / features.n_active()
    return weights


def largest_squares(features: Features, world: World) -> float:
    """The largest φᵀφ in the range of the variables: at a corner, or among some of the states."""
    if not is_dense(features):
        return float(features.n_active())
    variables = variables_of(world)
    some = world.coordinates[:: 1 + world.n_states // 50]
    amounts = active_at(features, np.vstack([some, [each.high for each in variables]])).amount
    return float(np.square(amounts).sum(axis=1).max())
