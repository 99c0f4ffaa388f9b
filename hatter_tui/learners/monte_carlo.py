"""First-visit Monte Carlo control (Sutton and Barto, section 5.4)."""

import math
from typing import NamedTuple

import numpy as np

from hatter_tui.learners.agent import Agent, Step, begin_update, end_update, max_value
from hatter_tui.learners.learner import (
    FEATURES,
    LEARNING,
    Learner,
    Mark,
    Settings,
    Timing,
    uses_features,
)
from hatter_tui.learners.memory import Pairs, add, find, new_pairs
from hatter_tui.world import Floats, World
from hatter_tui.world.arrays import Ints, within

LONGEST = 20_000  # steps in one return, with features


class Episode(NamedTuple):
    """The first visit to each pair, with the part of its return that came before the next one.

    Kept this way, an episode needs no more room than the table, however long it is.
    With features each step has a row of its own, so every visit counts (section 9.3).
    """

    first_visits: Pairs
    reward: Floats  # r + γr′ + …, over the k steps up to the next first visit
    discount: Floats  # γᵏ
    length: Ints  # one number: the steps so far
    cut_after: int  # steps, or 0 to wait for the episode's end

    def is_valid(self, world: World) -> bool:
        return self.first_visits.is_valid(world) and within(self.length, 2**62)

    def marks(self) -> tuple[str, list[Mark]]:
        everywhere = np.broadcast_to(0.5, len(self.reward))
        return "awaiting their return", self.first_visits.marked(everywhere)


def learn_returns(agent: Agent, value_after_cut: float) -> None:
    """Go back through the episode, and move each first visit towards its return G.

    With α = 1/N, as by default at first, Q is the mean of the returns.
    """
    q, (first_visits, reward, discount, length, _) = agent.q, agent.memory
    g = value_after_cut  # 0 if the episode ended
    for visit in range(first_visits.size[0] - 1, -1, -1):
        s, a = first_visits.state[visit], first_visits.action[visit]
        g = reward[visit] + discount[visit] * g
        agent.approximator.refresh(q, s)
        alpha = begin_update(agent, s, a, q[s, a])
        agent.approximator.add(q, s, a, alpha * (g - q[s, a]))
        end_update(agent, q[s, a], g, 0.0, 0.0)
    first_visits.size[0] = length[0] = 0


def rows_for(world: World) -> int:
    """One for each step of an episode, and for where it is cut."""
    return min(world.max_steps, LONGEST) // 2 * 2 + 2


def new_episode(world: World, settings: Settings) -> Episode:
    states, cut_after = world.n_states, settings.get("cut_after", 0)
    if uses_features(settings):
        states = rows_for(world)
        cut_after = min(cut_after or LONGEST, LONGEST)
    pairs = new_pairs(states, world.width)
    reward, discount = np.zeros(len(pairs.state)), np.zeros(len(pairs.state))
    return Episode(pairs, reward, discount, np.zeros(1, np.int64), cut_after)


def record_step(agent: Agent, state: int, action: int, reward: float) -> None:
    episode: Episode = agent.memory
    if find(episode.first_visits, state, action) < 0:
        at = add(episode.first_visits, state, action)
        episode.reward[at], episode.discount[at] = 0.0, 1.0
    last = episode.first_visits.size[0] - 1
    episode.reward[last] += episode.discount[last] * reward
    episode.discount[last] *= agent.gamma
    episode.length[0] += 1


def update(agent: Agent, step: Step) -> None:
    record_step(agent, step.state, step.action, step.reward)
    # Over thousands of steps, luck drowns what one move did. So it may take a long walk in parts.
    if 0 < agent.memory.cut_after <= agent.memory.length[0]:
        finish(agent, step)


def finish(agent: Agent, last: Step) -> None:
    learn_returns(agent, max_value(agent, agent.q, last.next_state))
    agent.approximator.refresh(agent.q, last.next_state)


LEARNER = Learner(
    name="mc",
    title="Monte Carlo",
    summary="Plays to the end (or a cut), then judges each move by the reward that followed.",
    kind=("model-free", "on-policy", "episodic", "incremental"),
    rule="Q ← Q + α(G − Q)",
    update=update,
    finish=finish,
    timing=Timing.EACH_EPISODE,
    bootstraps=False,
    rewards=lambda settings: settings.get("cut_after") or math.inf,
    on_policy=True,
    memory=new_episode,
    rows=rows_for,
    settings=(*LEARNING, "cut_after", *FEATURES),
    defaults={"alpha": "1/n to 0.01"},
)
