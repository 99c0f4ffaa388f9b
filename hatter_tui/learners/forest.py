"""Totally randomised trees as features: a point's leaf in each tree is active.

They are grown once for a fit and only their leaves are refitted, which makes the iteration converge
(Ernst, Geurts and Wehenkel, 2005). Each action has trees of its own.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hatter_tui.errors import HatterError, import_extra
from hatter_tui.learners.features import Active, Features, make_features
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.arrays import within
from hatter_tui.world.sampling import non_negative

TREES = 8  # for each action
LEAVES = 1_024  # in one tree, at most
LEAF = -1  # in place of a child


def grow_tree(inputs: ArrayLike, seed: int, **limits: int) -> Any:
    """With one candidate a split ignores the targets, which need only be distinct."""
    tree = import_extra("sklearn.tree", "trees").ExtraTreeRegressor
    return tree(max_features=1, random_state=seed, **limits).fit(
        inputs, np.arange(np.shape(inputs)[0])
    )


class Forest(NamedTuple):
    """Its arrays are by tree and node, and keep their shape, so that a save can hold them."""

    axis: Ints
    threshold: Floats
    children: Ints  # the lower and the higher

    def n_active(self) -> int:
        return len(self.axis)

    def activate(self, points: Floats, row: int, active: Active, slot: int) -> None:
        for tree in range(len(self.axis)):
            node = 0
            while self.children[tree, node, 0] != LEAF:
                higher = points[row, self.axis[tree, node]] > self.threshold[tree, node]
                node = non_negative(self.children[tree, node, 1 if higher else 0])
            active.number[slot, tree] = tree * self.axis.shape[1] + node

    def feature(self, active: Active, slot: int, at: int) -> tuple[int, float]:
        return active.number[slot, at], 1.0

    @property
    def size(self) -> int:
        return self.axis.size

    def name(self, number: int) -> str:
        tree, node = divmod(number, self.axis.shape[1])
        return f"tree {tree + 1} leaf {node}"

    def arrays(self) -> dict[str, np.ndarray[Any, Any]]:
        return self._asdict()

    def is_valid(self, world: World) -> bool:
        """Children come after their parent, so that every walk ends."""
        nodes = np.arange(self.axis.shape[1])[:, None]
        onward = ((self.children > nodes) & (self.children < len(nodes))).all(axis=2)
        leaves = self.children[..., 0] == LEAF
        return bool((onward | leaves).all()) and within(self.axis, world.n_variables)


def new_forest(width: int) -> Forest:
    """Each tree is one leaf."""
    shape = TREES * width, 2 * LEAVES
    return Forest(np.zeros(shape, np.uint8), np.zeros(shape), np.full((*shape, 2), LEAF, np.int32))


def grown_forest(points: Floats, action: Ints, width: int) -> Forest:
    forest = new_forest(width)
    for number in range(len(forest.axis)):
        if len(own := points[action == number // TREES]):
            least = max(4, 4 * len(own) // LEAVES)
            tree = grow_tree(own, number, max_leaf_nodes=LEAVES, min_samples_split=least).tree_
            nodes = number, slice(tree.node_count)
            forest.axis[nodes], forest.threshold[nodes] = tree.feature.clip(0), tree.threshold
            forest.children[nodes] = np.stack([tree.children_left, tree.children_right], axis=1)
    return forest


def point_features(world: World, settings: Mapping[str, Any]) -> Features:
    """What Q is held in: these settings' features, or a forest that a fit has yet to grow."""
    regressor = settings.get("regressor", "linear")
    if regressor == "trees":
        return new_forest(world.width)
    if regressor != "linear":
        raise HatterError(
            "The states of this level are continuous, so its regressor must be linear or trees."
        )
    return make_features(world, settings)
