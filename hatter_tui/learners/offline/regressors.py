"""Regressors that hold Q: a table, linear features, trees, or any from scikit-learn.

Each is fitted to one target for each covered pair, weighted by its count.
"""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from hatter_tui.errors import HatterError, import_extra
from hatter_tui.learners.forest import TREES, grow_tree
from hatter_tui.learners.offline.batch_model import BatchModel
from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.learners.offline.equations import Equations, PointEquations
from hatter_tui.learners.offline.features import FeatureTable, feature_table, scaled_coordinates
from hatter_tui.settings.table import setting
from hatter_tui.world import Floats, Ints

CHUNK_CELLS = 1 << 20  # features gathered at once

RIDGE = 1e-6  # at γ = 1, features can make LSTD-Q singular even for a policy that ends


class Regressor:
    feature_names: Sequence[str] = ()
    features: Floats | None = None  # by state, if Q is linear in some
    generalises = True
    averages = False  # each pair's Q is a mean of targets, so iterating cannot diverge by itself
    tolerance = 1e-9  # of the largest |Q|: a smaller change is none

    def __init__(self, model: BatchModel) -> None:
        self.model = model

    def equations(self, policy: Floats) -> Equations | PointEquations | None:
        """Those that LSTD-Q solves for this policy, if a corner of them is worth showing."""
        return Equations(cast(EmpiricalModel, self.model), policy, self.features)

    def findings(self) -> dict[str, Any]:
        """Any further fields of its `Fit`."""
        return {}

    def fit(self, targets: Floats) -> Floats:
        """Fit the targets, and return the fitted Q of the same pairs."""
        raise NotImplementedError

    def snapshot(self) -> tuple[Floats, Floats | None]:
        """The whole Q-table of the last fit, and its weights if it has any."""
        raise NotImplementedError

    def pairs_by_action(self) -> dict[int, Ints]:
        actions = self.model.action
        return {each: np.flatnonzero(actions == each) for each in np.unique(actions).tolist()}


class LeastSquares(Regressor):
    """One whose Q is linear in features, with the sums over its samples that LSTD-Q needs."""

    def sum_phi_phi(self) -> Any:
        raise NotImplementedError

    def sum_phi_next_phi(self, policy: Floats) -> Any:
        raise NotImplementedError

    def sum_phi_times(self, targets: Floats) -> Floats:
        raise NotImplementedError

    def rewards(self) -> Floats:
        return self.model.reward

    def solve(self, a: Any, b: Floats) -> Floats:
        return np.asarray(np.linalg.solve(a, b))

    def q_of(self, w: Floats) -> Floats:
        """Take these weights, and give their Q."""
        raise NotImplementedError


class Exact(Regressor):
    """The mean target of each pair: least squares on tabular features."""

    model: EmpiricalModel
    generalises, averages, tolerance = False, True, 1e-12

    def __init__(self, model: EmpiricalModel) -> None:
        super().__init__(model)
        self.feature_names = model.world.state_names

    def fit(self, targets: Floats) -> Floats:
        self.q = targets
        return targets

    def snapshot(self) -> tuple[Floats, Floats]:
        table = self.model.table(self.q)
        return table, table


class StateLinear(LeastSquares):
    """Least squares, in a basis that is orthonormal on the data, so never singular.

    Each action has a block of φ and of w to itself.
    """

    model: EmpiricalModel
    features: Floats

    def __init__(self, model: EmpiricalModel, features: FeatureTable) -> None:
        super().__init__(model)
        self.feature_names, self.features = features
        self._weights = np.zeros((len(features.names), model.world.width))
        self.bases: dict[int, Floats] = {}  # by action: weights = basis @ coefficients
        for action, pairs in self.pairs_by_action().items():
            states = model.state[pairs]
            sizes, directions = np.linalg.eigh(self.moments(states, states, model.count[pairs]))
            spanned = sizes > 1e-11 * sizes[-1]
            self.bases[action] = directions[:, spanned] / np.sqrt(sizes[spanned])
        self._edges = np.cumsum([0, *(basis.shape[1] for basis in self.bases.values())])

    def moments(self, left: Ints, right: Ints, counts: Floats) -> Floats:
        """The sum of count × φ(left) φ(right)ᵀ."""
        size = len(self.feature_names)
        total, rows = np.zeros((size, size)), CHUNK_CELLS // size
        for begin in range(0, len(counts), rows):
            part = slice(begin, begin + rows)
            total += (self.features[left[part]].T * counts[part]) @ self.features[right[part]]
        return total

    def sum_phi_phi(self) -> Floats:
        """Σ φφᵀ over the samples, which in this basis is the identity."""
        return np.eye(self._edges[-1]) * (1 + (RIDGE if self.model.gamma == 1 else 1e-12))

    def sum_phi_next_phi(self, policy: Floats) -> Floats:
        """Σ φφ′ᵀ, where φ′ is of the next state and the policy's action there."""
        model, edges = self.model, self._edges
        chances = np.zeros((model.world.width, model.size))
        chances[model.action, model.owner] = policy
        blocks = list(zip(self.bases.items(), map(slice, edges, edges[1:]), strict=True))
        total, link_action = np.zeros((edges[-1], edges[-1])), model.action[model.source]
        for (action, basis), rows in blocks:
            links = np.flatnonzero((link_action == action) & (model.target < model.size))
            source, target = model.source[links], model.target[links]
            states, next_states = model.state[source], model.states[target]
            counts = model.count[source] * model.probability[links]
            for (next_action, next_basis), columns in blocks:
                weights = counts * chances[next_action, target]
                if len(used := np.flatnonzero(weights)):
                    moments = self.moments(states[used], next_states[used], weights[used])
                    total[rows, columns] = basis.T @ moments @ next_basis
        return total

    def sum_phi_times(self, targets: Floats) -> Floats:
        """Σ φ × target. In this basis that is also the w of the least-squares fit."""
        model = self.model
        sums = np.zeros(model.world.real.shape)
        sums[model.state, model.action] = model.count * targets
        moments = self.features.T @ sums
        return np.concatenate([basis.T @ moments[:, a] for a, basis in self.bases.items()])

    def q_of(self, w: Floats) -> Floats:
        """Take these weights. Gives φᵀw for each covered pair."""
        coefficients = np.split(w, self._edges[1:-1])
        for (action, basis), each in zip(self.bases.items(), coefficients, strict=True):
            self._weights[:, action] = basis @ each
        return (self.features @ self._weights)[self.model.state, self.model.action]

    def fit(self, targets: Floats) -> Floats:
        return self.q_of(self.sum_phi_times(targets))

    def snapshot(self) -> tuple[Floats, Floats]:
        table = np.full(self.model.world.real.shape, self.model.pessimistic)
        table[:, list(self.bases)] = self.features @ self._weights[:, list(self.bases)]
        return table, self._weights.copy()


