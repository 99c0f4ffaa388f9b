"""A Gymnasium environment with a transition table, as a level."""

import warnings
from dataclasses import replace
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean, import_extra
from hatter_tui.levels import schema
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.level import Level, Room, RoomsLayout, Source
from hatter_tui.levels.printing import printable
from hatter_tui.world.build import world_from_table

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
            environment = gymnasium.make(spec).unwrapped
    except Exception as error:  # other people's code, which fails in its own ways
        raise HatterError(printable(f"Gymnasium cannot make {spec.id}: {error}")) from error
    with environment:
        if not (hasattr(environment, "P") and hasattr(environment, "initial_state_distrib")):
            raise HatterError(
                f"{spec.id} has no transition table (P and initial_state_distrib), so it cannot be "
                "a level. Taxi, FrozenLake and CliffWalking have one."
            )
        world = world_from_table(
            environment.P,
            start=environment.initial_state_distrib,
            gamma=schema.LEVEL["gamma"].default if source.gamma is None else source.gamma,
            max_steps=spec.max_episode_steps,
        )
    actions = [words for family, words in _ACTIONS.items() if spec.id.startswith(family)]
    about = [f"Action {words}" for words in actions] + ["Key 1 takes action 0."]
    is_taxi = spec.id.startswith("Taxi") and hasattr(environment, "locs")
    if is_taxi:
        stands = zip(_STANDS, environment.locs, strict=False)
        about += [", ".join(f"{name} is r{row}c{column}" for name, (row, column) in stands) + "."]
    level = level_from_world(world, spec.id, " ".join(["From Gymnasium.", *about]), source)
    if not is_taxi:
        return level
    assert isinstance(level.layout, RoomsLayout)
    rooms = [_taxi_room(state, *environment.decode(state)) for state in range(world.n_states)]
    return replace(level, layout=replace(level.layout, rooms=rooms))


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
    raise HatterError(printable(f'Gymnasium has no environment "{wanted[:100]}".{hint}'))
