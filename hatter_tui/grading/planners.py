"""Grades one planner, by the values that it ends with."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from hatter_tui.grading.marks import Outcome
from hatter_tui.grading.steps import world_for
from hatter_tui.learners.own_planner import Planner
from hatter_tui.solvers.exact import solve
from hatter_tui.text.numbers import number
from hatter_tui.world import Floats, World
from hatter_tui.world.build import world_from_arrays

TOLERANCE = 0.02  # so that any sensible rule for stopping passes
MOST_SWEEPS = 20_000


def _one_choice() -> World:
    return world_from_arrays(0, [0, 1, 2], 0, [-3, -1, -2], ended=True, gamma=0.9)


def _corridor(prize: float, cost: float) -> World:
    state = np.arange(12)
    reward = prize * (state == 11) - cost
    return world_from_arrays(state, 0, state + 1, reward, ended=state == 11, gamma=0.9)


def _chance() -> World:
    state, action, lucky = np.indices((3, 2, 2))
    chance, after = np.where(lucky, 0.8, 0.2), (state + action + lucky) % 4
    reward = 3 * lucky - action + state
    return world_from_arrays(state, action, after, reward, chance, after == 3, gamma=0.8)


WORLDS: dict[str, Callable[[], World]] = {
    "endings": _one_choice,
    "discounting": lambda: _corridor(10, 0),
    "costs": lambda: _corridor(0, 1),
    "loops": lambda: world_for(0.7),
    "chance": _chance,
}
NAMES = tuple(WORLDS)


def grade_planner(own: Planner, right: Planner | None) -> Iterator[Outcome]:
    for name, make in WORLDS.items():
        world = make()
        expected = (right.solve(world) if right else solve(world)).values
        sweeps = list(own.sweeps(world, MOST_SWEEPS))
        errors = np.abs(sweeps[-1] - expected)
        if errors.max() <= TOLERANCE:
            yield Outcome(name)
            continue
        state = int(errors.argmax())
        wanted = number(expected[state], 4)
        words = (
            f'In "{name}" (γ {world.gamma}), V[{state}] should end at {wanted}, '
            f"but it is {number(sweeps[-1][state], 4)}. {_diagnosis(world, sweeps)}"
        )
        yield Outcome(name, words.strip())


@np.errstate(all="ignore")
def _diagnosis(world: World, sweeps: list[Floats]) -> str:
    if not (wrong := _first_wrong_backup(world, sweeps)):
        return "Each sweep is right, but it stops too soon."
    rewards = world.expected(world.reward)
    guesses: dict[str, Callable[[Floats], Floats]] = {
        "It leaves out the discount γ.": lambda v: _swept(replace(world, gamma=1.0), v).max(axis=1),
        "It takes the mean over the actions, and not the max.": lambda v: _swept(world, v).mean(1),
        "Its max begins at 0, but values can be below 0.": lambda v: (
            _swept(world, v).max(1).clip(0)
        ),
        "It uses the reward alone, and never what follows.": lambda v: rewards.max(axis=1),
    }
    is_bounded = np.abs(sweeps[-1]).max() < 1e3
    for words, sweep in guesses.items():
        if is_bounded and np.allclose(sweep(sweeps[-1]), sweeps[-1], atol=TOLERANCE):
            return words
    return wrong


def _first_wrong_backup(world: World, sweeps: list[Floats]) -> str:
    """A sweep may read the values of the sweep before, or work in place."""
    before = np.zeros(world.n_states)
    for count, values in enumerate(sweeps, 1):
        for state in range(world.n_states):
            in_place = np.where(np.arange(world.n_states) < state, values, before)
            right = [_swept(world, each)[state].max() for each in (before, in_place)]
            if not np.isclose(right, values[state]).any():
                return (
                    f"The first wrong backup is in sweep {count}: V[{state}] should be "
                    f"{number(right[0], 4)}, but it is {number(values[state], 4)}."
                )
        before = values
    return ""


def _swept(world: World, values: Floats) -> Floats:
    """Q, from these values."""
    return world.expected(world.reward + world.gamma * np.append(values, 0.0)[world.next_state])
