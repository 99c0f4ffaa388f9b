"""The exact worth of a fixed policy, given as a row of probabilities for each state."""

from typing import NamedTuple

import numpy as np

from hatter_tui.solvers.model import Model, chain_of, sums, within
from hatter_tui.solvers.numerics.chains import chain_values, trapped_states
from hatter_tui.solvers.numerics.episode_reward import episode_reward
from hatter_tui.solvers.numerics.graph import UNREACHED, components, distances_from
from hatter_tui.solvers.numerics.linear import solve_chain
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.threads import Progress
from hatter_tui.world import Floats, Ints, World

ERROR = 1e-9
NEIGHBOURHOOD, GROWTH = 3000, 4  # states at first, and how many times more at each try


@np.errstate(all="ignore")
def evaluate(world: World, policy: Floats, progress: Progress | None = None) -> Floats:
    """V by state. At γ = 1: ±inf where a loop costs or pays, and NaN where there is no limit."""
    return chain_values(chain_of(world, policy), WorkMeter(progress), ERROR) + 0.0


class PolicyValue(NamedTuple):
    value: float  # of the start: exact and discounted
    never_ends: bool  # there is some chance that play goes round for ever


def start_value(world: World, policy: Floats, progress: Progress | None = None) -> float:
    """The mean of V over the starts, from only the states that matter to it."""
    return _start_value(world, chain_of(world, policy), WorkMeter(progress))


def policy_value(world: World, policy: Floats, progress: Progress | None = None) -> PolicyValue:
    """`start_value`, and whether play ends, which a discounted value does not show."""
    chain, meter = chain_of(world, policy), WorkMeter(progress)
    return PolicyValue(_start_value(world, chain, meter), _never_ends(world, chain, meter))


def never_ends(world: World, policy: Floats) -> bool:
    return _never_ends(world, chain_of(world, policy), WorkMeter())


def _never_ends(world: World, chain: Model, meter: WorkMeter) -> bool:
    return not world.can_end or bool(
        trapped_states(chain, components(chain, meter, world.starts)).any()
    )


@np.errstate(all="ignore")
def _start_value(world: World, chain: Model, meter: WorkMeter) -> float:
    values = _nearby_values(chain, world.starts, meter)
    if values is None:
        values = chain_values(chain, meter, ERROR, world.starts)
    return world.start_value(values)


def _nearby_values(chain: Model, starts: Ints, meter: WorkMeter) -> Floats | None:
    """Values from a neighbourhood of the starts, if the discount hides all that lies beyond."""
    size = NEIGHBOURHOOD
    if chain.gamma == 1 or chain.n_states < GROWTH * size:
        return None
    distance = distances_from(chain, starts, meter)[:-1]
    inside_radius = np.bincount(distance[distance != UNREACHED]).cumsum()
    most = np.abs(chain.reward).max() / (1 - chain.gamma)
    while GROWTH * size <= inside_radius[-1]:
        radius = inside_radius.searchsorted(size)
        states = np.flatnonzero((distance != UNREACHED) & (distance <= radius))
        near = within(chain, states)
        doubt = near._replace(reward=np.where(distance[states] == radius, most, 0.0))
        if solve_chain(doubt, meter, ERROR)[distance[states] == 0].max() < 2 * ERROR:
            values = np.zeros(chain.n_states)
            values[states] = solve_chain(near, meter, ERROR)
            return values
        size *= GROWTH
    return None


@np.errstate(all="ignore")
def expected_score(world: World, policy: Floats, progress: Progress | None = None) -> float:
    """The mean plain return of one episode, cut at `max_steps`."""
    chance = sums(world.starts, world.start_probability, world.n_states + 1)
    return episode_reward(chain_of(world, policy), chance, world.max_steps, WorkMeter(progress))
