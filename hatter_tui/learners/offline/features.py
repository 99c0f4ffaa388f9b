"""Features of a state, made from its coordinates. Each action has its own weights for them."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.learners.offline.fit import setting
from hatter_tui.world import Floats, World

MAX_WEIGHTS = 4_096  # LSTD-Q solves a dense system of this many unknowns
MAX_CELLS = 24_000_000  # states times features


class Features(NamedTuple):
    names: list[str]
    values: Floats  # (states, features)


def scaled_coordinates(world: World) -> Features:
    """The coordinates that vary, each scaled to run from -1 to 1."""
    low, high = world.coordinates.min(axis=0) / 2, world.coordinates.max(axis=0) / 2
    varies = high > low
    values = (world.coordinates - (low + high))[:, varies] / (high - low)[varies]
    axes = np.flatnonzero(varies)
    return Features([f"x{axis + 1}" if len(axes) > 1 else "x" for axis in axes], values)


def make_features(world: World, settings: Mapping[str, Any]) -> Features:
    """The polynomial or RBF features that the settings ask for."""
    axes = scaled_coordinates(world)
    if setting(settings, "features") == "polynomial":
        degree = setting(settings, "degree")
        _check_size(world, math.comb(len(axes.names) + degree, degree), "degree")
        return _polynomials(axes, degree)
    # More bumps than an axis has places would add nothing.
    along = [min(setting(settings, "centres"), len(np.unique(axis))) for axis in axes.values.T]
    _check_size(world, 1 + math.prod(along), "centres")
    return _bumps(axes, along)


def _check_size(world: World, features: int, size_setting: str) -> None:
    most = min(MAX_WEIGHTS // world.width, MAX_CELLS // world.n_states)
    if features > most:
        raise HatterError(
            f"That makes {features:,} features, and a level of this size can be fitted with "
            f"{most:,} at most. Lower {size_setting}, or use tabular features."
        )


def _polynomials(axes: Features, degree: int) -> Features:
    """Every product of coordinates whose powers sum to `degree` or less."""
    terms = [
        Counter(factors)
        for total in range(degree + 1)
        for factors in combinations_with_replacement(range(len(axes.names)), total)
    ]
    names, values = [], np.ones((len(axes.values), len(terms)))
    for column, powers in zip(values.T, terms, strict=True):
        for axis, power in powers.items():
            column *= axes.values[:, axis] ** power
        parts = (axes.names[axis] + f"^{power}" * (power > 1) for axis, power in powers.items())
        names.append(" ".join(parts) or "1")
    return Features(names, values)


def _bumps(axes: Features, along: list[int]) -> Features:
    """A constant, and Gaussians on an even lattice, each half a spacing wide."""
    lattice = [np.linspace(-1, 1, count) if count > 1 else np.zeros(1) for count in along]
    sharpness = np.array([max(count - 1, 1) for count in along])
    centres = list(product(*lattice)) if along else []
    values = np.ones((len(axes.values), 1 + len(centres)))
    for column, centre in zip(values.T[1:], centres, strict=True):
        column[:] = np.exp(-0.5 * np.square((axes.values - centre) * sharpness).sum(axis=1))
    names = [f"bump({', '.join(f'{round(x, 2) + 0:g}' for x in centre)})" for centre in centres]
    return Features(["1", *names], values)
