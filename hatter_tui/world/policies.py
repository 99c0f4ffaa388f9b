"""Policies, as a row of probabilities for each state."""

import numpy as np

from hatter_tui.world.arrays import Bools, Floats

# Values this close, relative to their size, differ only by rounding.
TIE = 1e-12


def best_actions(q: Floats, allowed: Bools, tolerance: float = TIE) -> Bools:
    """The allowed actions that tie for the highest Q, along the last axis."""
    masked = np.where(allowed & ~np.isnan(q), q, -np.inf)
    best = masked.max(axis=-1, keepdims=True)
    margin = tolerance * np.abs(np.where(np.isfinite(best), best, 0.0))
    return np.asarray(allowed & (masked >= best - margin))


def greedy_actions(q: Floats, tried: Bools, real: Bools, tolerance: float = TIE) -> Bools:
    """The best of the tried actions, or every action where none was tried."""
    return np.where(tried.any(axis=-1, keepdims=True), best_actions(q, tried, tolerance), real)


def uniform_over(actions: Bools) -> Floats:
    return np.asarray(actions / actions.sum(axis=-1, keepdims=True), dtype=np.float64)
