"""Fixed policies by name, and the experience of following one."""

from collections.abc import Iterator

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.game.history import RECENT_STEPS, History
from hatter_tui.game.saves.shelf import find_save
from hatter_tui.game.seeds import quietly
from hatter_tui.game.training import Budget
from hatter_tui.learners.prediction import FOLLOWER
from hatter_tui.solvers.exact import solve
from hatter_tui.solvers.pace import Progress
from hatter_tui.world import Floats, World
from hatter_tui.world.matching import Matching
from hatter_tui.world.policies import uniform_over

NAMED = ("random", "optimal")


def policy_named(name: str, world: World, *, mine: bool = False) -> Floats:
    """`random`, `optimal`, or a save: its learner's greedy policy, or with `mine` the person's."""
    if name in NAMED:
        if mine:
            raise HatterError("--mine takes your moves from a save: give one as --policy.")
        return uniform_over(world.real) if name == "random" else solve(world).policy
    path = find_save(name)
    if path is None:
        hint = did_you_mean(name, NAMED)
        raise HatterError(f'A policy is "random", "optimal" or a save, not "{name}".{hint}')
    from hatter_tui.game.saves.reading import load_game

    game = load_game(path)
    if mine and not len(game.history.own):
        raise HatterError(f"{path} holds no moves of yours.")
    policy = np.zeros(world.real.shape)
    saved = game.history.own_policy() if mine else game.run.knowledge().policy
    Matching(game.level.world, world).carry_pairs(saved, policy)
    if game.level.world.n_states != world.n_states or not np.allclose(policy.sum(axis=1), 1):
        raise HatterError(f'{path} is a game of "{game.level.name}", which has other states.')
    return policy


def collect(
    world: World, policy: Floats, steps: int, seed: int = 0, progress: Progress = quietly
) -> Iterator[Experience]:
    """In chunks, so that any number of steps takes the same memory."""
    run = Run(world, FOLLOWER, seed=seed, policy=policy, compile=Budget(steps).compile_for(1))
    history = History(world)
    while (since := run.steps) < steps:
        stop = min(steps, since + RECENT_STEPS)
        while run.steps < stop:
            run.advance(stop - run.steps, log=history.log)
        progress(stop / steps)
        yield history.experience(since)
