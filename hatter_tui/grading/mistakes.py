"""The usual mistakes. Each is the right method, altered, and is named if it gives the same Q."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from hatter_tui.grading.following import Difference, Method, differs, first_difference
from hatter_tui.grading.steps import END, Check, Fed
from hatter_tui.learners import monte_carlo, q_learning
from hatter_tui.learners.agent import Agent, Step, no_update, td_update
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.world import Floats

Tables = Mapping[Check, Sequence[Floats]]  # a submission's Q after each step
GUESS = "One guess: "
LONG = 30  # steps
OTHER_RULES = {
    "q-learning": "It takes the best Q of the next state, as Q-learning does.",
    "sarsa": "It takes the Q of the next action, as SARSA does.",
    "expected-sarsa": "It takes the mean Q of the next state, as Expected SARSA does.",
}
WANTED = {
    "q-learning": " It should take the max.",
    "sarsa": " It should take q[step.next_state, step.next_action].",
    "expected-sarsa": " It should weigh each action by its chance under ε-greedy.",
}


class Mistake(NamedTuple):
    words: str
    method: Method
    retold: Callable[[Sequence[Fed]], Sequence[Fed]] = list  # the steps, as it takes them
    is_telling: bool = False  # it seldom fits a check by chance


def diagnosis(method: Method, tables: Tables, check: Check, difference: Difference) -> str:
    """Words for the mistake, if it is a usual one. A sure one explains its Q in every check."""
    if not any(np.any(each) for each in tables.values()):
        return "Its Q never changes: it must assign to q[step.state, step.action]."
    if not np.isfinite(difference.got).all():
        return "Its Q is not a finite number."

    def explains(mistake: Mistake, check: Check, upto: int | None = None) -> bool:
        steps = mistake.retold(check.steps()[:upto])
        return not first_difference(mistake.method, check, steps, tables[check])

    ends = (at for at, each in enumerate(check.steps(), 1) if each.is_last)
    upto = next(at for at in ends if at > difference.at)
    fitting = [each for each in _mistakes(method) if explains(each, check, upto)]
    for mistake in (each for each in fitting if all(explains(each, other) for other in tables)):
        return mistake.words
    slip = _slip(check, check.steps()[difference.at].step, tables[check], difference)
    return slip or next((GUESS + each.words for each in fitting if each.is_telling), "")


def disguised(method: Method, check: Check, tables: Sequence[Floats]) -> str:
    """A mistake whose every update is one that the method could make, though never so many."""
    if method.learner is not REGISTRY["dyna-q"] or len(steps := check.steps()) < LONG:
        return ""
    twice = method._replace(learner=replace(q_learning.LEARNER, update=_twice))
    words = "Its planning only repeats the last step. It should draw from all that it remembers."
    return "" if first_difference(twice, check, steps, tables) else words


def _mistakes(method: Method) -> Iterator[Mistake]:
    def setting(words: str, **changes: float) -> Mistake:
        return Mistake(words, method._replace(settings={**method.settings, **changes}))

    name = method.learner.name
    yield Mistake("It leaves out the discount γ.", method._replace(gamma=1.0))
    yield setting("It leaves out the step size α.", alpha=1)
    past = "It looks past an ending, where nothing more is to come."
    yield Mistake(past, method, partial(_retold, True))
    cut = "It takes a cut for an ending. At a cut, the next state's Q stands for all the rest."
    yield Mistake(cut, method, partial(_retold, False), is_telling=True)
    for words, learner in _altered(method.learner):
        yield Mistake(words, method._replace(learner=learner), is_telling=True)
    yield Mistake("It uses the reward alone, and never what follows.", method._replace(gamma=0.0))
    for other in (each for each in OTHER_RULES if name in OTHER_RULES and each != name):
        yield Mistake(OTHER_RULES[other] + WANTED[name], method._replace(learner=REGISTRY[other]))
    for alpha, gamma in (0.1, 0.99), (0.3, 0.9), (0.5, 0.95):
        yield setting("Its step size is fixed. It should be the alpha it is given.", alpha=alpha)
        words = "Its discount is fixed. It should be the gamma that it is given."
        yield Mistake(words, method._replace(gamma=gamma))
    if "lambda" in method.learner.settings:
        yield setting("Its traces fade by γ alone, and not by γλ.", **{"lambda": 1})
    if "planning" in method.learner.settings:
        yield setting("It does no planning.", planning=0)


def _retold(endings: bool, steps: Sequence[Fed]) -> list[Fed]:
    """With each ending as a cut in the same state, or else each cut as an ending."""
    return [
        Fed(step._replace(next_state=step.state if endings else END, ended=not endings), True)
        if is_last and step.ended == endings
        else Fed(step, is_last)
        for step, is_last in steps
    ]


def _altered(learner: Learner) -> Iterator[tuple[str, Learner]]:
    """The mistakes that only some methods allow."""
    if learner.builtin and learner.finish is not no_update:
        words = "It runs one episode into the next. Settle each one in finish(agent, step)."
        yield words, replace(learner, finish=no_update)
        words = "It does nothing at a cut. finish(agent, step) is called then, with ended false."
        yield words, replace(learner, finish=partial(_unless_cut, learner))
    if learner is q_learning.LEARNER:
        words = "Its max begins at 0, but every Q of a state can be below 0."
        yield words, replace(learner, update=_never_below_zero)
    if learner.update is monte_carlo.update:
        yield "It learns from a pair's last visit, and not its first.", _visiting("last")
        yield "It learns from every visit to a pair, and not just the first.", _visiting("all")
    if learner is REGISTRY["double-q"]:
        words = "One table both picks the next action and values it. The other should value it."
        yield words, replace(learner, update=_without_the_other_table)


def _unless_cut(learner: Learner, agent: Agent, last: Step) -> None:
    if last.ended:
        learner.finish(agent, last)


def _slip(check: Check, step: Step, tables: Sequence[Floats], difference: Difference) -> str:
    """Mistakes in the arithmetic of one update."""
    at, expected, got, _ = difference
    before, pair = tables[at - 1] if at else np.zeros_like(got), (step.state, step.action)
    old, change = before[pair], expected[pair] - before[pair]
    if differs(got, before).any() and not differs(got[pair], old) and change:
        return "It updates another entry than the one of this state and action."
    guesses = {
        "It moves Q away from the target: check the signs.": old - change,
        "It adds α × target, and not α × (target − Q).": old + change + check.alpha * old,
        "It sets Q to the change, where it should add it: use +=.": change,
    }
    fitting = (words for words, value in guesses.items() if not differs(got[pair], value))
    return next(fitting, "") if differs(got[pair], expected[pair]) else ""


def _never_below_zero(agent: Agent, step: Step) -> None:
    best = max(0, *agent.q[step.next_state])
    td_update(agent, agent.q, (step.state, step.action), step.reward, agent.gamma, best)


def _twice(agent: Agent, step: Step) -> None:
    q_learning.update(agent, step)
    q_learning.update(agent, step)


def _without_the_other_table(agent: Agent, step: Step) -> None:
    table, pair = agent.memory[int(2 * agent.rng.random())], (step.state, step.action)
    td_update(agent, table, pair, step.reward, agent.gamma, table[step.next_state].max())
    agent.q[pair] = (agent.memory.first[pair] + agent.memory.second[pair]) / 2


class _Episode(NamedTuple):
    scratch: SimpleNamespace


def _visiting(which: str) -> Learner:
    return replace(
        monte_carlo.LEARNER,
        update=lambda agent, step: agent.memory.scratch.steps.append(step),
        finish=partial(_learn_from_visits, which),
        memory=lambda world, settings: _Episode(SimpleNamespace(steps=[])),
    )


def _learn_from_visits(which: str, agent: Agent, last: Step) -> None:
    q, steps, done = agent.q, agent.memory.scratch.steps, set()
    g = q[last.next_state].max()
    while steps:
        state, action, reward, *_ = steps.pop()
        g = reward + agent.gamma * g
        if which == "all" or (state, action) not in done:
            done.add((state, action))
            q[state, action] += agent.alpha.start * (g - q[state, action])
