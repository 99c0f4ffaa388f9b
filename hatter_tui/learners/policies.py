"""A policy of either kind: probabilities by state, or the greedy actions of a Q with features."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from hatter_tui.learners.features import LinearQ
from hatter_tui.world import Floats
from hatter_tui.world.policies import best_actions, draw_action, uniform_over

Policy: TypeAlias = Floats | LinearQ


def action_under(policy: Policy, state: int, point: Sequence[float], rng: Generator) -> int:
    if isinstance(policy, LinearQ):
        [q] = policy.at(np.array([point]))
        best = best_actions(q, np.ones(len(q), np.bool_), 0.0)
        return draw_action(uniform_over(best)[None], 0, rng)
    return draw_action(policy, state, rng)
