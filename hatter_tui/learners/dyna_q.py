"""Dyna-Q (Sutton, 1990; Sutton and Barto, section 8.2).

Its model is the latest outcomes of each pair, not just the last one, so that it is right in a
world of chance and still follows a world that changes.
"""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners import q_learning
from hatter_tui.learners.agent import Agent, Step, max_value, step_size
from hatter_tui.learners.learner import LEARNING, Learner, Mark, Settings
from hatter_tui.learners.memory import Pairs, add, find, new_pairs
from hatter_tui.learners.q_learning import update as learn_from_step
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.arrays import within
from hatter_tui.world.matching import GONE, Matching
from hatter_tui.world.sampling import draw_below

MOST_PER_PAIR = 256
MOST_IN_ALL = 250_000  # larger worlds keep fewer for each pair, down to one
SHOWN = 64


class SampleModel(NamedTuple):
    known: Pairs
    seen: Ints  # by place in `known`: the outcomes so far
    next_state: Ints  # by place in `known`: a ring of the latest
    reward: Floats
    imagined: Ints  # the places last planned from
    planning: int

    def is_valid(self, world: World) -> bool:
        return (
            self.known.is_valid(world)
            and within(self.seen, 2**62)
            and within(self.next_state, world.end + 1)
            and within(self.imagined, len(self.seen))
        )

    def carry(self, old: "SampleModel", matching: Matching) -> None:
        room, old_room = self.reward.shape[1], old.reward.shape[1]
        for before in range(old.known.size[0]):
            state, action = old.known.state[before], old.known.action[before]
            next_state = matching.state[old.next_state[before, : min(old.seen[before], old_room)]]
            kept = np.flatnonzero(next_state != GONE)[:room]
            if matching.action[state, action] != GONE and len(kept):
                at = add(self.known, matching.state[state], matching.action[state, action])
                self.seen[at] = len(kept)
                self.next_state[at, : len(kept)] = next_state[kept]
                self.reward[at, : len(kept)] = old.reward[before, kept]

    def marks(self) -> tuple[str, list[Mark]]:
        known = self.known
        places = self.imagined[: self.planning] if known.size[0] else ()
        return "imagined", [Mark(int(known.state[i]), int(known.action[i]), 1.0) for i in places]


def new_model(world: World, settings: Settings) -> SampleModel:
    pairs = world.n_states * world.width
    shape = pairs, max(1, min(MOST_PER_PAIR, MOST_IN_ALL // pairs))
    outcomes = np.zeros(pairs, np.int64), np.zeros(shape, np.uint32), np.zeros(shape)
    imagined = np.zeros(SHOWN, np.uint32)
    return SampleModel(
        new_pairs(world.n_states, world.width), *outcomes, imagined, settings["planning"]
    )


def update(agent: Agent, step: Step) -> None:
    learn_from_step(agent, step)

    known, seen, next_state, reward, imagined, planning = agent.memory
    room = reward.shape[1]
    at = find(known, step.state, step.action)
    if at < 0:
        at = add(known, step.state, step.action)
    next_state[at, seen[at] % room], reward[at, seen[at] % room] = step.next_state, step.reward
    seen[at] += 1

    for update_number in range(planning):
        at = imagined[update_number % SHOWN] = draw_below(known.size[0], agent.rng)
        state, action = known.state[at], known.action[at]
        recalled = draw_below(min(seen[at], room), agent.rng)
        next_value = max_value(agent, agent.q, next_state[at, recalled])
        error = reward[at, recalled] + agent.gamma * next_value - agent.q[state, action]
        agent.q[state, action] += step_size(agent, state, action) * error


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
    settings=(*LEARNING, "planning"),
)
