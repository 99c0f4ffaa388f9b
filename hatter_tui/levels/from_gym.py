"""A Gymnasium environment as a level: by its transition table, if it has one."""

import math
import warnings
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from hatter_tui.errors import HatterError, did_you_mean, import_extra
from hatter_tui.levels.format.diagnostics import shown
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.level import Level
from hatter_tui.levels.registry import LEVEL
from hatter_tui.levels.rooms.layout import Room, RoomsLayout
from hatter_tui.levels.simulated.gym import make_quietly, simulator_level
from hatter_tui.text.printable import printable
from hatter_tui.world import Floats, World
from hatter_tui.world.build import world_from_table

TRIALS, WALK = 3_000, 5  # of real play, and the steps of one that cannot be put in a state
_STANDS = "RGYB"  # the taxi's
_ACTIONS = {
    "CliffWalking": "0 is north, 1 east, 2 south and 3 west.",
    "FrozenLake": "0 is west, 1 south, 2 east and 3 north.",
    "Taxi": "0 is south, 1 north, 2 east, 3 west, 4 picks up and 5 drops off.",
}


def gym_level(source: Source) -> Level:
    gymnasium = import_extra("gymnasium", "gym")
    spec = _registered(source.text, gymnasium.registry)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with make_quietly(spec) as wrapped:
                environment = wrapped.unwrapped
                if not (
                    hasattr(environment, "P") and hasattr(environment, "initial_state_distrib")
                ):
                    return simulator_level(spec, wrapped, source)
                world = _world_of(wrapped, source.gamma)
    except HatterError:
        raise
    except Exception as error:  # other people's code, which fails in its own ways
        raise HatterError(printable(f"Gymnasium cannot make {spec.id}: {error}")) from error
    actions = [words for family, words in _ACTIONS.items() if spec.id.startswith(family)]
    about = [f"Action {words}" for words in actions] + ["Key 1 takes action 0."]
    is_taxi = spec.id.startswith("Taxi") and hasattr(environment, "locs")
    if is_taxi:
        stands = zip(_STANDS, environment.locs, strict=False)
        about += [", ".join(f"{name} is r{row}c{column}" for name, (row, column) in stands) + "."]
    level = level_from_world(world, spec.id, " ".join(["From Gymnasium.", *about]), source)
    if not is_taxi:
        return level
    rooms = [_taxi_room(state, *environment.decode(state)) for state in range(world.n_states)]
    return replace(level, layout=RoomsLayout(world, rooms))


def _world_of(wrapped: Any, gamma: float | None) -> World:
    environment, spec = wrapped.unwrapped, wrapped.spec
    world = world_from_table(
        environment.P,
        start=environment.initial_state_distrib,
        gamma=LEVEL["gamma"].default if gamma is None else gamma,
        max_steps=spec.max_episode_steps,
    )
    world = replace(world, reward=_wrapped_rewards(wrapped, world.reward))
    if surprise := _surprise(wrapped, world):
        raise HatterError(
            f"{spec.id} does not play as its table P says, so it cannot be a level: {surprise}. "
            "A wrapper or an option, such as fickle_passenger, changes its rules."
        )
    return world


def _wrapped_rewards(wrapped: Any, rewards: Floats) -> Floats:
    """As its reward wrappers pass them on, the innermost first."""
    if wrapped is wrapped.unwrapped:
        return rewards
    rewards = _wrapped_rewards(wrapped.env, rewards)
    if not isinstance(wrapped, import_extra("gymnasium", "gym").RewardWrapper):
        return rewards
    distinct, which = np.unique(rewards, return_inverse=True)
    return np.array([float(wrapped.reward(each)) for each in distinct])[which]


def _surprise(wrapped: Any, world: World) -> str:
    """A step of real play that the world cannot make, in words, or nothing.

    Gymnasium's own environments keep their state in `s`, so there play begins from every state.
    """
    rng, environment = np.random.default_rng(0), wrapped.unwrapped
    # Our own environments list the mean of a noisy reward.
    noisy = len(getattr(getattr(environment, "world", None), "spread", ()))
    wrapped.reset(seed=0)
    for pair in np.resize(rng.permutation(np.flatnonzero(world.real)), TRIALS).tolist():
        state, action = wrapped.reset()[0], pair % world.width
        if not isinstance(state, Integral) or state not in world.starts:
            return f"it began in {shown(state)}"
        if hasattr(environment, "s"):
            state = environment.s = pair // world.width
        for _ in range(1 if hasattr(environment, "s") else WALK):
            after, reward, ended, cut, _ = wrapped.step(action)
            if not any(
                (each.ended if ended else not each.ended and each.next_state == after)
                and (noisy or math.isclose(each.reward, reward, rel_tol=1e-6))
                for each in world.outcomes(int(state), action)
            ):
                return f"action {action} in state {state} led to {after} and paid {reward:g}"
            if ended or cut:
                break
            state, action = after, int(rng.integers(world.n_actions[after]))
    return ""


def _taxi_room(state: int, row: int, column: int, passenger: int, destination: int) -> Room:
    aboard, taxi, goal = passenger >= len(_STANDS), f"r{row}c{column}", _STANDS[destination]
    short, long = ("aboard",) * 2 if aboard else (_STANDS[passenger], f"at {_STANDS[passenger]}")
    return Room(
        f"{state}: taxi {taxi}, {short} to {goal}",
        f"The taxi is at {taxi}. The passenger is {long}, and wants to go to {goal}.",
    )


def _registered(wanted: str, registry: dict[str, Any]) -> Any:
    """Only what is registered already: given "module:id", Gymnasium would import the module."""
    if wanted in registry:
        return registry[wanted]
    versions = [spec for key, spec in registry.items() if key.rpartition("-v")[0] == wanted]
    if versions:
        return max(versions, key=lambda spec: spec.version or 0)
    hint = did_you_mean(wanted[:100], registry)
    if ":" in wanted:
        hint = " An id cannot name a module here. From Python, import it and then load the id."
    raise HatterError(printable(f'Gymnasium has no environment "{wanted[:100]}".{hint}'))
