"""A Gymnasium environment with a transition table, as a level."""

import warnings
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean, import_extra
from hatter_tui.levels import schema
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.level import Level, Source
from hatter_tui.levels.printing import printable
from hatter_tui.world.build import world_from_table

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
    return level_from_world(world, spec.id, " ".join(["From Gymnasium.", *actions]), source)


def _registered(wanted: str, registry: dict[str, Any]) -> Any:
    """Only what is registered already: given "module:id", Gymnasium would import the module."""
    if wanted in registry:
        return registry[wanted]
    versions = [spec for key, spec in registry.items() if key.rpartition("-v")[0] == wanted]
    if versions:
        return max(versions, key=lambda spec: spec.version or 0)
    hint = did_you_mean(wanted[:100], registry)
    raise HatterError(printable(f'Gymnasium has no environment "{wanted[:100]}".{hint}'))
