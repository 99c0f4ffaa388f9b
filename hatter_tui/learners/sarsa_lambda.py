"""SARSA(λ), with eligibility traces (Sutton and Barto, section 12.7)."""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.agent import ALPHA, NEW, Agent, Step, step_size, td_update
from hatter_tui.learners.learner import LEARNING, Learner, Mark, Settings
from hatter_tui.learners.memory import Pairs, add, find, new_pairs, put
from hatter_tui.world import Floats, World

LEAST_TRACE = 1e-4  # a trace below this is dropped, so that a step costs what is live


class Traces(NamedTuple):
    live: Pairs
    trace: Floats
    lambda_: float
    accumulating: bool

    def is_valid(self, world: World) -> bool:
        return self.live.is_valid(world)

    def marks(self) -> tuple[str, list[Mark]]:
        return "with a trace", self.live.marked(self.trace)


def new_traces(world: World, settings: Settings) -> Traces:
    live = new_pairs(world, world.n_states * world.width)
    accumulating = settings["traces"] == "accumulating"
    return Traces(live, np.zeros(len(live.state)), settings["lambda"], accumulating)


def update(agent: Agent, step: Step) -> None:
    live, trace, lambda_, accumulating = agent.memory
    own = find(live, step.state, step.action)
    if own < 0:
        own = add(live, step.state, step.action)
        trace[own] = 0.0
    earlier = trace[own] if accumulating else 0.0
    trace[own] = earlier + 1.0

    next_value = agent.q[step.next_state, step.next_action]
    error = td_update(
        agent, agent.q, (step.state, step.action), step.reward, agent.gamma, next_value
    )
    agent.q[step.state, step.action] += agent.report[ALPHA] * error * earlier
    agent.report[ALPHA] *= trace[own]
    agent.report[NEW] = agent.q[step.state, step.action]

    kept = 0
    for at in range(live.size[0]):
        state, action, eligibility = live.state[at], live.action[at], trace[at]
        if at != own:
            agent.q[state, action] += step_size(agent, state, action) * error * eligibility
        eligibility *= agent.gamma * lambda_
        if eligibility >= LEAST_TRACE:
            put(live, kept, state, action)
            trace[kept] = eligibility
            kept += 1
    live.size[0] = kept


def finish(agent: Agent, state: int, action: int) -> None:
    agent.memory.live.size[0] = 0


LEARNER = Learner(
    name="sarsa-lambda",
    title="SARSA(λ)",
    summary="Each surprise also corrects the steps before it, along a fading trace e.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="Q ← Q + αe(r + γ Q(s′,a′) − Q)",
    update=update,
    finish=finish,
    needs_next_action=True,
    target="next",
    on_policy=True,
    memory=new_traces,
    settings=(*LEARNING, "lambda", "traces"),
)
