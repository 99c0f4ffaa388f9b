"""Regressors for continuous states: least squares on features, and trees."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.learners.features import (
    FeatureNames,
    Features,
    LinearQ,
    active_at,
    as_matrix,
    even_weights,
    is_dense,
    weighted_sums,
)
from hatter_tui.learners.forest import TREES, grown_forest, point_features
from hatter_tui.learners.offline.batch_model import PointModel
from hatter_tui.learners.offline.equations import PointEquations
from hatter_tui.learners.offline.features import MAX_WEIGHTS
from hatter_tui.learners.offline.regressors import LeastSquares, Regressor
from hatter_tui.world import Bools, Floats
from hatter_tui.world.simulator import AFTER, BEFORE

# Pulls each weight towards the value of the unknown. Sparse ones, with few samples, need more.
DENSE_RIDGE, SPARSE_RIDGE = 1e-6, 1e-2
MAX_SPARSE_WEIGHTS = 20_000  # that the data touches


NEAR = 0.05  # of a variable's range


class OnPoints(Regressor):
    """Q is linear in some features. A weight that the data never touches stays as it began."""

    model: PointModel
    tolerance = 1e-4

    def __init__(self, model: PointModel, features: Features) -> None:
        super().__init__(model)
        self.feature_names, self._features = FeatureNames(features), features
        self.phi, self.next_phi = (
            as_matrix(features, active_at(features, model.points[:, which]))
            for which in (BEFORE, AFTER)
        )
        self.first = even_weights(features, model.world.width, model.unknown)
        self.weights = self.first.copy()
        self._of_cells = active_at(features, model.world.coordinates)

    def next_q(self) -> Floats:
        return np.ascontiguousarray(self.weights.T @ self.next_phi.T)

    def snapshot(self) -> tuple[Floats, Floats]:
        return np.nan_to_num(weighted_sums(self._of_cells, self.weights)), self.weights.copy()

    def findings(self) -> dict[str, Any]:
        held = LinearQ(self._features, self.weights)
        return {"held": held, "reached": self.model.world.real & self._reached()[:, None]}

    def _reached(self) -> Bools:
        """The cells that share a feature with the data. Dense ones say wild things far from it."""
        if not is_dense(self._features):
            touched = np.asarray(self.phi.sum(axis=0) > 0, np.float64)[:, None]
            return np.asarray(weighted_sums(self._of_cells, touched)[:, 0] > 0)
        world = self.model.world
        assert world.simulator
        near = np.bincount(self.model.state, minlength=world.n_states).reshape(
            world.simulator.shape
        )
        for axis, cells in enumerate(near.shape):
            close = np.abs(np.subtract.outer(range(cells), range(cells))) <= NEAR * cells
            near = np.moveaxis(np.tensordot(close, near, (1, axis)), 0, axis)
        return np.asarray(near.ravel() > 0)


class PointLinear(OnPoints, LeastSquares):
    """Each action has a block of φ and of w to itself: the features that its samples touch."""

    def __init__(self, model: PointModel, features: Features) -> None:
        super().__init__(model, features)
        self._dense, everything = is_dense(features), np.arange(features.size)
        by_action = [self.phi[rows] for rows in model.rows]
        self._own = [everything if self._dense else np.unique(phi.indices) for phi in by_action]
        most = MAX_WEIGHTS if self._dense else MAX_SPARSE_WEIGHTS
        if (size := sum(map(len, self._own))) > most:
            raise HatterError(
                f"This data would fit {size:,} weights, and the limit is {most:,}. "
                "Choose fewer features, or fqi with trees."
            )
        pairs = zip(by_action, self._own, strict=True)
        self._phi = [(phi if self._dense else phi[:, own]).T for phi, own in pairs]
        self._edges = np.cumsum([len(own) for own in self._own])[:-1]

    def _joined(self, blocks: list[list[Any]]) -> Any:
        if self._dense:
            return np.block(blocks)
        from scipy.sparse import block_array

        return block_array(blocks, format="csc")

    @cached_property
    def _sum_phi_phi(self) -> Any:
        sums = [phi @ phi.T for phi in self._phi]
        if self._dense:  # which needs no SciPy
            blocks = np.block([[each * (each is own) for each in sums] for own in sums])
            return blocks + DENSE_RIDGE * np.eye(len(blocks))
        from scipy.sparse import block_diag, eye_array

        blocks = block_diag(sums, "csc")
        return blocks + SPARSE_RIDGE * eye_array(blocks.shape[0])

    def equations(self, policy: Floats) -> PointEquations | None:
        return PointEquations(self.model, policy, self.phi, self.next_phi) if self._dense else None

    def sum_phi_phi(self) -> Any:
        return self._sum_phi_phi

    def sum_phi_next_phi(self, policy: Floats) -> Any:
        chances, actions = policy * self.model.goes_on, range(len(policy))
        return self._joined([[self._block(a, b, chances[b]) for b in actions] for a in actions])

    def _block(self, action: int, next_action: int, chances: Floats) -> Any:
        """Over the samples of one action after which the policy may take another."""
        rows = self.model.rows[action]
        some = rows.start + np.flatnonzero(chances[rows] > 0)
        if not self._dense:
            phi = self.phi[some][:, self._own[action]].T * chances[some]
            return phi @ self.next_phi[some][:, self._own[next_action]]
        phi, weights = self.phi.take(some, axis=0).T, chances[some]
        return (phi if (weights == 1).all() else phi * weights) @ self.next_phi.take(some, axis=0)

    def rewards(self) -> Floats:
        """w is measured from the `first` weights, so rewards are from what those foretell."""
        model = self.model
        return model.reward + model.gamma * model.unknown * model.goes_on

    def sum_phi_times(self, targets: Floats) -> Floats:
        above = targets - self.model.unknown
        return np.concatenate(
            [phi @ above[r] for phi, r in zip(self._phi, self.model.rows, strict=True)]
        )

    def solve(self, a: Any, b: Floats) -> Floats:
        return self._solver(a)(b)

    def _solver(self, a: Any) -> Callable[[Floats], Floats]:
        if self._dense:
            return cast(Callable[[Floats], Floats], partial(np.linalg.solve, a))
        from scipy.sparse.linalg import splu

        return cast(Callable[[Floats], Floats], splu(a.tocsc(), "MMD_AT_PLUS_A", 0.01).solve)

    def q_of(self, w: Floats) -> Floats:
        for action, (own, part) in enumerate(zip(self._own, np.split(w, self._edges), strict=True)):
            self.weights[own, action] = self.first[own, action] + part
        return self.next_q()

    @cached_property
    def _least_squares(self) -> Callable[[Floats], Floats]:
        return self._solver(self._sum_phi_phi)

    def fit(self, targets: Floats) -> Floats:
        return self.q_of(self._least_squares(self.sum_phi_times(targets)))


class PointTrees(OnPoints):
    """Q is the mean, over an action's trees, of the mean target in a leaf."""

    def __init__(self, model: PointModel) -> None:
        forest = grown_forest(model.points[:, BEFORE], model.action, model.world.width)
        super().__init__(model, forest)
        self.weights[:] = 0.0
        each = forest.size // model.world.width
        self._leaves = [slice(a * each, (a + 1) * each) for a in range(model.world.width)]
        self._phi = [self.phi[r][:, own].T for r, own in zip(model.rows, self._leaves, strict=True)]
        self._next_phi = [self.next_phi[:, own] for own in self._leaves]
        self._counts = [np.maximum(phi.sum(axis=1), 1) for phi in self._phi]

    def fit(self, targets: Floats) -> Floats:
        model, q = self.model, self.model.zeros()
        for action, (rows, leaves) in enumerate(zip(model.rows, self._leaves, strict=True)):
            above = self._phi[action] @ (targets[rows] - model.unknown) / self._counts[action]
            self.weights[leaves, action] = means = (model.unknown + above) / TREES
            q[action] = self._next_phi[action] @ means
        return q


def point_regressor(model: PointModel, kind: Any, settings: Mapping[str, Any]) -> Regressor:
    features = point_features(model.world, {**settings, "regressor": kind})
    return PointTrees(model) if kind == "trees" else PointLinear(model, features)
