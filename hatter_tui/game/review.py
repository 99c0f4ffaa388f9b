"""The person's last episode against the exact answer: what choices cost, and what luck gave."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hatter_tui.game.game import YOU, Game
from hatter_tui.game.history import Moves
from hatter_tui.solvers.exact import Solution
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.policies import best_actions

STARS = (0.8, 0.35, 0.05)  # the most of V* that choices may give away, for one, two and three
ROUNDING = 1e-6  # relative to the values: a smaller loss is a tie


class Mistake(NamedTuple):
    state: int
    action: int
    better: int
    loss: float  # V* − Q*, each time
    times: int

    @property
    def cost(self) -> float:
        return self.loss * self.times


class Worth(NamedTuple):
    """An action's Q*, as what it pays now and the discounted value of where it leads."""

    now: float
    later: float
    leads_to: int  # most often


@dataclass(frozen=True, eq=False)
class Review:
    """At γ = 1, `score` = `promised` − `lost` + `luck` − `left`, exactly."""

    score: float
    stars: int
    ended: bool
    outcomes: Ints
    promised: float  # V* of the start
    lost: float  # the sum of V* − Q*
    luck: float  # the sum of r + γV*′ − Q*
    left: float  # V* of where the episode was cut
    given_away: float  # the share of V* that the stars go by
    mistakes: list[Mistake]  # the costliest first

    @property
    def best_moves(self) -> int:
        return len(self.outcomes) - sum(mistake.times for mistake in self.mistakes)


def review(game: Game, solution: Solution) -> Review | None:
    """None unless the last episode was wholly the person's."""
    world, finished, moves = game.level.world, game.finished, own_episode(game)
    if finished is None or not len(moves):
        return None
    outcomes = moves["outcome"]
    states, actions = np.divmod(world.pair_of_outcome[outcomes], world.width)
    values, q = solution.values[states], solution.q[states, actions]
    onward = _values_of(solution, world.next_state[outcomes])
    was_best = solution.best[states, actions]
    with np.errstate(invalid="ignore"):  # at γ = 1 values may be infinite
        losses = np.where(was_best | _same(values, q), 0.0, values - q)
        hoped = moves["reward"] + world.gamma * onward
        lucks = np.where(_same(hoped, q), 0.0, hoped - q)
    losses = np.where(losses > 0, losses, 0.0)
    given_away = _given_away(world, losses, float(values[0]))
    stars = sum(given_away <= most for most in STARS)
    # Dawdling until time is up can cost next to nothing a move, and still never arrives.
    if world.can_end and not finished.ended and was_best.mean() < 0.5:
        stars = min(stars, 1)
    return Review(
        finished.score,
        stars,
        finished.ended,
        outcomes,
        promised=float(values[0]),
        lost=float(losses.sum()),
        luck=float(lucks[np.isfinite(lucks)].sum()),
        left=float(onward[-1]),
        given_away=given_away,
        mistakes=_mistakes(world, solution, outcomes[losses > 0], losses[losses > 0]),
    )


def own_episode(game: Game) -> Moves:
    """The moves of the last episode, or none unless all were the person's."""
    own, finished, world = game.history.own, game.finished, game.level.world
    if finished is None or finished.player != YOU:
        return own[:0]
    moves = own[own["step"] < finished.at_step]
    over = moves["cut"] | (world.next_state[moves["outcome"]] == world.end)
    breaks = np.flatnonzero(over[:-1] | (np.diff(moves["step"]) != 1))
    return moves[breaks[-1] + 1 if len(breaks) else 0 :]


def lures(world: World, solution: Solution) -> Bools:
    """The actions that pay most, in the states where none of those is a best one."""
    richest = best_actions(world.mean_reward, world.real)
    return np.asarray(richest & ~(richest & solution.best).any(axis=1, keepdims=True))


def worth(world: World, solution: Solution, state: int, action: int) -> Worth:
    outcomes = np.array(world.outcome_range(state, action))
    places, which = np.unique(world.next_state[outcomes], return_inverse=True)
    usual = places[np.bincount(which, world.probability[outcomes]).argmax()]
    now = float(world.mean_reward[state, action])
    return Worth(now, float(solution.q[state, action]) - now, int(usual))


def _values_of(solution: Solution, states: Ints) -> Floats:
    """The end is worth nothing."""
    last = len(solution.values) - 1
    return np.where(states > last, 0.0, solution.values[np.minimum(states, last)])


def _same(one: Floats, other: Floats) -> Bools:
    return np.asarray(np.isclose(one, other, rtol=ROUNDING, atol=0))


def _given_away(world: World, losses: Floats, promised: float) -> float:
    """Where play never ends, it is as if the person went on choosing this well for ever."""
    endless = not world.can_end and world.gamma < 1
    lost = float(losses.mean() / (1 - world.gamma) if endless else losses.sum())
    if not lost:
        return 0.0
    return lost / abs(promised) if 0 < abs(promised) < np.inf else np.inf


def _mistakes(world: World, solution: Solution, outcomes: Ints, losses: Floats) -> list[Mistake]:
    pairs, first, times = np.unique(
        world.pair_of_outcome[outcomes], return_index=True, return_counts=True
    )
    states, actions = np.divmod(pairs, world.width)
    columns = states, actions, solution.best[states].argmax(axis=1), losses[first], times
    order = np.lexsort((first, -losses[first] * times))
    return [Mistake(*row) for row in zip(*(each[order].tolist() for each in columns), strict=True)]
