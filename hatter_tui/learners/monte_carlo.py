"""First-visit Monte Carlo control (Sutton and Barto, section 5.4)."""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.learner import Learner, Mark, Settings
from hatter_tui.learners.memory import Pairs, add, find, new_pairs
from hatter_tui.learners.mind import Mind, Step, best_value, nudge
from hatter_tui.world import Floats, World


class Episode(NamedTuple):
    """The first visits so far, each with the stretch of play up to the next one.

    Kept this way, an episode needs no more room than the table, however long it is.
    """

    first_visits: Pairs
    reward: Floats  # discounted, over the stretch
    discount: Floats  # γ to the length of the stretch

    def sound(self, world: World) -> bool:
        return self.first_visits.sound(world)

    def marks(self) -> tuple[str, list[Mark]]:
        everywhere = np.broadcast_to(0.5, len(self.reward))
        return "awaiting their return", self.first_visits.marked(everywhere)


def new_episode(world: World, settings: Settings) -> Episode:
    pairs = new_pairs(world, world.n_states * world.width)
    return Episode(pairs, np.zeros(len(pairs.state)), np.zeros(len(pairs.state)))


def remember(mind: Mind, state: int, action: int, reward: float) -> None:
    episode: Episode = mind.memory
    if find(episode.first_visits, state, action) < 0:
        at = add(episode.first_visits, state, action)
        episode.reward[at], episode.discount[at] = 0.0, 1.0
    last = episode.first_visits.size[0] - 1
    episode.reward[last] += episode.discount[last] * reward
    episode.discount[last] *= mind.gamma


def learn_returns(mind: Mind, beyond: float) -> None:
    """Move each first visit towards its return. `beyond` is the worth of what was not played."""
    episode: Episode = mind.memory
    visits, gain = episode.first_visits, beyond
    for at in range(visits.size[0] - 1, -1, -1):
        gain = episode.reward[at] + episode.discount[at] * gain
        nudge(mind, mind.q, visits.state[at], visits.action[at], gain, 0.0, 0.0)
    visits.size[0] = 0


def update(mind: Mind, step: Step) -> None:
    remember(mind, step.state, step.action, step.reward)


def finish(mind: Mind, state: int, action: int) -> None:
    learn_returns(mind, best_value(mind, mind.q, state))


LEARNER = Learner(
    name="mc",
    title="Monte Carlo",
    summary="Plays a whole episode, then moves each first visit towards the return that followed.",
    kind=("model-free", "on-policy", "episodic", "incremental"),
    rule="Q ← Q + α(G − Q)",
    update=update,
    finish=finish,
    memory=new_episode,
    defaults={"alpha": "1/n to 0.01"},
)
