"""The person's last episode against the exact answer: what choices cost, and what luck gave."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hatter_tui.engine.history import Moves, last_episode
from hatter_tui.game.game import YOU, Game
from hatter_tui.solvers.exact import AIM, Solution
from hatter_tui.solvers.finite_horizon import backward_induction
from hatter_tui.solvers.model import model_of
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.world import Bools, Floats, Ints, World
from hatter_tui.world.policies import best_actions

STARS = (0.8, 0.35, 0.05)  # the most of V* that choices may give away, for one, two and three
FAR_FROM_THE_LIMIT = 1_000  # steps
ROUNDING = 1e-6  # relative to the values: a smaller loss is a tie


class Mistake(NamedTuple):
    state: int
    action: int
    q: Floats  # of each action there, given the steps that were left: the mean over the times
    best: Bools
    times: int
    steps_left: int | None = None  # where they made another action best than is usual

    @property
    def better(self) -> int:
        return int(self.best.argmax())

    @property
    def loss(self) -> float:
        """V* − Q*, each time."""
        return float(self.q[self.better] - self.q[self.action])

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
    """V* and Q* count the steps left. At γ = 1, `score` = `promised` − `lost` + `luck`."""

    score: float
    stars: int
    ended: bool
    outcomes: Ints
    promised: float  # V* of the start
    lost: float  # the sum of V* − Q*
    luck: float  # the sum of r + γV*′ − Q*
    given_away: float  # the share of V* that the stars go by
    mistakes: list[Mistake]  # the costliest first

    @property
    def best_moves(self) -> int:
        return len(self.outcomes) - sum(mistake.times for mistake in self.mistakes)


@np.errstate(invalid="ignore")  # at γ = 1 values may be infinite
def review(game: Game, solution: Solution) -> Review | None:
    """None unless the last episode was wholly the person's."""
    world, finished, moves = game.level.world, game.finished, own_episode(game)
    if finished is None or not len(moves):
        return None
    outcomes = moves["outcome"]
    states, actions = np.divmod(world.pair_of_outcome[outcomes], world.width)
    rows = _q_at_each_move(world, solution, states)
    values, q = np.fmax.reduce(rows, axis=1), rows[np.arange(len(rows)), actions]
    losses = np.where(_same(values, q) | ~(values > q), 0.0, values - q)
    hoped = moves["reward"] + world.gamma * np.append(values[1:], 0.0)
    lucks = np.where(_same(hoped, q), 0.0, hoped - q)
    # Where play never ends, choices are judged as if it went on for ever.
    scale = values[0] if world.can_end else solution.values[states[0]]
    given_away = _given_away(world, losses, float(scale))
    stars = sum(given_away <= most for most in STARS)
    # Dawdling until time is up can cost next to nothing a move, and still never arrives.
    if world.can_end and not finished.ended and solution.best[states, actions].mean() < 0.5:
        stars = min(stars, 1)
    return Review(
        finished.score,
        stars,
        finished.ended,
        outcomes,
        promised=float(values[0]),
        lost=float(losses.sum()),
        luck=float(lucks[np.isfinite(lucks)].sum()),
        given_away=given_away,
        mistakes=_mistakes(world, solution, states, actions, rows, losses > 0),
    )


def _q_at_each_move(world: World, solution: Solution, states: Ints) -> Floats:
    """A row for each move. An episode that ended far from its limit is judged as if it had none."""
    rows = solution.q[states]
    if world.max_steps - len(states) <= FAR_FROM_THE_LIMIT:
        tables = backward_induction(model_of(world), WorkMeter())
        for move, (q, _) in zip(range(world.max_steps - 1, -1, -1), tables, strict=False):
            if move < len(states):
                rows[move] = q.reshape(world.real.shape)[states[move]]
    return rows


def own_episode(game: Game) -> Moves:
    """The moves of the last episode, or none unless all were the person's."""
    own, finished, world = game.history.own, game.finished, game.level.world
    if finished is None or finished.player != YOU:
        return own[:0]
    return last_episode(world, own[own["step"] < finished.at_step])


def lures(world: World, solution: Solution) -> Bools:
    """The actions that pay most, in the states where none of those is a best one."""
    richest = best_actions(world.mean_reward, world.real)
    return np.asarray(richest & ~(richest & solution.best).any(axis=1, keepdims=True))


def worth(world: World, state: int, action: int, q: Floats) -> Worth:
    """`q` is that of each action in the state."""
    outcomes = np.array(world.outcome_range(state, action))
    places, which = np.unique(world.next_state[outcomes], return_inverse=True)
    usual = places[np.bincount(which, world.probability[outcomes]).argmax()]
    now = float(world.mean_reward[state, action])
    return Worth(now, float(q[action]) - now, int(usual))


def _same(one: Floats, other: Floats) -> Bools:
    return np.asarray(np.isclose(one, other, rtol=ROUNDING, atol=2 * AIM))


def _given_away(world: World, losses: Floats, promised: float) -> float:
    """Where play never ends, it is as if the person went on choosing this well for ever."""
    endless = not world.can_end and world.gamma < 1
    lost = float(losses.mean() / (1 - world.gamma) if endless else losses.sum())
    if not lost:
        return 0.0
    return lost / abs(promised) if 0 < abs(promised) < np.inf else np.inf


def _mistakes(
    world: World, solution: Solution, states: Ints, actions: Ints, rows: Floats, wrong: Bools
) -> list[Mistake]:
    """Moves are one mistake if they share their state, their action and the best actions."""
    alike: defaultdict[tuple[int, int, tuple[bool, ...]], list[int]] = defaultdict(list)
    for move in np.flatnonzero(wrong).tolist():
        tied = _same(rows[move], np.fmax.reduce(rows[move]))
        alike[int(states[move]), int(actions[move]), tuple(tied.tolist())].append(move)
    found = []
    for (state, action, ties), moves in alike.items():
        best, usual = np.array(ties), solution.best[state]
        left = None if (best & usual).any() and not usual[action] else world.max_steps - moves[0]
        found.append(Mistake(state, action, rows[moves].mean(axis=0), best, len(moves), left))
    return sorted(found, key=lambda mistake: -mistake.cost)
