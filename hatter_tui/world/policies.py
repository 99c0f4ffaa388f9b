"""Policies, as a row of probabilities for each state."""

import numpy as np
from numpy.random import Generator

from hatter_tui.world.arrays import Bools, Floats

# Values this close, relative to their size, differ only by rounding.
TIE = 1e-12


def best_actions(q: Floats, allowed: Bools, tolerance: float = TIE) -> Bools:
    """The allowed actions that tie for the highest Q, along the last axis."""
    masked = np.where(allowed & ~np.isnan(q), q, -np.inf)
    best = masked.max(axis=-1, keepdims=True)
    margin = tolerance * np.abs(np.where(np.isfinite(best), best, 0.0))
    return np.asarray(allowed & (masked >= best - margin))


def greedy_actions(
    q: Floats, tried: Bools, failed: Bools, real: Bools, tolerance: float = TIE
) -> Bools:
    """The best of the tried actions, or the untried ones where there is no such action.

    One that has `failed`, by only ever going wrong, does not count while others are untried.
    """
    untried = real & ~tried & ~failed
    unexplored = untried.any(axis=-1, keepdims=True)
    known = tried & ~(failed & unexplored)
    otherwise = np.where(unexplored, untried, real)
    return np.where(known.any(axis=-1, keepdims=True), best_actions(q, known, tolerance), otherwise)


def uniform_over(actions: Bools) -> Floats:
    return np.asarray(actions / actions.sum(axis=-1, keepdims=True), dtype=np.float64)


def epsilon_soft(policy: Floats, real: Bools, epsilon: float) -> Floats:
    """With chance ε any action, as an ε-greedy actor takes."""
    return (1 - epsilon) * policy + epsilon * uniform_over(real)


def preferred(policy: Floats, real: Bools) -> Bools:
    """The likeliest actions, and none where the policy has no preference at all."""
    likeliest = policy >= policy.max(axis=1, keepdims=True)
    indifferent = (likeliest == real).all(axis=1) & (real.sum(axis=1) > 1)
    return np.asarray(likeliest & ~indifferent[:, None])


def draw_action(policy: Floats, state: int, rng: Generator) -> int:
    return int(rng.choice(policy.shape[1], p=policy[state]))
