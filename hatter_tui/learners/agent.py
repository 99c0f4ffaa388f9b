"""The tables and rates that every update rule works on, and the bookkeeping of an update."""

from typing import Any, NamedTuple

from numpy.random import Generator

from hatter_tui.learners.approximators import Linear, Table
from hatter_tui.settings.schedule import Schedule, rate
from hatter_tui.world import Floats, Ints

# The entries of `Agent.report`, where a rule leaves the numbers of its last update.
STATE, ACTION, OLD, ALPHA, REWARD, DISCOUNT, NEXT_VALUE, NEW = range(8)
REPORT_SIZE = 8


class Agent(NamedTuple):
    """Tables have a row for each state and a last one, of zeros, for an ending.

    An action that a state lacks has a Q of −∞, so no max or softmax can choose it. With features,
    `q` and the actor's tables have the approximator's rows instead, and the counts stay by state.
    """

    q: Floats
    preferences: Floats  # the table that the actor reads, which for most methods is `q` itself
    last_greedy: Ints  # by state: the greedy action last time. It saves time, and changes nothing
    visits: Ints  # times taken
    setbacks: Ints  # those of them that went wrong. Only the greedy policy of reports reads it
    updates: Ints  # times updated: the N of 1/N
    n_actions: Ints
    columns: (
        tuple[int, ...] | Ints
    )  # as long as a table is wide. The compiler knows a tuple's length
    gamma: float
    alpha: Schedule
    actor: int
    exploration: Schedule  # ε, τ or c, as the actor needs
    episodes: Ints  # one number: the episodes finished, which schedules follow
    pi: Floats  # where the actor writes its probabilities
    report: Floats
    rng: Generator
    memory: Any  # the method's own arrays
    approximator: Table | Linear


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int  # known only to a rule that waits for it
    ended: bool


def max_value(agent: Agent, table: Floats, state: int) -> float:
    best: float = table[state, 0]
    for action in range(1, len(agent.columns)):
        value = table[state, action]
        best = value if value > best else best
    return best


def step_size(agent: Agent, state: int, action: int) -> float:
    return rate(agent.alpha, agent.episodes[0], agent.updates[state, action])


def begin_update(agent: Agent, row: int, action: int, old: float) -> float:
    """Count an update of this pair, whose estimate is `old`. Gives its step size, α."""
    state = agent.approximator.state_in(row)
    agent.updates[state, action] += 1
    alpha, report = step_size(agent, state, action), agent.report
    report[STATE], report[ACTION], report[OLD] = state, action, old
    report[ALPHA] = alpha * agent.approximator.gain(row)
    return alpha


def end_update(agent: Agent, new: float, reward: float, discount: float, next_value: float) -> None:
    """Note the new estimate and the parts of its target, for the screen to explain."""
    report = agent.report
    report[NEW], report[REWARD] = new, reward
    report[DISCOUNT], report[NEXT_VALUE] = discount, next_value


def td_update(
    agent: Agent,
    q: Floats,
    pair: tuple[int, int],
    reward: float,
    discount: float,
    next_value: float,
) -> float:
    """Move an estimate towards `reward + discount * next_value`. Gives its TD error."""
    s, a = pair
    alpha = begin_update(agent, s, a, q[s, a])
    error: float = reward + discount * next_value - q[s, a]
    agent.approximator.add(q, s, a, alpha * error)
    end_update(agent, q[s, a], reward, discount, next_value)
    return error


def no_update(agent: Agent, step: Step) -> None:
    pass
