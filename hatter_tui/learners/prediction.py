"""Following a fixed policy, and estimating its V (Sutton and Barto, sections 5.1, 6.1 and 7.1).

These are the rules of the control methods, with one estimate for each state: V is the first
column of the Q-table.
"""

from dataclasses import replace

from hatter_tui.learners import monte_carlo, n_step_sarsa
from hatter_tui.learners.agent import Agent, Step, begin_update, end_update, no_update
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.monte_carlo import learn_returns, record_step
from hatter_tui.learners.n_step_sarsa import add_to_window, empty_window, new_window
from hatter_tui.learners.registry import find_learner


def td0_update(agent: Agent, step: Step) -> None:
    v, s, r, gamma = agent.q, step.state, step.reward, agent.gamma  # V is the first column
    next_v = v[step.next_state, 0]
    alpha = begin_update(agent, s, 0, v[s, 0])
    v[s, 0] += alpha * (r + gamma * next_v - v[s, 0])
    end_update(agent, v[s, 0], r, gamma, next_v)


def mc_update(agent: Agent, step: Step) -> None:
    record_step(agent, step.state, 0, step.reward)


def mc_finish(agent: Agent, last: Step) -> None:
    learn_returns(agent, agent.q[last.next_state, 0])


def n_step_update(agent: Agent, step: Step) -> None:
    add_to_window(agent, step.state, 0, step.reward, agent.q[step.next_state, 0])


def n_step_finish(agent: Agent, last: Step) -> None:
    empty_window(agent, agent.q[last.next_state, 0])


FOLLOWER = Learner(
    name="follower",
    title="A fixed policy",
    summary="Follows a policy, and learns nothing.",
    kind=(),
    rule="",
    update=no_update,
    settings=(),
)

MONTE_CARLO = replace(
    monte_carlo.LEARNER,
    summary="Averages the returns that follow the first visit to each state.",
    rule="V ← V + α(G − V)",
    update=mc_update,
    finish=mc_finish,
    estimates="V",
    settings=("alpha", "initial_q"),
    defaults={"alpha": "1/n"},
)
TD0 = Learner(
    name="td0",
    title="TD(0)",
    summary="Moves each state's value towards one reward and the next state's value.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="V ← V + α(r + γ V′ − V)",
    update=td0_update,
    estimates="V",
    settings=("alpha", "initial_q"),
    defaults={"alpha": "10/n"},
)

N_STEP_TD = Learner(
    name="n-step-td",
    title="n-step TD",
    summary="Moves each state's value towards n rewards and the value of the state after them.",
    kind=TD0.kind,
    rule="V ← V + α(Σγᵏr + γⁿ V′ − V)",
    update=n_step_update,
    finish=n_step_finish,
    extra_work=n_step_sarsa.LEARNER.extra_work,
    memory=new_window,
    estimates="V",
    settings=("alpha", "initial_q", "n"),
    defaults=TD0.defaults,
)

PREDICTORS = {learner.name: learner for learner in (MONTE_CARLO, TD0, N_STEP_TD)}


def find_predictor(name: str) -> Learner:
    return find_learner(name, PREDICTORS)
