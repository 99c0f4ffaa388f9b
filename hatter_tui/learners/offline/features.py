"""The features of every state of a finite world, as a fit holds them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.learners.features import (
    SIZE_SETTINGS,
    FeatureNames,
    active_at,
    as_matrix,
    check_count,
    is_dense,
    make_features,
)
from hatter_tui.world import Floats, World

MAX_WEIGHTS = 4_096  # LSTD-Q solves a dense system of this many unknowns
MAX_CELLS = 24_000_000  # states times features


class FeatureTable(NamedTuple):
    names: Sequence[str]
    values: Floats  # (states, features)


def scaled_coordinates(world: World) -> Floats:
    """The coordinates that vary, each scaled to run from -1 to 1."""
    low, high = world.coordinates.min(axis=0) / 2, world.coordinates.max(axis=0) / 2
    varies = high > low
    return np.asarray((world.coordinates - (low + high))[:, varies] / (high - low)[varies])


def feature_table(world: World, settings: Mapping[str, Any]) -> FeatureTable:
    features = make_features(world, settings)
    most = min(MAX_WEIGHTS // world.width, MAX_CELLS // world.n_states)
    check_count(features.size, most, SIZE_SETTINGS[settings["features"]])
    matrix = as_matrix(features, active_at(features, world.coordinates))
    return FeatureTable(
        list(FeatureNames(features)), matrix if is_dense(features) else matrix.toarray()
    )
