"""The finite Markov decision process that every level becomes."""

from hatter_tui.world.arrays import Bools, Floats, Ints
from hatter_tui.world.world import MAX_ACTIONS, MAX_STATES, Outcome, World

__all__ = ["MAX_ACTIONS", "MAX_STATES", "Bools", "Floats", "Ints", "Outcome", "World"]
