"""Monte Carlo tree search by UCT (Kocsis and Szepesvári, 2006; Sutton and Barto, section 8.11)."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from hatter_tui.learners import rollout
from hatter_tui.learners.actors import PLANNED, best_action
from hatter_tui.learners.agent import Agent
from hatter_tui.learners.learner import Future, Settings
from hatter_tui.learners.memory import MOST_MARKS
from hatter_tui.learners.rollout import Plans, new_plans, record_plan, roll_out
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.matching import Matching
from hatter_tui.world.sampling import draw_below

ROOT = NONE = 0  # the root is nobody's child or sibling
THINNEST = 0.02  # of the futures: a branch with fewer is not shown


class Tree(NamedTuple):
    """Grown anew for each move, one node a simulation. A node is a state reached by a path."""

    state: Ints
    parent: Ints
    sibling: Ints  # the next node that the same action of the same parent led to
    chosen: Ints  # the action taken here in the present simulation
    reward: Floats  # and what it paid
    child: Ints  # by node and action: the first node that it led to
    tries: Ints  # by node and action
    gain: Floats  # by node and action: the sum of returns
    outcome: Ints  # by node and action: the latest, to be shown

    def branches(self, node: int, path: tuple[int, ...], least: float) -> Iterator[Future]:
        """Depth first, the most tried first. After chance, it follows the most visited node."""
        for action in np.argsort(-self.tries[node], kind="stable").tolist():
            if (tries := int(self.tries[node, action])) >= (least if path else 1):
                here = (*path, int(self.outcome[node, action]))
                yield Future(here, float(self.gain[node, action]) / tries, tries, len(path))
                children = [int(self.child[node, action])]
                while children[-1] != NONE:
                    children.append(int(self.sibling[children[-1]]))
                if children[:-1]:
                    likeliest = max(children[:-1], key=lambda child: self.tries[child].sum())
                    yield from self.branches(likeliest, here, least)


class Search(NamedTuple):
    plans: Plans
    scratch: Tree
    c: float

    def carry(self, old: "Search", matching: Matching) -> None:
        self.plans.carry(old.plans, matching)

    def tables(self) -> dict[str, Floats]:
        return self.plans.tables()

    def futures(self, world: World, state: int) -> list[Future]:
        tree = self.scratch
        least = max(2, THINNEST * len(tree.state))
        branches = tree.branches(ROOT, (), least) if tree.state[ROOT] == state else ()
        return list(islice(branches, MOST_MARKS))


def new_search(world: World, settings: Settings) -> Search:
    nodes = max(settings["simulations"], world.width) + 1
    state, parent, sibling, chosen = np.zeros((4, nodes), np.int64)
    child, tries, outcome = np.zeros((3, nodes, world.width), np.int64)
    gain = np.zeros((nodes, world.width))
    tree = Tree(state, parent, sibling, chosen, np.zeros(nodes), child, tries, gain, outcome)
    return Search(new_plans(world, settings), tree, settings["c"])


def add_node(tree: Tree, node: int, state: int, parent: int, sibling: int) -> None:
    tree.state[node], tree.parent[node], tree.sibling[node] = state, parent, sibling
    for action in range(tree.child.shape[1]):
        tree.child[node, action], tree.tries[node, action], tree.gain[node, action] = NONE, 0, 0.0


def uct_action(agent: Agent, tree: Tree, node: int, weight: float) -> int:
    """An untried action if there is one, else the one of highest upper confidence bound."""
    count, total = int(agent.n_actions[tree.state[node]]), 0
    first = draw_below(count, agent.rng)
    for action in range(count):
        total += tree.tries[node, action]
    chosen, highest, log_total = first, -math.inf, math.log(max(1, total))
    for offset in range(count):
        action = (first + offset) % count
        tries = tree.tries[node, action]
        if tries == 0:
            return action
        bound = tree.gain[node, action] / tries + weight * math.sqrt(log_total / tries)
        if bound > highest:
            chosen, highest = action, bound
    return chosen


def simulate(agent: Agent, search: Search, fresh: int, weight: float) -> float:
    """Walk down the tree, add the node `fresh`, roll out from it, and carry the return up."""
    plans, tree, _ = search
    node, depth = ROOT, 0
    while True:
        action = tree.chosen[node] = uct_action(agent, tree, node, weight)
        outcome, reward, state = plans.model.draw_step(tree.state[node], action, agent.rng)
        tree.outcome[node, action], tree.reward[node] = outcome, reward
        depth += 1
        if state == plans.model.end or depth == plans.depth:
            break
        child = tree.child[node, action]
        while child != NONE and tree.state[child] != state:
            child = tree.sibling[child]
        if child == NONE:
            add_node(tree, fresh, state, node, tree.child[node, action])
            tree.child[node, action] = fresh
            break
        node = child
    gain = roll_out(agent, plans, state, plans.depth - depth, 0, 0)
    for _level in range(depth):
        gain = tree.reward[node] + agent.gamma * gain
        tree.tries[node, tree.chosen[node]] += 1
        tree.gain[node, tree.chosen[node]] += gain
        node = tree.parent[node]
    return gain


def choose(agent: Agent, state: int) -> tuple[int, int]:
    search: Search = agent.memory
    tree = search.scratch
    add_node(tree, ROOT, state, ROOT, NONE)
    mean = squares = deviation = 0.0
    for fresh in range(1, len(tree.state)):
        # The bonus is measured in deviations of the returns, so one c suits any scale of reward.
        gain = simulate(agent, search, fresh, search.c * deviation)
        delta = gain - mean
        mean += delta / fresh
        squares += delta * (gain - mean)
        deviation = math.sqrt(squares / fresh) if squares > 0 else 1.0
    for action in range(agent.n_actions[state]):
        tries = tree.tries[ROOT, action]
        record_plan(agent, search.plans, state, action, tree.gain[ROOT, action], tries)
    return best_action(agent, agent.q, state), PLANNED


LEARNER = replace(
    rollout.LEARNER,
    name="mcts",
    title="MCTS",
    summary="Grows a tree of futures before each move, spending most on the promising branches.",
    choose=choose,
    memory=new_search,
    settings=(*rollout.LEARNER.settings, "c"),
)
