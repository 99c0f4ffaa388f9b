"""Experience for the offline tests, made without the engine."""

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.load import build_level
from hatter_tui.solvers.evaluation import start_value
from hatter_tui.world.policies import greedy_actions, uniform_over

EDGE = ["north", *["east"] * 11, "south"]


def level_from(text):
    return build_level(Source("toml", text, "test"))


def experience(rows):
    """From rows of state, action, reward and next state."""
    state, action, reward, next_state = np.array(rows, dtype=float).reshape(-1, 4).T
    state, action, next_state = (each.astype(int) for each in (state, action, next_state))
    return Experience(state, action, reward, next_state, np.zeros(len(state), dtype=bool))


def walk(world, moves):
    """The steps of some moves from the start, in a world with no chance."""
    rows, state = [], int(world.starts[0])
    for move in moves:
        action = world.action_names[state].index(move)
        (outcome,) = world.outcomes(state, action)
        rows.append((state, action, outcome.reward, outcome.next_state))
        state = outcome.next_state
    return experience(rows)


def random_play(world, steps, seed):
    rng, rows, length = np.random.default_rng(seed), [], world.max_steps
    reached = np.append(0.0, world.probability.cumsum())
    for choice, luck in rng.random((steps, 2)).tolist():
        if length >= world.max_steps or rows[-1][3] == world.end:
            state, length = rng.choice(world.starts, p=world.start_probability), 0
        action = int(choice * world.n_actions[state])
        k = reached.searchsorted(reached[world.first[state * world.width + action]] + luck) - 1
        rows.append((state, action, world.reward[k], world.next_state[k]))
        state, length = world.next_state[k], length + 1
    return experience(rows)


def chosen(world, fit):
    return greedy_actions(fit.q, fit.covered, np.zeros_like(fit.covered), world.real)


def greedy_value(world, fit):
    return start_value(world, uniform_over(chosen(world, fit)))
