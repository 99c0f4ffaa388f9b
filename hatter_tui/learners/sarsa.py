"""SARSA (Rummery and Niranjan, 1994; Sutton and Barto, section 6.4)."""

from hatter_tui.learners.agent import Agent, Step, begin_update, end_update
from hatter_tui.learners.learner import FEATURES, LEARNING, Learner


def update(agent: Agent, step: Step) -> None:
    q, gamma = agent.q, agent.gamma
    s, a, r, next_s, next_a, _ = step
    next_q = q[next_s, next_a]  # 0 after an ending
    alpha = begin_update(agent, s, a, q[s, a])
    agent.approximator.add(q, s, a, alpha * (r + gamma * next_q - q[s, a]))
    end_update(agent, q[s, a], r, gamma, next_q)


LEARNER = Learner(
    name="sarsa",
    title="SARSA",
    summary="Learns the values of what it really does, exploring included.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="Q ← Q + α(r + γ Q(s′,a′) − Q)",
    update=update,
    needs_next_action=True,
    target="next",
    on_policy=True,
    settings=(*LEARNING, *FEATURES),
)
