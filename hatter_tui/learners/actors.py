"""Actors: how an action is chosen from a table of values (Sutton and Barto, chapter 2)."""

import math

from hatter_tui.learners.agent import Agent, max_value
from hatter_tui.settings.schedule import counts_visits, rate
from hatter_tui.world import Floats
from hatter_tui.world.sampling import draw_below, non_negative

EPSILON_GREEDY, BOLTZMANN, UCB, EPSILON_OTHER, FIXED = range(5)

# Each actor's code, and the setting that says how much it explores.
ACTORS = {
    "epsilon-greedy": (EPSILON_GREEDY, "epsilon"),
    "boltzmann": (BOLTZMANN, "temperature"),
    "ucb": (UCB, "c"),
    "epsilon-other": (EPSILON_OTHER, "epsilon"),
}

# Why an action was taken.
YOURS, GREEDY, EXPLORING, UNTRIED, PLANNED, OWN = range(6)


def state_visits(agent: Agent, row: int) -> int:
    total, state = 0, agent.approximator.state_in(row)
    for action in range(len(agent.columns)):
        total += agent.visits[state, action]
    return total


def exploration(agent: Agent, state: int) -> float:
    if agent.exploration.start == agent.exploration.end:
        return agent.exploration.start
    visit = 1 + state_visits(agent, state) if counts_visits(agent.exploration) else 1
    return rate(agent.exploration, agent.episodes[0], visit)


def as_good_as(agent: Agent, table: Floats, state: int, value: float) -> int:
    count = 0
    for action in range(len(agent.columns)):
        count += 1 if table[state, action] >= value else 0
    return count


def best_action(agent: Agent, table: Floats, state: int) -> int:
    """An action of highest value. Ties break at random."""
    best, chosen = table[state, 0], 0
    for action in range(1, len(agent.columns)):
        value = table[state, action]
        chosen = action if value > best else chosen
        best = value if value > best else best
    ties = as_good_as(agent, table, state, best)
    if ties > 1:
        skip = draw_below(ties, agent.rng)
        for action in range(len(agent.columns)):
            if table[state, action] >= best:
                chosen = action if skip == 0 else chosen
                skip -= 1
        # Values that have diverged to −∞ tie with the actions that are not there.
        chosen = min(chosen, agent.n_actions[state] - 1)
    return chosen


def _share_out(agent: Agent, count: int, epsilon: float, others_only: bool) -> None:
    """Turn the scores in `agent.pi` into probabilities: 1 − ε to the best, ε to chance."""
    pi, best, ties = agent.pi, -math.inf, 0
    for action in range(count):
        best = pi[action] if pi[action] > best else best
    for action in range(count):
        ties += 0 if pi[action] < best else 1
    others_only = others_only and ties < count
    for action in range(count):
        if pi[action] < best:
            pi[action] = epsilon / (count - ties if others_only else count)
        else:
            pi[action] = (1.0 - epsilon) / ties + (0.0 if others_only else epsilon / count)


def policy(agent: Agent, state: int) -> None:
    """Write the actor's π(a|s) to `agent.pi`."""
    pi, count, amount = agent.pi, int(agent.n_actions[state]), exploration(agent, state)
    for action in range(count):
        pi[action] = agent.preferences[state, action]
    if agent.actor == FIXED:
        return
    if agent.actor == BOLTZMANN and amount > 0:
        best, total = max_value(agent, agent.preferences, state), 0.0
        for action in range(count):
            gap = pi[action] - best  # at most 0, so nothing can overflow
            pi[action] = 1.0 if gap == 0 else math.exp(gap / amount)
            total += pi[action]
        for action in range(count):
            pi[action] /= total
        return
    if agent.actor == UCB:
        log_visits = math.log(max(1, state_visits(agent, state)))
        for action in range(count):
            tries = agent.visits[agent.approximator.state_in(state), action]
            pi[action] = pi[action] + amount * math.sqrt(log_visits / tries) if tries else math.inf
        amount = 0.0
    _share_out(agent, count, amount, agent.actor == EPSILON_OTHER)


def epsilon_greedy(agent: Agent, state: int, epsilon: float) -> tuple[int, int]:
    if agent.rng.random() < epsilon:
        return draw_below(agent.n_actions[state], agent.rng), EXPLORING
    if not agent.approximator.is_table():  # whose rows remember no state
        return best_action(agent, agent.preferences, state), GREEDY
    # Checking a guess is as much work as finding the best, but the processor can run ahead on it.
    action = non_negative(int(agent.last_greedy[state]))
    if as_good_as(agent, agent.preferences, state, agent.preferences[state, action]) != 1:
        action = agent.last_greedy[state] = best_action(agent, agent.preferences, state)
    return action, GREEDY


def choose(agent: Agent, state: int) -> tuple[int, int]:
    """The actor's action, and why."""
    if agent.actor == EPSILON_GREEDY:  # the usual actor needs no table of probabilities
        return epsilon_greedy(agent, state, exploration(agent, state))
    policy(agent, state)
    chance, action = agent.rng.random(), 0
    for candidate in range(agent.n_actions[state]):
        if chance >= 0 and agent.pi[candidate] > 0:
            action = candidate
        chance -= agent.pi[candidate]
    greedy = agent.preferences[state, action] == max_value(agent, agent.preferences, state)
    return action, GREEDY if greedy else EXPLORING
