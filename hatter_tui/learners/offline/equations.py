"""The equations A w = b of LSTD-Q's last evaluation, a few at a time, for showing."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.world.arrays import Floats

Unknown: TypeAlias = tuple[int, int]  # a feature (for a table, a state) and an action


class Equations(NamedTuple):
    """In the features themselves, where the fit works in a basis of its own."""

    model: EmpiricalModel
    policy: Floats
    features: Floats | None  # by state. None for a table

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
