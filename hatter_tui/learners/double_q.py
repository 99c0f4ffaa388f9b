"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, section 6.7)."""

from typing import NamedTuple

from hatter_tui.learners.actors import best_action
from hatter_tui.learners.agent import Agent, Step, td_update
from hatter_tui.learners.learner import Learner, Settings, new_table
from hatter_tui.world import Floats, World
from hatter_tui.world.matching import Matching


class TwoTables(NamedTuple):
    first: Floats
    second: Floats

    def carry(self, old: "TwoTables", matching: Matching) -> None:
        matching.carry_pairs(old.first, self.first)
        matching.carry_pairs(old.second, self.second)

    def tables(self) -> dict[str, Floats]:
        return {"Q1": self.first, "Q2": self.second}


def new_tables(world: World, settings: Settings) -> TwoTables:
    return TwoTables(
        new_table(world, settings["initial_q"]), new_table(world, settings["initial_q"])
    )


def update(agent: Agent, step: Step) -> None:
    first, second = agent.memory
    selector, evaluator = (first, second) if agent.rng.random() < 0.5 else (second, first)
    next_value = 0.0
    if not step.ended:
        next_value = evaluator[step.next_state, best_action(agent, selector, step.next_state)]
    state, action = step.state, step.action
    td_update(agent, selector, (state, action), step.reward, agent.gamma, next_value)
    agent.q[state, action] = 0.5 * (first[state, action] + second[state, action])


LEARNER = Learner(
    name="double-q",
    title="Double Q",
    summary="One table picks the best action and the other values it, so luck is not mistaken "
    "for worth.",
    kind=("model-free", "off-policy", "online", "incremental"),
    rule="Qi ← Qi + α(r + γ Qj(argmax Qi′) − Qi)",
    update=update,
    memory=new_tables,
    defaults={"alpha": "2/sqrt(n) to 0.01"},  # each table has half of the n updates
)
