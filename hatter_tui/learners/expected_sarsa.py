"""Expected SARSA (Sutton and Barto, section 6.6)."""

from hatter_tui.learners.actors import policy
from hatter_tui.learners.agent import Agent, Step, td_update
from hatter_tui.learners.learner import FEATURES, LEARNING, Learner


def update(agent: Agent, step: Step) -> None:
    next_value = 0.0
    if not step.ended:
        policy(agent, step.next_state)
        for action in range(agent.n_actions[step.next_state]):
            next_value += agent.pi[action] * agent.q[step.next_state, action]
    td_update(agent, agent.q, (step.state, step.action), step.reward, agent.gamma, next_value)


LEARNER = Learner(
    name="expected-sarsa",
    title="Expected SARSA",
    summary="SARSA with less luck in it: it averages over all that it might do next.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="Q ← Q + α(r + γ ΣπQ′ − Q)",
    update=update,
    target="mean",
    on_policy=True,
    settings=(*LEARNING, *FEATURES),
)
