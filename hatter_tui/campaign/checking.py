"""Checks that a stop is a fair challenge: a good answer wins, and doing nothing does not."""

from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from hatter_tui.campaign.attempts import (
    ATTEMPTS,
    Coach,
    Reward,
    Teach,
    Training,
    stars_attempt,
)
from hatter_tui.campaign.stop import Stop
from hatter_tui.errors import HatterError
from hatter_tui.game.blind import BlindMatch, usual_steps
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile
from hatter_tui.learners.policies import Policy, action_under
from hatter_tui.learners.registry import parse_settings
from hatter_tui.solvers.exact import solve
from hatter_tui.solvers.finite_horizon import par_of

TRIES = 10  # of a challenge that the person plays, where luck has a part


PRACTICE = 200_000  # steps


class Check(NamedTuple):
    """Each is the share of tries that won."""

    answer: float
    nothing: float

    @property
    def holds(self) -> bool:
        return self.answer > 0.5 and self.nothing < 0.5


def check_stop(stop: Stop) -> Check:
    """Where the person plays, the answer is the best policy, and nothing is one move repeated."""
    if stop.challenge in _PLAYED:
        wins = _PLAYED[stop.challenge]
        return Check(
            *(fmean(wins(stop, seed, good) for seed in range(TRIES)) for good in (True, False))
        )
    if stop.answer is None:
        raise HatterError("It has no answer to check. Add one.")
    nothing = ATTEMPTS[stop.challenge](stop)
    assert isinstance(nothing, Training)
    return Check(wins_trial(_ANSWERS[stop.challenge](stop)), wins_trial(nothing))


def wins_trial(attempt: Training) -> bool:
    trial = attempt.trial(Compile.WHEN_WORTH_IT)
    trial.run_to_end()
    return attempt.verdict_of(trial).won


def _earns_stars(stop: Stop, seed: int, good: bool) -> bool:
    attempt, dice = stars_attempt(stop, seed), np.random.default_rng(seed)
    while not attempt.verdict:
        at = attempt.game.position
        attempt.move(action_under(_good_policy(stop), at.state, at.point, dice) if good else 0)
    return attempt.verdict.won


@lru_cache(1)
def _good_policy(stop: Stop) -> Policy:
    """The best. In a simulated level, it is what the level's own learner comes to."""
    if not stop.level.world.simulator:
        return np.asarray(np.eye(stop.level.world.width)[stop.solution.best.argmax(axis=1)])
    game = Game(stop.level)
    game.run.play(PRACTICE)
    return game.run.greedy_policy()


def _wins_blind(stop: Stop, seed: int, good: bool) -> bool:
    level = stop.level_for(seed)
    solution, steps = solve(level.world), stop.steps or usual_steps(level.world)
    par = par_of(level.world, solution)
    match = BlindMatch(level, stop.entrant, steps, par, seed, Compile.WHEN_WORTH_IT)
    while not match.over:
        match.move(int(solution.best[match.you.game.position.state].argmax()) * good)
    return match.lead > 0


def _coached(stop: Stop) -> Training:
    attempt, settings = Coach(stop), dict(stop.answer)
    names = [each.learner.name for each in stop.learners]
    if (name := settings.pop("learner", names[0])) not in names:
        raise HatterError(f"The answer's learner must be one of {', '.join(names)}.")
    if barred := settings.keys() - attempt.offered()[names.index(name)].settings.keys():
        raise HatterError(f"The answer sets {', '.join(sorted(barred))}, which cannot be tuned.")
    attempt.choose(names.index(name), parse_settings(settings))
    return attempt


def _taught(stop: Stop) -> Training:
    attempt = Teach(stop)
    if len(stop.answer) > stop.moves:
        raise HatterError(
            f"The answer has {len(stop.answer)} moves, and {stop.moves} may be shown."
        )
    for name in stop.answer:
        attempt.game.move(name)
    return attempt


def _rewarded(stop: Stop) -> Training:
    attempt = Reward(stop)
    for each in stop.answer:
        if len(each) != 3 or each[2] not in stop.rewards:
            raise HatterError("Each part of the answer is [row, column, one of the rewards].")
        attempt.place((int(each[0]), int(each[1])), each[2])
    return attempt


_PLAYED = {"stars": _earns_stars, "blind": _wins_blind}
_ANSWERS = {"coach": _coached, "teach": _taught, "reward": _rewarded}
