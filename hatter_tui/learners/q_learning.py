"""Q-learning (Watkins, 1989; Sutton and Barto, section 6.5)."""

from hatter_tui.learners.learner import Learner
from hatter_tui.learners.mind import Mind, Step, best_value, nudge


def update(mind: Mind, step: Step) -> None:
    ahead = best_value(mind, mind.q, step.next_state)
    nudge(mind, mind.q, step.state, step.action, step.reward, mind.gamma, ahead)


LEARNER = Learner(
    name="q-learning",
    title="Q-learning",
    summary="Learns the best policy's values, whatever it does itself.",
    kind=("model-free", "off-policy", "online", "incremental"),
    rule="Q ← Q + α(r + γ max Q′ − Q)",
    update=update,
)
