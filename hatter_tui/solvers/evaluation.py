"""The exact worth of a fixed policy, given as a row of probabilities for each state."""

import numpy as np

from hatter_tui.solvers.chains import chain_values
from hatter_tui.solvers.episode import episode_reward
from hatter_tui.solvers.model import chain_of, sums
from hatter_tui.solvers.pace import Pace, Progress
from hatter_tui.world import Floats, World

ERROR = 1e-9


@np.errstate(all="ignore")
def evaluate(world: World, policy: Floats, progress: Progress | None = None) -> Floats:
    """V by state. At γ = 1: ±inf where a loop costs or pays, and NaN where there is no limit."""
    return chain_values(chain_of(world, policy), Pace(progress), ERROR) + 0.0


@np.errstate(all="ignore")
def start_value(world: World, policy: Floats, progress: Progress | None = None) -> float:
    """The mean of V over the starts, from only the states that matter to it."""
    chain = chain_of(world, policy)
    return world.start_value(chain_values(chain, Pace(progress), ERROR, world.starts))


@np.errstate(all="ignore")
def expected_score(world: World, policy: Floats, progress: Progress | None = None) -> float:
    """The mean plain return of one episode, cut at `max_steps`: for the best policy, par."""
    chance = sums(world.starts, world.start_probability, world.n_states + 1)
    return episode_reward(chain_of(world, policy), chance, world.max_steps, Pace(progress))
