"""n-step SARSA (Sutton and Barto, section 7.2)."""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.learner import LEARNING, Learner, Mark, Settings
from hatter_tui.learners.memory import MOST_MARKS, within
from hatter_tui.learners.mind import Mind, Step, nudge
from hatter_tui.world import Floats, Ints, World

OLDEST, SIZE = range(2)


class Window(NamedTuple):
    """A ring of the last n steps, whose updates are still to come."""

    state: Ints
    action: Ints
    reward: Floats
    discount: Floats  # room to work in, at an episode's end
    extent: Ints  # OLDEST and SIZE

    def sound(self, world: World) -> bool:
        return (
            within(self.state, world.n_states)
            and within(self.action, world.width)
            and within(self.extent, len(self.state))
        )

    def marks(self) -> tuple[str, list[Mark]]:
        size = int(self.extent[SIZE])
        slots = [slot(self, age) for age in range(max(0, size - MOST_MARKS), size)]
        return "in the window", [Mark(int(self.state[i]), int(self.action[i]), 1.0) for i in slots]


def new_window(world: World, settings: Settings) -> Window:
    n = settings["n"]
    indices = np.zeros(n, np.uint32), np.zeros(n, np.uint8)
    return Window(*indices, np.zeros(n), np.zeros(n), np.zeros(2, np.int64))


def slot(window: Window, offset: int) -> int:
    at: int = window.extent[OLDEST] + offset
    return at - len(window.state) if at >= len(window.state) else at


def slide(mind: Mind, state: int, action: int, reward: float, ahead: float) -> None:
    """Take in a step. Once there are n, update the oldest, with `ahead` for what lies beyond."""
    window: Window = mind.memory
    at = slot(window, window.extent[SIZE])
    window.state[at], window.action[at], window.reward[at] = state, action, reward
    if window.extent[SIZE] + 1 < len(window.state):
        window.extent[SIZE] += 1
        return
    rewards, discount = 0.0, 1.0
    for offset in range(len(window.state)):
        rewards += discount * window.reward[slot(window, offset)]
        discount *= mind.gamma
    oldest = window.extent[OLDEST]
    nudge(mind, mind.q, window.state[oldest], window.action[oldest], rewards, discount, ahead)
    window.extent[OLDEST] = slot(window, 1)


def drain(mind: Mind, ahead: float) -> None:
    """Make the updates that are left when an episode is over, oldest first."""
    window: Window = mind.memory
    rewards, discount = 0.0, 1.0
    for offset in range(window.extent[SIZE] - 1, -1, -1):
        at = slot(window, offset)
        rewards, discount = window.reward[at] + mind.gamma * rewards, discount * mind.gamma
        window.reward[at], window.discount[at] = rewards, discount
    for offset in range(window.extent[SIZE]):
        at = slot(window, offset)
        state, action = window.state[at], window.action[at]
        nudge(mind, mind.q, state, action, window.reward[at], window.discount[at], ahead)
    window.extent[SIZE] = 0


def update(mind: Mind, step: Step) -> None:
    slide(mind, step.state, step.action, step.reward, mind.q[step.next_state, step.next_action])


def finish(mind: Mind, state: int, action: int) -> None:
    drain(mind, mind.q[state, action])


LEARNER = Learner(
    name="n-step-sarsa",
    title="n-step SARSA",
    summary="Gathers n real rewards before it trusts an estimate: between SARSA and Monte Carlo.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="Q ← Q + α(Σγᵏr + γⁿ Q′ − Q)",
    update=update,
    finish=finish,
    waits=True,
    memory=new_window,
    settings=(*LEARNING, "n"),
)
