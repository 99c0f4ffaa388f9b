"""Levels as Gymnasium environments. Importing this module registers them."""

import re
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import WrapperSpec

from hatter_tui.levels.catalogue import catalogue
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import as_level, load_level
from hatter_tui.levels.registry import kind_of
from hatter_tui.world import Floats, Outcome
from hatter_tui.world.build import LARGEST
from hatter_tui.world.sampling import dynamics_of
from hatter_tui.world.simulated import new_dynamics
from hatter_tui.world.simulator import AFTER


class LevelEnv(gymnasium.Env[int, int]):
    """An observation is a state's number, and `world.end` once the episode has ended.

    A room with fewer machines than others counts round them again, so that every action is legal
    and the best values stay the same. `info["action_mask"]` marks the real ones.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, level: str | Path | Level, render_mode: str | None = None) -> None:
        self.level = level if isinstance(level, Level) else load_level(level)
        self.world = self.level.world
        self.render_mode = render_mode
        self.observation_space: Any = gymnasium.spaces.Discrete(self.world.n_states + 1)
        self.action_space: Any = gymnasium.spaces.Discrete(self.world.width)
        self.initial_state_distrib = np.zeros(self.world.n_states + 1)
        self.initial_state_distrib[self.world.starts] = self.world.start_probability
        self._dynamics = dynamics_of(self.world)
        self._state = self.world.end

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """The transition table, in the form that Gymnasium's toy text environments have."""
        world, actions = self.world, range(self.world.width)
        table = {
            state: {action: world.outcomes(state, action % count) for action in actions}
            for state, count in enumerate(world.n_actions.tolist())
        }
        return table | {world.end: {a: [Outcome(1.0, world.end, 0.0, True)] for a in actions}}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state = self._dynamics.draw_start(self.np_random)
        return self._state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        world = self.world
        _check_step(self, self._state, action)
        action = int(action) % int(world.n_actions[self._state])
        _, reward, self._state = self._dynamics.draw_step(self._state, action, self.np_random)
        return self._state, float(reward), self._state == world.end, False, self._info()

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        if self._state == self.world.end:
            return f"{self._info()['state']}\n"
        return kind_of(self.level).draw_state(self.level, self._state) + "\n"

    def _info(self) -> dict[str, Any]:
        world, state = self.world, self._state
        if state == world.end:
            return {"state": "(ended)", "action_mask": np.ones(world.width, dtype=np.int8)}
        return {"state": world.state_names[state], "action_mask": world.real[state].astype(np.int8)}


class SimulatedEnv(gymnasium.Env[Any, int]):
    """An observation is a point, with a number for each of the level's variables."""

    def __init__(self, level: Level, render_mode: str | None = None) -> None:
        self.level, self.world = level, level.world
        self.observation_space: Any = gymnasium.spaces.Box(
            -LARGEST, LARGEST, (self.world.n_variables,), np.float64
        )
        self.action_space: Any = gymnasium.spaces.Discrete(self.world.width)
        self._dynamics, self._state = new_dynamics(self.world), self.world.end

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._state = self._dynamics.draw_start(self.np_random)
        return self._dynamics.points[AFTER].copy(), {}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        _check_step(self, self._state, action)
        _, reward, self._state = self._dynamics.draw_step(self._state, int(action), self.np_random)
        ended = self._state == self.world.end
        return self._dynamics.points[AFTER].copy(), float(reward), ended, False, {}


def _check_step(env: LevelEnv | SimulatedEnv, state: int, action: int) -> None:
    if state == env.world.end:
        raise gymnasium.error.ResetNeeded("No episode is going on. Call reset() first.")
    if not (0 <= action < env.world.width and action % 1 == 0):
        raise gymnasium.error.InvalidAction(f"{action} is not in {env.action_space}.")


def level_env(level: str | Path | Level, render_mode: str | None = None) -> LevelEnv | SimulatedEnv:
    level = as_level(level)
    return (SimulatedEnv if level.world.simulator else LevelEnv)(level, render_mode)


level_env.metadata = LevelEnv.metadata  # type: ignore[attr-defined]


def _with_level_limit(env: Any) -> Any:
    """The level's own `max_steps`, unless `make` was given `max_episode_steps`."""
    if env.spec.max_episode_steps:
        return env
    return gymnasium.wrappers.TimeLimit(env, env.unwrapped.world.max_steps)


def _register() -> None:
    """The user's levels may be large or broken, so their limit is found only when one is made."""
    register = partial(gymnasium.register, entry_point=f"{__name__}:level_env")
    limited = (WrapperSpec("LevelLimit", f"{__name__}:_with_level_limit", {}),)
    register("hatter/level-v0", additional_wrappers=limited)  # takes level=NAME_OR_PATH
    for entry in catalogue():
        name, level = "hatter/" + re.sub(r"[^\w.-]", "-", entry.key) + "-v0", str(entry.path)
        if entry.builtin:
            limit = load_level(entry.path).world.max_steps
            register(name, max_episode_steps=limit, kwargs={"level": level})
        elif name not in gymnasium.registry:
            register(name, additional_wrappers=limited, kwargs={"level": level})


_register()
