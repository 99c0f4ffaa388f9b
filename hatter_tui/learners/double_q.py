"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, section 6.7)."""

from typing import NamedTuple

from hatter_tui.learners.actors import best_action
from hatter_tui.learners.learner import Learner, Settings, new_table
from hatter_tui.learners.mind import Mind, Step, nudge
from hatter_tui.world import Floats, World
from hatter_tui.world.matching import Matching


class Twins(NamedTuple):
    first: Floats
    second: Floats

    def carry(self, old: "Twins", matching: Matching) -> None:
        matching.carry_pairs(old.first, self.first)
        matching.carry_pairs(old.second, self.second)

    def tables(self) -> dict[str, Floats]:
        return {"Q1": self.first, "Q2": self.second}


def new_twins(world: World, settings: Settings) -> Twins:
    return Twins(new_table(world, settings["initial_q"]), new_table(world, settings["initial_q"]))


def update(mind: Mind, step: Step) -> None:
    first, second = mind.memory
    chooser, judge = (first, second) if mind.rng.random() < 0.5 else (second, first)
    ahead = 0.0
    if not step.ended:
        ahead = judge[step.next_state, best_action(mind, chooser, step.next_state)]
    state, action = step.state, step.action
    nudge(mind, chooser, state, action, step.reward, mind.gamma, ahead)
    mind.q[state, action] = 0.5 * (first[state, action] + second[state, action])


LEARNER = Learner(
    name="double-q",
    title="Double Q",
    summary="One table picks the best action and the other values it, so luck is not mistaken "
    "for worth.",
    kind=("model-free", "off-policy", "online", "incremental"),
    rule="Qi ← Qi + α(r + γ Qj(argmax Qi′) − Qi)",
    update=update,
    memory=new_twins,
    defaults={"alpha": "2/sqrt(n) to 0.01"},  # each table has half of the n updates
)
