"""A Gymnasium environment as a level: by its transition table, if it has one."""

import copy
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any, Protocol

import numpy as np

from hatter_tui.errors import HatterError, did_you_mean, import_extra
from hatter_tui.levels.format.diagnostics import shown
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.gym_options import STEP_LIMIT, read_options
from hatter_tui.levels.level import Level
from hatter_tui.levels.registry import LEVEL
from hatter_tui.levels.simulated.gym import Maker, simulator_level
from hatter_tui.levels.toy_text.kind import toy_layout
from hatter_tui.settings.specs import split_spec
from hatter_tui.text.printable import printable
from hatter_tui.world import Floats, World
from hatter_tui.world.build import world_from_table

TRIALS, WALK = 3_000, 5  # of real play, and the steps of one that cannot be put in a state


class Environment(Protocol):
    """A Gymnasium environment, or an object that is like one."""

    def reset(self) -> Any: ...


def is_environment(given: object) -> bool:
    return not isinstance(given, type) and (hasattr(given, "P") or hasattr(given, "step"))


def gym_level(source: Source) -> Level:
    """Its text is an id, and perhaps options."""
    gymnasium = import_extra("gymnasium", "gym")
    wanted, parts = split_spec(source.text)
    spec = _registered(wanted, gymnasium.registry)
    options = ", ".join(map("=".join, zip(parts[::2], parts[1::2], strict=True)))
    name = (
        printable(f"{spec.id} ({options[:60]}{'...' * (len(options) > 60)})") if parts else spec.id
    )
    with _making(spec.id):
        spec = _with_options(spec, parts) if parts else spec
        maker = _maker(name, partial(_make_quietly, spec), spec, spec.max_episode_steps)
        with maker.make() as wrapped:
            environment = wrapped.unwrapped
            if not (hasattr(environment, "P") and hasattr(environment, "initial_state_distrib")):
                return simulator_level(maker, wrapped, source)
            if parts and repr(environment.P) != repr(maker.make().unwrapped.P):
                # Such as a random lake: a save must hold the table, which the id cannot give again.
                source = replace(source, kind="arrays", text="")
            return _table_level(maker, wrapped, source)


def object_level(given: Any, gamma: float | None) -> Level:
    """Only copies of it are played. It has no text, so a save holds its table, if it has one."""
    spec = getattr(given, "spec", None)
    name = printable(str(getattr(spec, "id", type(_innermost(given)).__name__)))
    source = Source("arrays", "", name, gamma)
    with _making(name):
        original = copy.deepcopy(given)
        _innermost(original).render_mode = None  # which could open a window at every step
        limits = [getattr(each, "_max_episode_steps", None) for each in _layers(original)]
        limit = min(filter(None, limits), default=None)
        maker = _maker(name, partial(copy.deepcopy, original), spec, limit)
        build = _table_level if hasattr(_innermost(original), "P") else simulator_level
        return build(maker, maker.make(), source)


@contextmanager
def _making(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except HatterError:
        raise
    except Exception as error:  # other people's code, which fails in its own ways
        cause = f"{type(error).__name__}: {error}"[:500]
        raise HatterError(printable(f"Gymnasium cannot make {name}: {cause}")) from error


def _make_quietly(spec: Any) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return import_extra("gymnasium", "gym").make(spec, disable_env_checker=True)


def _maker(name: str, make: Callable[[], Any], spec: Any, max_steps: int | None) -> Maker:
    family = spec.name if spec and spec.namespace is None else ""
    return Maker(name, make, family, max_steps, spec and spec.reward_threshold)


def _with_options(spec: Any, parts: list[str]) -> Any:
    """They go to the environment alone, and never to `make`, whose own arguments can name code."""
    creator = spec.entry_point
    if not callable(creator):
        creator = import_extra("gymnasium.envs.registration", "gym").load_env_creator(creator)
    try:
        options = read_options(parts, creator)
    except HatterError as error:
        raise HatterError(printable(f"{spec.id}: {error}")) from None
    limit = options.pop(STEP_LIMIT, spec.max_episode_steps)
    return replace(spec, kwargs=spec.kwargs | options, max_episode_steps=limit)


def _layers(wrapped: Any) -> list[Any]:
    """The wrappers, from the outside in, and then the environment."""
    return [wrapped] if wrapped is _innermost(wrapped) else [wrapped, *_layers(wrapped.env)]


def _innermost(wrapped: Any) -> Any:
    return getattr(wrapped, "unwrapped", wrapped)


def _table_level(maker: Maker, wrapped: Any, source: Source) -> Level:
    environment = _innermost(wrapped)
    world = _world_of(maker, wrapped, source.gamma)
    level = level_from_world(world, maker.name, "From Gymnasium.", source)
    layout = toy_layout(environment, world)
    return replace(level, layout=layout, description=layout.about) if layout else level


def _world_of(maker: Maker, wrapped: Any, gamma: float | None) -> World:
    world = world_from_table(
        _innermost(wrapped).P,
        start=_start_of(wrapped),
        gamma=LEVEL["gamma"].default if gamma is None else gamma,
        max_steps=maker.max_steps,
    )
    world = replace(world, reward=_wrapped_rewards(wrapped, world.reward))
    with suppress(NotImplementedError):  # a course's environment may be only its table
        if hasattr(wrapped, "unwrapped") and (surprise := _surprise(wrapped, world)):
            raise HatterError(
                f"{maker.name} does not play as its table P says, so it cannot be a level: "
                f"{surprise}. A wrapper or an option, such as fickle_passenger, changes its rules."
            )
    return world


def _start_of(wrapped: Any) -> Any:
    """As the environment lists it, or else as often as `reset` gives each state, or else 0."""
    environment = _innermost(wrapped)
    for name in ("initial_state_distrib", "isd"):
        if hasattr(environment, name):
            return getattr(environment, name)
    if not hasattr(wrapped, "reset"):
        return 0
    if hasattr(wrapped, "unwrapped"):
        wrapped.reset(seed=0)
    begun = (wrapped.reset() for _ in range(10 * TRIALS))
    states = [each[0] if isinstance(each, tuple) else each or 0 for each in begun]
    return np.bincount(states, minlength=len(environment.P))


def _wrapped_rewards(wrapped: Any, rewards: Floats) -> Floats:
    """As its reward wrappers pass them on, the innermost first."""
    if wrapped is _innermost(wrapped):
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
    if wrapped.reset(seed=0) is None:
        raise NotImplementedError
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


def _registered(wanted: str, registry: dict[str, Any]) -> Any:
    """Only what is registered already: given "module:id", Gymnasium would import the module."""
    if wanted in registry:
        return registry[wanted]
    versions = [spec for key, spec in registry.items() if key.rpartition("-v")[0] == wanted]
    if versions:
        return max(versions, key=lambda spec: spec.version or 0)
    hint = did_you_mean(wanted[:100], registry)
    if wanted.replace(",", ":").partition(":")[0] in registry:
        hint = " Write each option after the id as :name=value."
    elif ":" in wanted:
        hint = " An id cannot name a module here. From Python, import it and then load the id."
    raise HatterError(printable(f'Gymnasium has no environment "{wanted[:100]}".{hint}'))
