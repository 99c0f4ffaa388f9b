"""One-step actor-critic: a TD(0) critic and a softmax actor (Sutton and Barto, section 13.5).

The book also scales the actor's step by γᵗ. It is left out here, as is usual in practice, so that
states late in an episode are learned as quickly as early ones.
"""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.actors import choose as choose_by_actor
from hatter_tui.learners.actors import policy, state_visits
from hatter_tui.learners.agent import ALPHA, NEW, OLD, Agent, Step, td_update
from hatter_tui.learners.learner import Learner, Settings, new_table
from hatter_tui.settings import SETTINGS
from hatter_tui.settings.schedule import Schedule, counts_visits, rate
from hatter_tui.world import Bools, Floats, World
from hatter_tui.world.matching import Matching


class ActorCritic(NamedTuple):
    value: Floats  # the critic: V
    preference: Floats  # the actor: H
    beta: Schedule
    scratch: Bools  # one flag: `agent.pi` is still the softmax that chose this step

    def carry(self, old: "ActorCritic", matching: Matching) -> None:
        matching.carry_states(old.value, self.value)
        matching.carry_pairs(old.preference, self.preference)

    def tables(self) -> dict[str, Floats]:
        return {"V": self.value, "H": self.preference}


def new_actor_critic(world: World, settings: Settings) -> ActorCritic:
    value = np.full(world.n_states + 1, settings["initial_q"])
    value[world.end] = 0.0
    beta = SETTINGS["beta"].schedule(settings["beta"])
    return ActorCritic(value, new_table(world, 0.0), beta, np.zeros(1, np.bool_))


def choose(agent: Agent, state: int) -> tuple[int, int]:
    agent.memory.scratch[0] = True
    return choose_by_actor(agent, state)


def update(agent: Agent, step: Step) -> None:
    value, preference, beta, chosen_by_pi = agent.memory
    state, next_value = step.state, value[step.next_state]
    # Q steers nothing here. It averages the critic's targets, to show what each action brought.
    td_update(agent, agent.q, (state, step.action), step.reward, agent.gamma, next_value)

    visit = state_visits(agent, state) if counts_visits(agent.alpha) or counts_visits(beta) else 1
    alpha = agent.report[ALPHA] = rate(agent.alpha, agent.episodes[0], visit)
    agent.report[OLD] = value[state]
    error = step.reward + agent.gamma * next_value - value[state]
    value[state] = agent.report[NEW] = value[state] + alpha * error

    if not chosen_by_pi[0]:
        policy(agent, state)
    chosen_by_pi[0] = False
    actor_step = rate(beta, agent.episodes[0], visit) * error
    for action in range(agent.n_actions[state]):
        preference[state, action] += actor_step * ((action == step.action) - agent.pi[action])


LEARNER = Learner(
    name="actor-critic",
    title="Actor-critic",
    summary="A critic learns V, and its surprise pushes the actor's preferences H up or down.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="V ← V + α(r + γ V′ − V)",
    update=update,
    estimates="V",
    target="state",
    on_policy=True,
    actor="boltzmann",
    choose=choose,
    memory=new_actor_critic,
    preferences=lambda pair: pair.preference,
    settings=("temperature", "alpha", "beta", "initial_q"),
)
