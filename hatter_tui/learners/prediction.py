"""Following a fixed policy, and estimating its V (Sutton and Barto, sections 5.1, 6.1 and 7.1).

These are the rules of the control methods, with one estimate for each state.
"""

from hatter_tui.learners.learner import Learner
from hatter_tui.learners.mind import Mind, Step, nudge
from hatter_tui.learners.monte_carlo import learn_returns, new_episode, remember
from hatter_tui.learners.n_step_sarsa import drain, new_window, slide
from hatter_tui.learners.registry import find_learner
from hatter_tui.learners.rollout import ignore


def td_update(mind: Mind, step: Step) -> None:
    nudge(mind, mind.q, step.state, 0, step.reward, mind.gamma, mind.q[step.next_state, 0])


def mc_update(mind: Mind, step: Step) -> None:
    remember(mind, step.state, 0, step.reward)


def mc_finish(mind: Mind, state: int, action: int) -> None:
    learn_returns(mind, mind.q[state, 0])


def n_step_update(mind: Mind, step: Step) -> None:
    slide(mind, step.state, 0, step.reward, mind.q[step.next_state, 0])


def n_step_finish(mind: Mind, state: int, action: int) -> None:
    drain(mind, mind.q[state, 0])


FOLLOWER = Learner(
    name="follower",
    title="A fixed policy",
    summary="Follows a policy, and learns nothing.",
    kind=(),
    rule="",
    update=ignore,
    settings=(),
)

MONTE_CARLO = Learner(
    name="mc",
    title="Monte Carlo",
    summary="Averages the returns that follow the first visit to each state.",
    kind=("model-free", "on-policy", "episodic", "incremental"),
    rule="V ← V + α(G − V)",
    update=mc_update,
    finish=mc_finish,
    memory=new_episode,
    predicts=True,
    settings=("alpha", "initial_q"),
    defaults={"alpha": "1/n"},
)

TD0 = Learner(
    name="td0",
    title="TD(0)",
    summary="Moves each state's value towards one reward and the next state's value.",
    kind=("model-free", "on-policy", "online", "incremental"),
    rule="V ← V + α(r + γ V′ − V)",
    update=td_update,
    predicts=True,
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
    memory=new_window,
    predicts=True,
    settings=("alpha", "initial_q", "n"),
    defaults=TD0.defaults,
)

PREDICTORS = {learner.name: learner for learner in (MONTE_CARLO, TD0, N_STEP_TD)}


def find_predictor(name: str) -> Learner:
    return find_learner(name, PREDICTORS)
