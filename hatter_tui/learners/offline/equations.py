"""The equations A w = b of LSTD-Q's last evaluation, a few at a time, for showing."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from hatter_tui.learners.offline.batch_model import PointModel
from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.world.arrays import Floats

Unknown: TypeAlias = tuple[int, int]  # a feature (for a table, a state) and an action


class Equations(NamedTuple):
    """In the features themselves, where the fit works in a basis of its own."""

    model: EmpiricalModel
    policy: Floats
    features: Floats | None  # by state. None for a table

    @property
    def is_tabular(self) -> bool:
        return self.features is None

    def block(self, unknowns: Sequence[Unknown]) -> tuple[Floats, Floats]:
        """The rows and columns of A for these weights, and their entries of b."""
        model = self.model
        phi = np.array([self._phi(*each) for each in unknowns])  # a row each, by covered pair
        next_phi = np.array([model.at_next_state(model.by_state(self.policy * row)) for row in phi])
        counted = phi * model.count
        return counted @ (phi - model.gamma * next_phi).T, counted @ model.reward

    def _phi(self, feature: int, action: int) -> Floats:
        states = self.model.state
        of_state = states == feature if self.features is None else self.features[states, feature]
        return np.asarray(of_state * (self.model.action == action), np.float64)


class PointEquations(NamedTuple):
    """The same where states are continuous, and features dense."""

    model: PointModel
    policy: Floats
    phi: Floats  # by sample
    next_phi: Floats
    is_tabular: bool = False

    def block(self, unknowns: Sequence[Unknown]) -> tuple[Floats, Floats]:
        model, (features, actions) = self.model, np.array(unknowns).T
        phi = self.phi.T[features] * (model.action == actions[:, None])
        next_phi = model.at_next_state(self.next_phi.T[features] * self.policy[actions])
        return phi @ (phi - model.gamma * next_phi).T, phi @ model.reward
