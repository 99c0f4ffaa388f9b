"""LSPI and fitted Q at the controls: they tally what they meet, and refit on all of it."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hatter_tui.learners.actors import UNTRIED
from hatter_tui.learners.actors import choose as choose_by_actor
from hatter_tui.learners.learner import ACTING, Learner, Settings
from hatter_tui.learners.memory import within
from hatter_tui.learners.mind import Mind, Step
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.matching import Matching
from hatter_tui.world.sampling import Dynamics, draw_below, dynamics_of

if TYPE_CHECKING:
    from hatter_tui.learners.offline.fit import Fit


class Tally(NamedTuple):
    """Each distinct transition, filed under the first of the world's outcomes that is like it."""

    files: Dynamics
    times: Ints
    reward_sum: Floats

    def sound(self, world: World) -> bool:
        return within(self.times, 2**62) and bool(np.isfinite(self.reward_sum).all())

    def carry(self, old: "Tally", matching: Matching) -> None:
        matching.carry_tallies(old.times, self.times)
        matching.carry_tallies(old.reward_sum, self.reward_sum)


def new_tally(world: World, settings: Settings) -> Tally:
    outcomes = len(world.reward)
    return Tally(dynamics_of(world), np.zeros(outcomes, np.int64), np.zeros(outcomes))


def update(mind: Mind, step: Step) -> None:
    files, times, reward_sum = mind.memory
    pair = step.state * files.width + step.action
    for outcome in range(files.first[pair], files.first[pair + 1]):
        if files.next_state[outcome] == step.next_state:
            times[outcome] += 1
            reward_sum[outcome] += step.reward
            mind.updates[step.state, step.action] += 1
            break


def choose(mind: Mind, state: int) -> tuple[int, int]:
    """An untried action first: a fit knows nothing of those, so nothing else would lead there."""
    untried = 0
    for action in range(mind.n_actions[state]):
        untried += 0 if mind.updates[state, action] else 1
    if untried:
        skip = draw_below(untried, mind.rng)
        for action in range(mind.n_actions[state]):
            if mind.updates[state, action] == 0:
                if skip == 0:
                    return action, UNTRIED
                skip -= 1
    return choose_by_actor(mind, state)


def _lspi(*arguments: Any, **options: Any) -> "Fit":
    from hatter_tui.learners.offline.lspi import lspi

    return lspi(*arguments, **options)


def _fqi(*arguments: Any, **options: Any) -> "Fit":
    from hatter_tui.learners.offline.fqi import fqi

    return fqi(*arguments, **options)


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
    fit=_lspi,
    settings=_FITTING,
)

FQI = Learner(
    name="fqi",
    title="Fitted Q",
    summary="Value iteration on samples: fits a regressor to one-step targets, again and again.",
    kind=("model-free", "off-policy", "offline", "batch"),
    rule="Q ← fit of r + γ max Q′",
    update=update,
    choose=choose,
    memory=new_tally,
    fit=_fqi,
    settings=("regressor", *_FITTING),
)
