"""n-step SARSA (Sutton and Barto, section 7.2)."""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.agent import Agent, Step, td_update
from hatter_tui.learners.learner import LEARNING, Learner, Mark, Settings
from hatter_tui.learners.memory import MOST_MARKS
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.arrays import within

OLDEST, SIZE = range(2)


class Window(NamedTuple):
    """A ring of the last n steps, whose updates are still to come."""

    state: Ints
    action: Ints
    reward: Floats
    discount: Floats  # room to work in, at an episode's end
    extent: Ints  # OLDEST and SIZE

    def is_valid(self, world: World) -> bool:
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


def add_to_window(agent: Agent, state: int, action: int, reward: float, next_value: float) -> None:
    """Take in a step. Once there are n, update the oldest, with `next_value` for the rest."""
    window: Window = agent.memory
    at = slot(window, window.extent[SIZE])
    window.state[at], window.action[at], window.reward[at] = state, action, reward
    if window.extent[SIZE] + 1 < len(window.state):
        window.extent[SIZE] += 1
        return
    rewards, discount = 0.0, 1.0
    for offset in range(len(window.state)):
        rewards += discount * window.reward[slot(window, offset)]
        discount *= agent.gamma
    oldest = window.extent[OLDEST]
    td_update(
        agent, agent.q, (window.state[oldest], window.action[oldest]), rewards, discount, next_value
    )
    window.extent[OLDEST] = slot(window, 1)


def empty_window(agent: Agent, next_value: float) -> None:
    """Make the updates that are left when an episode is over, oldest first."""
    window: Window = agent.memory
    rewards, discount = 0.0, 1.0
    for offset in range(window.extent[SIZE] - 1, -1, -1):
        at = slot(window, offset)
        rewards, discount = window.reward[at] + agent.gamma * rewards, discount * agent.gamma
        window.reward[at], window.discount[at] = rewards, discount
    for offset in range(window.extent[SIZE]):
        at = slot(window, offset)
        state, action = window.state[at], window.action[at]
        td_update(
            agent, agent.q, (state, action), window.reward[at], window.discount[at], next_value
        )
    window.extent[SIZE] = 0


def update(agent: Agent, step: Step) -> None:
    add_to_window(
        agent, step.state, step.action, step.reward, agent.q[step.next_state, step.next_action]
    )


def finish(agent: Agent, last: Step) -> None:
    empty_window(agent, agent.q[last.next_state, last.next_action])


LEARNER = Learner(
    name="n-step-sarsa",
    title="n-step SARSA",
    summary="Gathers n real rewards before it trusts an estimate: between SARSA and Monte Carlo.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="Q ← Q + α(Σγᵏr + γⁿ Q′ − Q)",
    update=update,
    finish=finish,
    extra_work=lambda settings: settings["n"] // 8,
    needs_next_action=True,
    rewards=lambda settings: settings["n"],
    target="next",
    on_policy=True,
    memory=new_window,
    settings=(*LEARNING, "n"),
)
