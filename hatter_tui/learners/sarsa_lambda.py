"""SARSA(λ), with eligibility traces (Sutton and Barto, section 12.7)."""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.learner import LEARNING, Learner, Mark, Settings
from hatter_tui.learners.memory import Pairs, add, find, new_pairs, put
from hatter_tui.learners.mind import ALPHA, NEW, Mind, Step, nudge, step_size
from hatter_tui.world import Floats, World

FADED = 1e-4  # a trace below this is dropped, so that a step costs what is live


class Traces(NamedTuple):
    live: Pairs
    trace: Floats
    fade: float  # λ
    accumulating: bool

    def sound(self, world: World) -> bool:
        return self.live.sound(world)

    def marks(self) -> tuple[str, list[Mark]]:
        return "with a trace", self.live.marked(self.trace)


def new_traces(world: World, settings: Settings) -> Traces:
    live = new_pairs(world, world.n_states * world.width)
    accumulating = settings["traces"] == "accumulating"
    return Traces(live, np.zeros(len(live.state)), settings["lambda"], accumulating)


def update(mind: Mind, step: Step) -> None:
    live, trace, fade, accumulating = mind.memory
    own = find(live, step.state, step.action)
    if own < 0:
        own = add(live, step.state, step.action)
        trace[own] = 0.0
    earlier = trace[own] if accumulating else 0.0
    trace[own] = earlier + 1.0

    ahead = mind.q[step.next_state, step.next_action]
    error = nudge(mind, mind.q, step.state, step.action, step.reward, mind.gamma, ahead)
    mind.q[step.state, step.action] += mind.report[ALPHA] * error * earlier
    mind.report[ALPHA] *= trace[own]
    mind.report[NEW] = mind.q[step.state, step.action]

    kept = 0
    for at in range(live.size[0]):
        state, action, eligibility = live.state[at], live.action[at], trace[at]
        if at != own:
            mind.q[state, action] += step_size(mind, state, action) * error * eligibility
        eligibility *= mind.gamma * fade
        if eligibility >= FADED:
            put(live, kept, state, action)
            trace[kept] = eligibility
            kept += 1
    live.size[0] = kept


def finish(mind: Mind, state: int, action: int) -> None:
    mind.memory.live.size[0] = 0


LEARNER = Learner(
    name="sarsa-lambda",
    title="SARSA(λ)",
    summary="Each surprise also corrects the steps before it, along a fading trace e.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="Q ← Q + αe(r + γ Q′ − Q)",
    update=update,
    finish=finish,
    waits=True,
    memory=new_traces,
    settings=(*LEARNING, "lambda", "traces"),
)
