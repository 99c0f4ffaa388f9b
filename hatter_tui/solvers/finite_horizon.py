"""Best play when the episode's step limit counts: backward induction, and par."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hatter_tui.solvers.exact import AIM, Solution
from hatter_tui.solvers.iteration import ConvergenceMonitor, iterate
from hatter_tui.solvers.model import (
    Model,
    action_values,
    bounds,
    by_pair,
    following,
    keeping,
    model_of,
    owners,
    places,
    select,
    sums,
)
from hatter_tui.solvers.numerics.episode_reward import BLOCK, episode_reward, is_never_cut
from hatter_tui.solvers.numerics.graph import UNREACHED, distances_from
from hatter_tui.solvers.numerics.sweep_order import outward
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.threads import Progress
from hatter_tui.world import Floats, World
from hatter_tui.world.policies import TIE

FEW_BACKUPS = 2_000_000  # outcomes visited, in all, for which no short cut is worth trying


def backward_induction(model: Model, meter: WorkMeter) -> Iterator[tuple[Floats, Floats]]:
    """Q by pair and V by state with one step left, then with two, and so on without end."""
    values, settled = np.zeros(model.n_states), False
    while not settled:
        meter.report()
        q, before = action_values(model, values), values
        values = np.maximum.reduceat(q, model.pairs[:-1])
        settled = np.array_equal(values, before)
        yield q, values
    while True:
        yield q, values


@np.errstate(all="ignore")
def par_of(world: World, solution: Solution, progress: Progress | None = None) -> float:
    """The best policy's mean score in one episode. Among tied actions it takes the best scorer."""
    meter, steps = WorkMeter(progress), world.max_steps
    model, chance = _best_actions_only(world, solution, meter)
    if len(model.reward) == model.n_states:
        return episode_reward(model, chance, steps, meter)
    if steps * model.n_outcomes > FEW_BACKUPS:
        ordered, estimate, place = outward(model, meter)
        settled = iterate(ordered, estimate, ConvergenceMonitor(AIM, meter), meter)
        if settled and _ends_in_time(
            following(ordered, estimate.choice), estimate.values, steps, meter
        ):
            return float(chance @ estimate.values[place])
    return float(chance[:-1] @ _values_with(steps, model, meter))


def _best_actions_only(world: World, solution: Solution, meter: WorkMeter) -> tuple[Model, Floats]:
    """Undiscounted, over the states that they reach. With it, the chance of starting in each."""
    values = solution.values[:, None]
    tied = solution.best | (solution.q >= values - 2 * AIM - TIE * np.abs(values))
    model = keeping(model_of(replace(world, gamma=1.0)), (tied & world.real).ravel())
    reached = distances_from(model, world.starts, meter)[:-1] != UNREACHED
    kept, place = np.flatnonzero(reached[owners(model.pairs)]), places(reached)
    model = select(model, kept, bounds(np.diff(model.pairs)[reached]), place)
    return model, sums(place[world.starts], world.start_probability, model.n_states + 1)


def _ends_in_time(chain: Model, values: Floats, steps: int, meter: WorkMeter) -> bool:
    """Where every step costs, the values bound an episode's mean length, with no further sweeps.

    By Markov's inequality, an episode outlasts 100 times that bound with a chance under e^−36.
    """
    least_cost = -chain.reward.max()
    if least_cost > 0 and steps * least_cost > -100 * values.min():
        return True
    return is_never_cut(chain, steps, meter)


def _values_with(steps: int, model: Model, meter: WorkMeter) -> Floats:
    """V with so many steps left. Once V only grows at a steady rate, the rest is multiplied out."""
    start = np.zeros(model.n_states), np.full(model.n_states, np.nan)
    marks = dict.fromkeys((1, BLOCK), start)  # by period: V and its gain, one period ago
    values = start[0]
    for left, (_, values) in zip(
        range(steps - 1, -1, -1), backward_induction(model, meter), strict=False
    ):
        for period, (earlier, earlier_gain) in marks.items():
            if left % period == 0:
                gain = values - earlier
                noise = TIE * np.abs(values).max()
                if np.abs(gain - earlier_gain).max() <= noise and _is_lasting(gain, model, noise):
                    return np.asarray(values + gain * (left // period))
                marks[period] = values, gain
    return values


def _is_lasting(gain: Floats, model: Model, noise: float) -> bool:
    """No action leads to states that gain faster, which would be worth taking in the long run."""
    next_gain = by_pair(model, np.append(gain, 0.0)[model.next_state])
    return bool((next_gain <= gain[owners(model.pairs)] + noise).all())
