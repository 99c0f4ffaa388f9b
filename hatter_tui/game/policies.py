"""Fixed policies by name: random, optimal, or taken from a game or a save."""

import numpy as np

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.game.game import Game
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.store import find_save
from hatter_tui.learners.policies import Policy
from hatter_tui.solvers.exact import solve
from hatter_tui.threads import Progress
from hatter_tui.world import World
from hatter_tui.world.matching import Matching
from hatter_tui.world.policies import uniform_over

NAMED = ("random", "optimal")


def policy_in(game: Game, *, mine: bool, fresh: bool = True) -> Policy:
    """How the person played, or else the learner's greedy policy."""
    return game.history.own_policy() if mine else game.run.greedy_policy(fresh=fresh)


def policy_named(
    name: str, world: World, progress: Progress | None = None, *, mine: bool = False
) -> Policy:
    """`random`, `optimal`, or a save: its learner's greedy policy, or with `mine` the person's."""
    if name in NAMED:
        if mine:
            raise HatterError("--mine takes your moves from a save: give one as --policy.")
        return uniform_over(world.real) if name == "random" else solve(world, None, progress).policy
    path = find_save(name)
    if path is None:
        hint = did_you_mean(name, NAMED)
        raise HatterError(f'A policy is "random", "optimal" or a save, not "{name}".{hint}')
    game = load_game(path)
    if mine and not len(game.history.own):
        raise HatterError(f"{path} holds no moves of yours.")
    policy = np.zeros(world.real.shape)
    saved = policy_in(game, mine=mine)
    matching = Matching(game.level.world, world)
    if isinstance(saved, np.ndarray):
        matching.carry_pairs(saved, policy)
    elif matching.same_variables and game.level.world.width == world.width:
        return saved
    if game.level.world.n_states != world.n_states or not np.allclose(policy.sum(axis=1), 1):
        raise HatterError(f'{path} is a game of "{game.level.name}", which has other states.')
    return policy
