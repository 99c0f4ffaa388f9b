"""A world that has no text, as the members of a save, and built again from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec
import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.game.saves.contents import SavedWorld
from hatter_tui.levels.level import Level
from hatter_tui.text.printable import printable
from hatter_tui.world import World
from hatter_tui.world.arrays import within
from hatter_tui.world.build import MAX_OUTCOMES, check_size, world_from_arrays
from hatter_tui.world.names import Numbered, Repeated

NAMES = "level/names.json"
MOST_NAMES_BYTES = 2**27
Array = np.ndarray[Any, Any]


class _Names(msgspec.Struct, forbid_unknown_fields=True):
    states: list[str] | None  # None for their numbers
    actions: list[tuple[str, ...]]  # by state, or one for all


def describe(level: Level, description: str) -> SavedWorld:
    world, layout = level.world, level.layout
    if world.variants:
        raise HatterError("A save cannot hold a bare world that changes. Use its level instead.")
    if world.simulator:
        raise HatterError(
            "A save cannot hold a simulator that was given as a Python object. "
            'Register it with Gymnasium, and open it as "gym:ID".'
        )
    sizes = world.n_states, world.width, len(world.reward), len(world.starts)
    rules = world.gamma, world.max_steps, bool(len(world.spread)), description
    look: Any = {"chart": "chart"}.get(layout.kind, getattr(layout, "drawn_as", None))
    return SavedWorld(*sizes, world.coordinates.shape[1], *rules, look)


def _shapes(saved: SavedWorld) -> dict[str, tuple[str, tuple[int, ...]]]:
    """The type and shape of each array of the world that a save holds."""
    by_outcome = (saved.outcomes,)
    return {
        "first": ("<i4", (saved.states * saved.width + 1,)),
        "next_state": ("<i4", by_outcome),
        "probability": ("<f8", by_outcome),
        "reward": ("<f8", by_outcome),
        "spread": ("<f8", by_outcome if saved.noisy else (0,)),
        "setback": ("?", by_outcome),
        "starts": ("<i4", (saved.starts,)),
        "start_probability": ("<f8", (saved.starts,)),
        "coordinates": ("<f8", (saved.states, saved.coordinates)),
    }


def arrays_of(world: World, saved: SavedWorld) -> dict[str, Array]:
    """A world never changes, so these need not be copies."""
    return {
        f"level/{name}": np.ascontiguousarray(getattr(world, name), dtype)
        for name, (dtype, _) in _shapes(saved).items()
    }


def names_of(world: World) -> bytes:
    states = None if isinstance(world.state_names, Numbered) else _printable(world.state_names)
    actions = list(map(cache(_printable), map(tuple, world.action_names)))
    shared = actions[:1] if len(set(actions)) == 1 else actions
    text = msgspec.json.encode(_Names(None if states is None else list(states), shared))
    if len(text) > MOST_NAMES_BYTES:
        raise HatterError("A save holds at most 128 MB of names of states and actions.")
    return text


def _printable(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(printable(str(name)) for name in names)


def rebuilt(saved: SavedWorld, read: Callable[[str, Array], Array], names: bytes) -> World:
    """`read` gives the array of a name, if it is like another. Damage raises a `ValueError`."""
    check_size(saved.states, saved.width, max(saved.outcomes, saved.starts))
    if saved.states * saved.coordinates > MAX_OUTCOMES:
        raise ValueError("too many coordinates")
    held = {
        name: read(f"level/{name}", np.broadcast_to(np.zeros((), dtype), shape)).copy()
        for name, (dtype, shape) in _shapes(saved).items()
    }
    counts: Array = np.diff(held["first"].astype(np.int64))
    sound = within(counts, saved.outcomes + 1) and counts.sum() == saved.outcomes
    if not (sound and within(held["starts"], saved.states)):
        raise ValueError("an index of its world is out of range")
    named = msgspec.json.decode(names, type=_Names)
    actions = list(map(cache(_printable), named.actions))
    world = world_from_arrays(
        *np.divmod(np.repeat(np.arange(len(counts)), counts), saved.width),
        next_state=held["next_state"],
        reward=held["reward"],
        probability=held["probability"],
        ended=held["next_state"] == saved.states,
        spread=held["spread"] if saved.noisy else 0.0,
        start=np.bincount(held["starts"], held["start_probability"], saved.states),
        gamma=saved.gamma,
        max_steps=saved.max_steps,
        state_names=None if named.states is None else _printable(named.states),
        action_names=Repeated(actions[0], saved.states) if len(actions) == 1 else actions,
        coordinates=held["coordinates"],
    )
    chances = held["start_probability"]
    whole = np.array_equal(world.first, held["first"]) and world.n_states == saved.states
    if not (whole and (chances > 0).all() and np.isclose(chances.sum(), 1)):
        raise ValueError("the probabilities of its world do not add up")
    # Building scales the probabilities, and play must go on from the very same bits.
    exact: dict[str, Any] = {n: held[n] for n in ("probability", "starts", "start_probability")}
    return replace(world, setback=held["setback"].view(np.uint8) != 0, **exact)
