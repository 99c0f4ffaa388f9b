"""LSPI and fitted Q as learners that drive: they count their samples, and refit on all of them."""

from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.learners.actors import UNTRIED
from hatter_tui.learners.actors import choose as choose_by_actor
from hatter_tui.learners.agent import Agent, Step
from hatter_tui.learners.learner import ACTING, Learner, Settings, Timing
from hatter_tui.learners.memory import within
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.matching import Matching
from hatter_tui.world.sampling import Dynamics, draw_below, dynamics_of


class Tally(NamedTuple):
    """Each distinct transition, filed under the first of the world's outcomes that is like it."""

    dynamics: Dynamics
    times: Ints
    reward_sum: Floats

    def is_valid(self, world: World) -> bool:
        return within(self.times, 2**62) and bool(np.isfinite(self.reward_sum).all())

    def carry(self, old: "Tally", matching: Matching) -> None:
        matching.carry_tallies(old.times, self.times)
        matching.carry_tallies(old.reward_sum, self.reward_sum)


def new_tally(world: World, settings: Settings) -> Tally:
    outcomes = len(world.reward)
    return Tally(dynamics_of(world), np.zeros(outcomes, np.int64), np.zeros(outcomes))


def update(agent: Agent, step: Step) -> None:
    dynamics, times, reward_sum = agent.memory
    pair = step.state * dynamics.width + step.action
    for outcome in range(dynamics.first[pair], dynamics.first[pair + 1]):
        if dynamics.next_state[outcome] == step.next_state:
            times[outcome] += 1
            reward_sum[outcome] += step.reward
            agent.updates[step.state, step.action] += 1
            break


def choose(agent: Agent, state: int) -> tuple[int, int]:
    """An untried action first: a fit knows nothing of those, so nothing else would lead there."""
    untried = 0
    for action in range(agent.n_actions[state]):
        untried += 0 if agent.updates[state, action] else 1
    if untried:
        skip = draw_below(untried, agent.rng)
        for action in range(agent.n_actions[state]):
            if agent.updates[state, action] == 0:
                if skip == 0:
                    return action, UNTRIED
                skip -= 1
    return choose_by_actor(agent, state)


def _imported_on_use(name: str) -> Callable[..., Any]:
    """The fits need the solvers, which a command with another learner should not wait for."""
    path = f"hatter_tui.learners.offline.{name}:{name}"
    return lambda *arguments, **options: resolve_name(path)(*arguments, **options)


_FITTING = (*ACTING, "features", "degree", "centres", "iterations", "refit_every")

LSPI = Learner(
    name="lspi",
    title="LSPI",
    summary="Solves for a policy's Q from all its samples at once, improves it, and repeats.",
    kind=("model-free", "off-policy", "offline", "batch"),
    rule="w ← A⁻¹b, with A = Σφ(φ − γφ′)ᵀ and b = Σφr",
    update=update,
    choose=choose,
    memory=new_tally,
    timing=Timing.IN_BATCHES,
    fit=_imported_on_use("lspi"),
    settings=_FITTING,
)

FQI = replace(
    LSPI,
    name="fqi",
    title="Fitted Q",
    summary="Value iteration on samples: fits a regressor to one-step targets, again and again.",
    rule="Q ← fit of r + γ max Q′",
    fit=_imported_on_use("fqi"),
    settings=("regressor", *_FITTING),
)