class Trees(Regressor):
    """Totally randomised trees, as in `forest.py`, grown until each pair has a leaf of its own."""

    model: EmpiricalModel
    averages, tolerance = True, 1e-12

    def __init__(self, model: EmpiricalModel) -> None:
        super().__init__(model)
        inputs = _coordinates(model).astype(np.float32)
        self._leaves = np.zeros((TREES, *model.world.real.shape), dtype=np.int32)  # 0: no data
        for seed, leaves in enumerate(self._leaves):
            for action, pairs in self.pairs_by_action().items():
                tree = grow_tree(inputs[model.state[pairs]], seed * model.world.width + action)
                leaves[:, action] = 1 + leaves.max() + tree.apply(inputs)
        self._own = self._leaves[:, model.state, model.action].copy()
        totals = (np.bincount(own, model.count)[own] for own in self._own)
        self._shares = [model.count / total for total in totals]

    def _means(self, wanted: Ints) -> Floats:
        total = np.zeros(wanted.shape[1:])
        for own, share, leaves in zip(self._own, self._shares, wanted, strict=True):
            means = np.bincount(own, share * self._targets)
            means[0] = self.model.pessimistic
            total += means[leaves]
        return total / TREES

    def fit(self, targets: Floats) -> Floats:
        self._targets = targets
        return self._means(self._own)

    def snapshot(self) -> tuple[Floats, None]:
        return self._means(self._leaves), None


class Estimator(Regressor):
    """Any scikit-learn regressor, on the coordinates: a fresh copy for each action, each time."""

    model: EmpiricalModel

    def __init__(self, model: EmpiricalModel, estimator: Any) -> None:
        super().__init__(model)
        if not all(hasattr(estimator, method) for method in ("fit", "predict", "get_params")):
            raise HatterError(f"{estimator!r} is not a scikit-learn regressor.")
        clone = import_extra("sklearn.base", "trees").clone
        takes = import_extra("sklearn.utils.validation", "trees").has_fit_parameter
        seeds = {
            name: 0
            for name, value in estimator.get_params().items()
            if name.endswith("random_state") and value is None
        }
        self._clone, self._seeded = clone, clone(estimator).set_params(**seeds)
        self._weighted, self._inputs = takes(estimator, "sample_weight"), _coordinates(model)

    def fit(self, targets: Floats) -> Floats:
        model = self.model
        self._table = model.table(targets)
        for action, pairs in self.pairs_by_action().items():
            weights = {"sample_weight": model.count[pairs]} if self._weighted else {}
            estimator = self._clone(self._seeded)
            estimator.fit(self._inputs[model.state[pairs]], targets[pairs], **weights)
            self._table[:, action] = estimator.predict(self._inputs)
        return self._table[model.state, model.action]

    def snapshot(self) -> tuple[Floats, None]:
        return np.nan_to_num(self._table, nan=self.model.pessimistic), None


def make_regressor(model: EmpiricalModel, kind: Any, settings: Mapping[str, Any]) -> Regressor:
    if not isinstance(kind, str):
        return Estimator(model, kind)
    if kind == "trees":
        return Trees(model)
    if kind == "exact" or setting(settings, "features") == "tabular":
        return Exact(model)
    return StateLinear(model, feature_table(model.world, settings))


def _coordinates(model: EmpiricalModel) -> Floats:
    values = scaled_coordinates(model.world)
    return values if values.size else np.zeros((len(values), 1))
