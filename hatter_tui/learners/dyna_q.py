"""Dyna-Q, and with a κ above 0 Dyna-Q+ (Sutton, 1990; Sutton and Barto, sections 8.2 and 8.3).

Its model is the latest outcomes of each pair, not just the last one, so that it is right in a
world of chance and still follows a world that changes.
"""

import math
from typing import NamedTuple

import numpy as np

from hatter_tui.learners import q_learning
from hatter_tui.learners.agent import Agent, Step, max_value
from hatter_tui.learners.learner import LEARNING, Learner, Mark, Settings
from hatter_tui.learners.memory import Pairs, add, find, new_pairs
from hatter_tui.learners.q_learning import update as learn_from_step
from hatter_tui.settings.schedule import rate
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.arrays import within
from hatter_tui.world.matching import GONE, Matching
from hatter_tui.world.sampling import draw_below

MOST_IN_ALL = 250_000  # larger worlds keep fewer for each pair, down to one
SHOWN = 64


class SampleModel(NamedTuple):
    known: Pairs
    seen: Ints  # by place in `known`: the outcomes so far
    next_state: Ints  # by place in `known`: a ring of the latest
    reward: Floats
    imagined: Ints  # the places last planned from
    tried_at: Ints  # by place in `known`: the step at which it was last taken
    clock: Ints  # one number: the steps so far
    planning: int
    kappa: float

    def is_valid(self, world: World) -> bool:
        return (
            self.known.is_valid(world)
            and within(self.seen, 2**62)
            and within(self.next_state, world.end + 1)
            and within(self.imagined, len(self.seen))
            and within(self.tried_at, self.clock[0] + 1)
        )

    def carry(self, old: "SampleModel", matching: Matching) -> None:
        room, old_room = self.reward.shape[1], old.reward.shape[1]
        self.clock[0] = old.clock[0]
        for before in range(old.known.size[0]):
            state, action = old.known.state[before], old.known.action[before]
            next_state = matching.state[old.next_state[before, : min(old.seen[before], old_room)]]
            kept = np.flatnonzero(next_state != GONE)[:room]
            if matching.action[state, action] != GONE and (len(kept) or not old.seen[before]):
                at = add(self.known, matching.state[state], matching.action[state, action])
                self.seen[at], self.tried_at[at] = len(kept), old.tried_at[before]
                self.next_state[at, : len(kept)] = next_state[kept]
                self.reward[at, : len(kept)] = old.reward[before, kept]

    def marks(self) -> tuple[str, list[Mark]]:
        known = self.known
        places = self.imagined[: self.planning] if known.size[0] else ()
        return "imagined", [Mark(int(known.state[i]), int(known.action[i]), 1.0) for i in places]


def new_model(world: World, settings: Settings) -> SampleModel:
    pairs = world.n_states * world.width
    shape = pairs, max(1, min(settings["remembers"], MOST_IN_ALL // pairs))
    outcomes = np.zeros(pairs, np.int64), np.zeros(shape, np.uint32), np.zeros(shape)
    imagined, times = np.zeros(SHOWN, np.uint32), (np.zeros(pairs, np.int64), np.zeros(1, np.int64))
    known = new_pairs(world.n_states, world.width)
    return SampleModel(known, *outcomes, imagined, *times, settings["planning"], settings["kappa"])


def remember(agent: Agent, step: Step) -> None:
    model: SampleModel = agent.memory
    for action in range(agent.n_actions[step.state] if model.kappa else 0):
        if find(model.known, step.state, action) < 0:  # Dyna-Q+ imagines untried moves too
            add(model.known, step.state, action)
    at = find(model.known, step.state, step.action)
    if at < 0:
        at = add(model.known, step.state, step.action)
    slot = model.seen[at] % model.reward.shape[1]
    model.next_state[at, slot], model.reward[at, slot] = step.next_state, step.reward
    model.seen[at] += 1
    model.clock[0] += 1
    model.tried_at[at] = model.clock[0]


def update(agent: Agent, step: Step) -> None:
    learn_from_step(agent, step)
    remember(agent, step)
    known, seen, next_states, rewards, imagined, tried_at, clock, planning, kappa = agent.memory
    for update_number in range(planning):
        at = imagined[update_number % SHOWN] = draw_below(known.size[0], agent.rng)
        state, action = known.state[at], known.action[at]
        if seen[at]:
            recalled = draw_below(min(seen[at], rewards.shape[1]), agent.rng)
            reward, next_state = rewards[at, recalled], next_states[at, recalled]
        else:
            reward, next_state = 0.0, state
        if kappa:
            reward += kappa * math.sqrt(clock[0] - tried_at[at])
        next_value = max_value(agent, agent.q, next_state)
        error = reward + agent.gamma * next_value - agent.q[state, action]
        alpha = rate(agent.alpha, agent.episodes[0], max(1, agent.updates[state, action]))
        agent.q[state, action] += alpha * error


LEARNER = Learner(
    name="dyna-q",
    title="Dyna-Q",
    summary="Q-learning that also remembers what it saw, and practises on those memories.",
    kind=("model-based", "off-policy", "online", "incremental"),
    rule=q_learning.LEARNER.rule,
    update=update,
    memory=new_model,
    extra_work=lambda settings: settings["planning"],
    remark="then {planning:,} imagined steps from its model",
    settings=(*LEARNING, "planning", "remembers", "kappa"),
)
