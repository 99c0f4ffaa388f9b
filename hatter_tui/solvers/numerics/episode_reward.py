"""The mean reward of an episode of limited length, by following where the player may be."""

import math
from typing import NamedTuple

import numpy as np

from hatter_tui.jit import Kernel
from hatter_tui.solvers.model import Model, within
from hatter_tui.solvers.numerics.graph import UNREACHED, distances_from
from hatter_tui.solvers.numerics.linear import DENSE, solve_chain, swept_horizon
from hatter_tui.solvers.numerics.sweep_order import outward
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Floats, Ints

NEGLIGIBLE = 1e-19  # a chance too small to follow
BLOCK = 840  # steps: a multiple of every period up to 8


class StateDistribution(NamedTuple):
    """Where the player may be, with what chance, and room for the next step."""

    states: Ints
    chances: Floats
    arriving: Ints
    inflow: Floats  # by state


def episode_reward(chain: Model, chance: Floats, steps: int, meter: WorkMeter) -> float:
    """`chance` is that of starting in each state, with a cell for the end."""
    if not chain.reward.any():
        return 0.0
    if steps > BLOCK and chain.n_states > DENSE:
        uncut = _reward_if_never_cut(chain, chance, steps, meter)
        if uncut is not None:
            return uncut
    blocks, odd_steps = divmod(steps, BLOCK)
    total, chance = _walk(chain, chance, odd_steps, meter)
    for done in range(blocks):
        if not chance.any():
            break
        earned, after = _walk(chain, chance, BLOCK, meter)
        kept = min(after.sum() / chance.sum(), 1.0)
        if np.abs(after - kept * chance).sum() < 1e-13:  # every later block is like this one
            left = blocks - done
            alike = left if kept > 1 - 1e-13 else -np.expm1(left * np.log(kept)) / (1 - kept)
            return float(total + earned * alike)
        total, chance = total + earned, after
        meter.report(done / blocks)
    return float(total)


def is_never_cut(ordered: Model, steps: int, meter: WorkMeter) -> bool:
    """If episodes are short even when late steps count e^30 times over, the cut is never met."""
    return swept_horizon(ordered._replace(gamma=math.exp(30 / steps)), meter) < np.inf


def _reward_if_never_cut(
    chain: Model, chance: Floats, steps: int, meter: WorkMeter
) -> float | None:
    states = np.flatnonzero(distances_from(chain, chance.nonzero()[0], meter)[:-1] != UNREACHED)
    if len(states) <= DENSE:
        return None
    ordered, _, place = outward(within(chain, states)._replace(gamma=1.0), meter)
    if not is_never_cut(ordered, steps, meter):
        return None
    return float(chance[states] @ solve_chain(ordered, meter)[place[:-1]])


def _walk(chain: Model, chance: Floats, steps: int, meter: WorkMeter) -> tuple[float, Floats]:
    room = len(chance)
    distribution = StateDistribution(
        np.empty(room, np.uint32), np.empty(room), np.empty(room, np.uint32), np.zeros(room)
    )
    states = (chance > 0).nonzero()[0]
    size, total = len(states), 0.0
    distribution.states[:size], distribution.chances[:size] = states, chance[states]
    while steps and size:
        work = meter.slice_for(_ADVANCE)
        earned, size, steps = meter.pick(_ADVANCE, work)(chain, distribution, size, steps, work)
        total += earned
    distribution.inflow[distribution.states[:size]] = distribution.chances[:size]
    return total, distribution.inflow


def _advance(
    chain: Model, distribution: StateDistribution, size: int, steps: int, work: int
) -> tuple[float, int, int]:
    """Returns the reward earned, the number of states occupied, and the steps still to take."""
    earned, end = 0.0, len(chain.reward)
    while steps > 0 and size > 0 and work > 0:
        arrived, paid = 0, 0.0
        for i in range(size):
            state, chance = distribution.states[i], distribution.chances[i]
            paid += chance * chain.reward[state]
            work -= 2 + int(chain.first[state + 1] - chain.first[state])
            for k in range(np.uint32(chain.first[state]), np.uint32(chain.first[state + 1])):
                onward, flow = np.uint32(chain.next_state[k]), chance * chain.probability[k]
                if distribution.inflow[onward] == 0 and flow > 0:
                    distribution.arriving[arrived] = onward
                    arrived += 1
                distribution.inflow[onward] += flow
        earned, steps, size = earned + paid, steps - 1, 0
        for i in range(arrived):
            state = distribution.arriving[i]
            if state != end and distribution.inflow[state] > NEGLIGIBLE:
                distribution.states[size] = state
                distribution.chances[size] = distribution.inflow[state]
                size += 1
            distribution.inflow[state] = 0.0
    return earned, size, steps


_ADVANCE = Kernel(_advance)
