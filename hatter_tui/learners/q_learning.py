"""Q-learning (Watkins, 1989; Sutton and Barto, section 6.5)."""

from hatter_tui.learners.agent import Agent, Step, begin_update, end_update, max_value
from hatter_tui.learners.learner import FEATURES, LEARNING, Learner


def update(agent: Agent, step: Step) -> None:
    q, gamma = agent.q, agent.gamma
    s, a, r, next_s = step.state, step.action, step.reward, step.next_state
    max_next_q = max_value(agent, q, next_s)  # 0 after an ending
    alpha = begin_update(agent, s, a, q[s, a])
    agent.approximator.add(q, s, a, alpha * (r + gamma * max_next_q - q[s, a]))
    end_update(agent, q[s, a], r, gamma, max_next_q)


LEARNER = Learner(
    name="q-learning",
    title="Q-learning",
    summary="Learns what the best play is worth, even while it makes random moves.",
    kind=("model-free", "off-policy", "online", "incremental"),
    rule="Q ← Q + α(r + γ max Q′ − Q)",
    update=update,
    settings=(*LEARNING, *FEATURES),
)
