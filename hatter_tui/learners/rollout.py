"""Planning by rollouts (Tesauro and Galperin, 1997; Sutton and Barto, section 8.10).

A planner uses only samples of the model. Its Q holds what its last plan at each state found.
"""

from typing import NamedTuple

import numpy as np

from hatter_tui.learners.actors import PLANNED, best_action, epsilon_greedy, exploration
from hatter_tui.learners.agent import Agent, max_value, no_update
from hatter_tui.learners.learner import Future, Learner, Settings, Timing
from hatter_tui.world import Floats, World
from hatter_tui.world.arrays import Ints
from hatter_tui.world.matching import Matching
from hatter_tui.world.sampling import Dynamics, dynamics_of

KEPT = 2  # futures of each action, to be shown
END_OF_PATH = -1


class Paths(NamedTuple):
    """The last few futures of each action."""

    outcomes: Ints  # by action, future and step
    gain: Floats  # by action and future
    mean: Floats  # by action, over all its futures


class Plans(NamedTuple):
    model: Dynamics
    tries: Floats  # by pair: the futures that began with it, in the last plan there
    simulations: int
    depth: int
    learned_base: bool
    scratch: Paths

    def carry(self, old: "Plans", matching: Matching) -> None:
        matching.carry_pairs(old.tries, self.tries)

    def tables(self) -> dict[str, Floats]:
        return {"futures": self.tries}

    def futures(self, world: World, state: int) -> list[Future]:
        """Each action, the best first, with a few of its futures under it."""
        outcomes, gain, mean = self.scratch
        if int(outcomes[0, 0, 0]) not in world.outcome_range(state, 0):
            return []
        found = []
        for action in np.argsort(-mean[: world.n_actions[state]], kind="stable").tolist():
            tries, paths = int(self.tries[state, action]), outcomes[action].tolist()
            found.append(Future((paths[0][0],), float(mean[action]), tries))
            found += [
                Future(tuple(path[: path.index(END_OF_PATH)]), value, 0, 1)
                for path, value in zip(paths[:tries], gain[action].tolist(), strict=False)
            ]
        return found


def new_plans(world: World, settings: Settings) -> Plans:
    tries = np.zeros((world.n_states, world.width))
    sizes = settings["simulations"], settings["depth"]
    outcomes = np.full((world.width, KEPT, settings["depth"] + 1), END_OF_PATH)
    paths = Paths(outcomes, np.zeros((world.width, KEPT)), np.zeros(world.width))
    return Plans(dynamics_of(world), tries, *sizes, settings["base"] == "learned", paths)


def roll_out(agent: Agent, plans: Plans, state: int, steps: int, first: int, slot: int) -> float:
    """The return of one future under the base policy, closed with the present estimate.

    It is noted in a `slot` of the action that came `first`.
    """
    gain, discount, paths, length = 0.0, 1.0, plans.scratch.outcomes, 1
    for _ in range(steps):
        if state == plans.model.end:
            break
        epsilon = exploration(agent, state) if plans.learned_base else 1.0
        action = epsilon_greedy(agent, state, epsilon)[0]
        paths[first, slot, length], reward, state = plans.model.draw_step(state, action, agent.rng)
        length += 1
        gain += discount * reward
        discount *= agent.gamma
    paths[first, slot, length] = END_OF_PATH
    return gain + discount * max_value(agent, agent.q, state)


def record_plan(
    agent: Agent, plans: Plans, state: int, action: int, gain: float, tries: int
) -> None:
    plans.tries[state, action] = tries
    if tries:
        agent.q[state, action] = gain / tries
        agent.updates[state, action] += 1


def choose(agent: Agent, state: int) -> tuple[int, int]:
    plans: Plans = agent.memory
    paths = plans.scratch
    count = int(agent.n_actions[state])
    tries = max(1, plans.simulations // count)
    gains = agent.pi  # every action is tried before any Q changes, so all meet the same policy
    for action in range(count):
        gains[action] = 0.0
        for future in range(tries):
            slot = future % KEPT
            outcome, reward, after = plans.model.draw_step(state, action, agent.rng)
            later = roll_out(agent, plans, after, plans.depth - 1, action, slot)
            gain = reward + agent.gamma * later
            paths.outcomes[action, slot, 0], paths.gain[action, slot] = outcome, gain
            gains[action] += gain
        paths.mean[action] = gains[action] / tries
    for action in range(count):
        record_plan(agent, plans, state, action, gains[action], tries)
    return best_action(agent, agent.q, state), PLANNED


LEARNER = Learner(
    name="rollout",
    title="Rollout",
    summary="Before each move, imagines many futures for each action and takes the best average.",
    kind=("model-based", "on-policy", "online", "planning"),
    rule="Q ← mean return of the futures that begin with a",
    update=no_update,
    choose=choose,
    timing=Timing.PLANNING,
    extra_work=lambda settings: settings["simulations"] * settings["depth"],
    remark="after imagining {simulations:,} futures",
    memory=new_plans,
    settings=("simulations", "depth", "base", "epsilon"),
)
