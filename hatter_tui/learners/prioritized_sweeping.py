"""Prioritized sweeping (Moore and Atkeson, 1993; Sutton and Barto, section 8.4).

Its model holds the chance of each next state, and its updates are expected ones, so that it is
right in a world of chance. A pair's priority is how far its target may have moved since its update.
"""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.agent import Agent, Step, max_value, step_size, td_update
from hatter_tui.learners.learner import LEARNING, Learner, Mark, Settings
from hatter_tui.learners.priority_queue import Queue, new_queue, pop, raise_priority
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.arrays import within
from hatter_tui.world.matching import GONE, Matching

SHOWN = 64
ROOM = 32  # transitions for each pair, where a simulator does not say how many there are
TRANSITIONS, SWEPT = range(2)


class Model(NamedTuple):
    """Transitions are numbered from 1 as they are met, and listed by pair and by next state."""

    seen: Ints  # by pair
    reward: Floats  # by pair: the mean
    last_from: Ints  # by pair: its newest transition, or 0
    last_into: Ints  # by next state
    pair: Ints  # the rest are by transition
    next_state: Ints
    chance: Floats
    before_from: Ints  # the transition before it in each list, or 0
    before_into: Ints
    queue: Queue
    swept: Ints  # the pairs last planned from
    counts: Ints  # of TRANSITIONS, and of the pairs SWEPT after the last step
    width: int
    planning: int
    remembers: int
    theta: float

    def is_valid(self, world: World) -> bool:
        earlier = np.maximum(np.arange(len(self.pair)), 1)
        return (
            self.queue.is_valid()
            and within(self.seen, 2**62)
            and all(within(each, len(self.pair)) for each in (self.last_from, self.last_into))
            and all(within(each, len(self.seen)) for each in (self.pair, self.swept))
            and within(self.next_state, world.end + 1)
            and 0 <= self.counts[TRANSITIONS] < len(self.pair)
            and bool(((self.before_from < earlier) & (self.before_into < earlier)).all())
        )

    def carry(self, old: "Model", matching: Matching) -> None:
        for before in range(1, old.counts[TRANSITIONS] + 1):
            state, action = divmod(int(old.pair[before]), old.width)
            action, next_state = (
                matching.action[state, action],
                matching.state[old.next_state[before]],
            )
            if GONE not in (action, next_state):
                pair = matching.state[state] * self.width + action
                self.chance[transition(self, pair, next_state)] = old.chance[before]
                self.seen[pair], self.reward[pair] = (
                    each[old.pair[before]] for each in (old.seen, old.reward)
                )
        totals = np.bincount(self.pair[1:], self.chance[1:], len(self.seen))
        self.chance[1:] /= np.where(totals, totals, 1)[self.pair[1:]]

    def marks(self) -> tuple[str, list[Mark]]:
        pairs = self.swept[: max(0, self.counts[SWEPT])].tolist()
        return "swept", [Mark(pair // self.width, pair % self.width, 1.0) for pair in pairs]


def new_model(world: World, settings: Settings) -> Model:
    pairs = world.real.size
    room = 1 + (ROOM * pairs if world.simulator else len(world.reward))

    def numbers(count: int) -> Ints:
        return np.zeros(count, np.uint32)

    return Model(
        seen=np.zeros(pairs, np.int64),
        reward=np.zeros(pairs),
        last_from=numbers(pairs),
        last_into=numbers(world.end + 1),
        pair=numbers(room),
        next_state=numbers(room),
        chance=np.zeros(room),
        before_from=numbers(room),
        before_into=numbers(room),
        queue=new_queue(pairs),
        swept=numbers(SHOWN),
        counts=np.zeros(2, np.int64),
        width=world.width,
        **{name: settings[name] for name in ("planning", "remembers", "theta")},
    )


def transition(model: Model, pair: int, next_state: int) -> int:
    """Its number, which is 0 if it is new and the model is full."""
    at = int(model.last_from[pair])
    while at and model.next_state[at] != next_state:
        at = int(model.before_from[at])
    if not at and model.counts[TRANSITIONS] + 1 < len(model.pair):
        at = model.counts[TRANSITIONS] = int(model.counts[TRANSITIONS]) + 1
        model.pair[at], model.next_state[at] = pair, next_state
        model.before_from[at] = model.last_from[pair] if model.last_from[pair] < at else 0
        model.before_into[at] = (
            model.last_into[next_state] if model.last_into[next_state] < at else 0
        )
        model.last_from[pair] = model.last_into[next_state] = at
    return at


def remember(model: Model, pair: int, reward: float, next_state: int) -> None:
    """Running means, in which older outcomes fade once there are more than it `remembers`."""
    taken = transition(model, pair, next_state)
    if not taken:
        return
    model.seen[pair] += 1
    share = 1.0 / min(model.seen[pair], model.remembers)
    model.reward[pair] += share * (reward - model.reward[pair])
    at = int(model.last_from[pair])
    while at:
        model.chance[at] += share * ((1.0 if at == taken else 0.0) - model.chance[at])
        at = int(model.before_from[at])


def expected_value(agent: Agent, pair: int) -> float:
    """Of the state that this pair leads to."""
    model: Model = agent.memory
    value, at = 0.0, int(model.last_from[pair])
    while at:
        value += model.chance[at] * max_value(agent, agent.q, model.next_state[at])
        at = int(model.before_from[at])
    return value


def queue_predecessors(agent: Agent, state: int, old_value: float) -> None:
    model: Model = agent.memory
    change = agent.gamma * abs(max_value(agent, agent.q, state) - old_value)
    at = int(model.last_into[state]) if change > 0 else 0
    while at:
        raise_priority(model.queue, model.pair[at], model.chance[at] * change, model.theta)
        at = int(model.before_into[at])


def update(agent: Agent, step: Step) -> None:
    model: Model = agent.memory
    q, pair = agent.q, step.state * model.width + step.action
    remember(model, pair, step.reward, step.next_state)
    value, next_value = max_value(agent, q, step.state), expected_value(agent, pair)
    td_update(agent, q, (step.state, step.action), model.reward[pair], agent.gamma, next_value)
    queue_predecessors(agent, step.state, value)
    swept = 0
    while swept < model.planning and model.queue.size[0]:
        pair = model.swept[swept % SHOWN] = pop(model.queue)
        state, action = pair // model.width, pair % model.width
        value, alpha = max_value(agent, q, state), step_size(agent, state, action)
        error = model.reward[pair] + agent.gamma * expected_value(agent, pair) - q[state, action]
        q[state, action] += alpha * error
        raise_priority(model.queue, pair, (1 - alpha) * abs(error), model.theta)
        queue_predecessors(agent, state, value)
        swept += 1
    model.counts[SWEPT] = swept


LEARNER = Learner(
    name="prioritized-sweeping",
    title="Prioritized sweeping",
    summary="Keeps a model, and passes each surprise back to the moves that lead there.",
    kind=("model-based", "off-policy", "online", "incremental"),
    rule="Q ← Q + α(r̄ + γ Σp max Q′ − Q)",
    update=update,
    memory=new_model,
    extra_work=lambda settings: settings["planning"],
    remark="then up to {planning:,} updates from its model, the most urgent first",
    settings=(*LEARNING, "planning", "remembers", "theta"),
    defaults={"alpha": 1.0},
)
