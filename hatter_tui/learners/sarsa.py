"""SARSA (Rummery and Niranjan, 1994; Sutton and Barto, section 6.4)."""

from hatter_tui.learners.learner import Learner
from hatter_tui.learners.mind import Mind, Step, nudge


def update(mind: Mind, step: Step) -> None:
    ahead = mind.q[step.next_state, step.next_action]
    nudge(mind, mind.q, step.state, step.action, step.reward, mind.gamma, ahead)


LEARNER = Learner(
    name="sarsa",
    title="SARSA",
    summary="Learns the values of what it really does, exploring included.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="Q ← Q + α(r + γ Q′ − Q)",
    update=update,
    waits=True,
)
