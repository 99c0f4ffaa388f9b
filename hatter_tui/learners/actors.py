"""Actors: how an action is chosen from a table of values (Sutton and Barto, chapter 2)."""

import math

from hatter_tui.learners.mind import Mind, best_value
from hatter_tui.settings.schedule import counts_visits, rate
from hatter_tui.world import Floats
from hatter_tui.world.sampling import draw_below, natural

EPSILON_GREEDY, BOLTZMANN, UCB, EPSILON_OTHER, FIXED = range(5)

# Each actor's code, and the setting that says how much it explores.
ACTORS = {
    "epsilon-greedy": (EPSILON_GREEDY, "epsilon"),
    "boltzmann": (BOLTZMANN, "temperature"),
    "ucb": (UCB, "c"),
    "epsilon-other": (EPSILON_OTHER, "epsilon"),
}

# Why an action was taken.
YOURS, GREEDY, EXPLORING, UNTRIED, PLANNED = range(5)


def state_visits(mind: Mind, state: int) -> int:
    total = 0
    for action in range(len(mind.columns)):
        total += mind.visits[state, action]
    return total


def exploration(mind: Mind, state: int) -> float:
    if mind.exploration.start == mind.exploration.end:
        return mind.exploration.start
    visit = 1 + state_visits(mind, state) if counts_visits(mind.exploration) else 1
    return rate(mind.exploration, mind.episodes[0], visit)


def as_good_as(mind: Mind, table: Floats, state: int, value: float) -> int:
    count = 0
    for action in range(len(mind.columns)):
        count += 1 if table[state, action] >= value else 0
    return count


def best_action(mind: Mind, table: Floats, state: int) -> int:
    """An action of highest value. Ties break at random."""
    best, chosen = table[state, 0], 0
    for action in range(1, len(mind.columns)):
        value = table[state, action]
        chosen = action if value > best else chosen
        best = value if value > best else best
    ties = as_good_as(mind, table, state, best)
    if ties > 1:
        skip = draw_below(ties, mind.rng)
        for action in range(len(mind.columns)):
            if table[state, action] >= best:
                chosen = action if skip == 0 else chosen
                skip -= 1
        # Values that have diverged to −∞ tie with the actions that are not there.
        chosen = min(chosen, mind.n_actions[state] - 1)
    return chosen


def _share_out(mind: Mind, count: int, epsilon: float, others_only: bool) -> None:
    """Turn the scores in `mind.pi` into probabilities: 1 − ε to the best, ε to chance."""
    pi, best, ties = mind.pi, -math.inf, 0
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


def policy(mind: Mind, state: int) -> None:
    """Write the actor's π(a|s) to `mind.pi`."""
    pi, count, amount = mind.pi, int(mind.n_actions[state]), exploration(mind, state)
    for action in range(count):
        pi[action] = mind.guide[state, action]
    if mind.actor == FIXED:
        return
    if mind.actor == BOLTZMANN and amount > 0:
        best, total = best_value(mind, mind.guide, state), 0.0
        for action in range(count):
            gap = pi[action] - best  # at most 0, so nothing can overflow
            pi[action] = 1.0 if gap == 0 else math.exp(gap / amount)
            total += pi[action]
        for action in range(count):
            pi[action] /= total
        return
    if mind.actor == UCB:
        log_visits = math.log(max(1, state_visits(mind, state)))
        for action in range(count):
            tries = mind.visits[state, action]
            pi[action] = pi[action] + amount * math.sqrt(log_visits / tries) if tries else math.inf
        amount = 0.0
    _share_out(mind, count, amount, mind.actor == EPSILON_OTHER)


def epsilon_greedy(mind: Mind, state: int, epsilon: float) -> tuple[int, int]:
    if mind.rng.random() < epsilon:
        return draw_below(mind.n_actions[state], mind.rng), EXPLORING
    # Checking a guess is as much work as finding the best, but the processor can run ahead on it.
    action = natural(int(mind.favourite[state]))
    if as_good_as(mind, mind.guide, state, mind.guide[state, action]) != 1:
        action = mind.favourite[state] = best_action(mind, mind.guide, state)
    return action, GREEDY


def choose(mind: Mind, state: int) -> tuple[int, int]:
    """The actor's action, and why."""
    if mind.actor == EPSILON_GREEDY:  # the usual actor needs no table of probabilities
        return epsilon_greedy(mind, state, exploration(mind, state))
    policy(mind, state)
    chance, action = mind.rng.random(), 0
    for candidate in range(mind.n_actions[state]):
        if chance >= 0 and mind.pi[candidate] > 0:
            action = candidate
        chance -= mind.pi[candidate]
    greedy = mind.guide[state, action] == best_value(mind, mind.guide, state)
    return action, GREEDY if greedy else EXPLORING
