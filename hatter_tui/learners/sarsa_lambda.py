"""SARSA(λ), with eligibility traces (Sutton and Barto, section 12.7)."""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.agent import ALPHA, Agent, Step, begin_update, end_update, step_size
from hatter_tui.learners.features import make_features
from hatter_tui.learners.learner import FEATURES, LEARNING, Learner, Mark, Settings, uses_features
from hatter_tui.learners.memory import Pairs, add, find, new_pairs, put
from hatter_tui.world import Floats, World

LEAST_TRACE = 1e-4  # a trace below this is dropped, so that a step costs what is live


class Traces(NamedTuple):
    live: Pairs  # of a feature and an action. In a table, each state is its own feature
    trace: Floats
    lambda_: float
    accumulating: bool

    def is_valid(self, world: World) -> bool:
        return self.live.is_valid(world)

    def marks(self) -> tuple[str, list[Mark]]:
        return "with a trace", self.live.marked(self.trace)


def new_traces(world: World, settings: Settings) -> Traces:
    features = make_features(world, settings).size if uses_features(settings) else world.n_states
    live, accumulating = new_pairs(features, world.width), settings["traces"] == "accumulating"
    return Traces(live, np.zeros(len(live.state)), settings["lambda"], accumulating)


def mark(agent: Agent, s: int, a: int) -> float:
    """Add the features of this step to the traces. Gives the step's own trace, e."""
    live, trace, _, accumulating = agent.memory
    overlap = squares = 0.0
    for number in range(agent.approximator.n_active()):
        feature, phi = agent.approximator.active_feature(s, number)
        at = find(live, feature, a)
        if at < 0:
            at = add(live, feature, a)
            trace[at] = 0.0
        # A feature that is only partly active replaces only that part of its trace.
        trace[at] = trace[at] * (1.0 if accumulating else max(0.0, 1.0 - abs(phi))) + phi
        overlap, squares = overlap + trace[at] * phi, squares + phi * phi
    return overlap / squares


def update(agent: Agent, step: Step) -> None:
    q, gamma, held, (live, trace, lambda_, _) = (
        agent.q,
        agent.gamma,
        agent.approximator,
        agent.memory,
    )
    s, a, r, next_s, next_a, _ = step
    next_q = q[next_s, next_a]
    error = r + gamma * next_q - q[s, a]
    begin_update(agent, s, a, q[s, a])
    agent.report[ALPHA] *= mark(agent, s, a)
    kept = 0
    for at in range(live.size[0]):
        feature, action, e = live.state[at], live.action[at], trace[at]
        counted_state, counted_action = held.counted_as(feature, action, s, a)
        alpha = step_size(agent, counted_state, counted_action)
        held.add_to_weight(q, feature, action, alpha * error * e)
        e *= gamma * lambda_
        if abs(e) >= LEAST_TRACE:
            put(live, kept, feature, action)
            trace[kept] = e
            kept += 1
    live.size[0] = kept
    held.refresh(q, s)
    held.refresh(q, next_s)
    end_update(agent, q[s, a], r, gamma, next_q)


def finish(agent: Agent, last: Step) -> None:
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
    settings=(*LEARNING, "lambda", "traces", *FEATURES),
)
