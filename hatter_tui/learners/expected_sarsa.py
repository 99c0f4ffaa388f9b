"""Expected SARSA (Sutton and Barto, section 6.6)."""

from hatter_tui.learners.actors import policy
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.mind import Mind, Step, nudge


def update(mind: Mind, step: Step) -> None:
    ahead = 0.0
    if not step.ended:
        policy(mind, step.next_state)
        for action in range(mind.n_actions[step.next_state]):
            ahead += mind.pi[action] * mind.q[step.next_state, action]
    nudge(mind, mind.q, step.state, step.action, step.reward, mind.gamma, ahead)


LEARNER = Learner(
    name="expected-sarsa",
    title="Expected SARSA",
    summary="SARSA without the luck of a′: it averages over what it might do next.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="Q ← Q + α(r + γ ΣπQ′ − Q)",
    update=update,
)
