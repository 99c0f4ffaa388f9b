"""LSPI and fitted Q as learners that drive: they keep their samples, and refit on all of them."""

from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hatter_tui.learners.actors import UNTRIED
from hatter_tui.learners.actors import choose as choose_by_actor
from hatter_tui.learners.agent import Agent, Step
from hatter_tui.learners.learner import ACTING, FEATURES, Learner, Settings, Timing
from hatter_tui.learners.sample_store import SampleStore, new_store
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.arrays import within
from hatter_tui.world.matching import Matching
from hatter_tui.world.sampling import Dynamics, draw_below, dynamics_of

if TYPE_CHECKING:
    from hatter_tui.learners.offline.samples import Samples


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

    def by_pair(self, world: World) -> Ints:
        return np.bincount(world.pair_of_outcome, self.times, world.real.size).reshape(
            -1, world.width
        )

    def samples(self, world: World) -> "Samples":
        from hatter_tui.learners.offline.samples import Samples

        return Samples.from_counts(world, self.times, self.reward_sum)

    def keep(self, agent: Agent, step: Step) -> None:
        pair = step.state * self.dynamics.width + step.action
        for outcome in range(self.dynamics.first[pair], self.dynamics.first[pair + 1]):
            if self.dynamics.next_state[outcome] == step.next_state:
                self.times[outcome] += 1
                self.reward_sum[outcome] += step.reward
                agent.updates[step.state, step.action] += 1
                break

    def seeks_untried(self) -> bool:
        return True


def new_memory(world: World, settings: Settings) -> Tally | SampleStore:
    if world.simulator:
        return new_store(world)
    outcomes = len(world.reward)
    return Tally(dynamics_of(world), np.zeros(outcomes, np.int64), np.zeros(outcomes))


def update(agent: Agent, step: Step) -> None:
    agent.memory.keep(agent, step)


def choose(agent: Agent, state: int) -> tuple[int, int]:
    """An untried action first: a fit knows nothing of those, so nothing else would lead there."""
    untried = 0
    for action in range(agent.n_actions[state] if agent.memory.seeks_untried() else 0):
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


_FITTING = (*ACTING, *FEATURES, "iterations", "refit_every")

LSPI = Learner(
    name="lspi",
    title="LSPI",
    summary="Solves for a policy's Q from all its samples at once, improves it, and repeats.",
    kind=("model-free", "off-policy", "offline", "batch"),
    rule="w ← A⁻¹b, with A = Σφ(φ − γφ′)ᵀ and b = Σφr",
    update=update,
    choose=choose,
    memory=new_memory,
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
