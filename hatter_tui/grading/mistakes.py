"""The usual mistakes. Each is the right method, altered, and is named if it gives the same Q."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from hatter_tui.grading.following import Difference, Method, differs, first_difference
from hatter_tui.grading.steps import END, Check, Fed
from hatter_tui.learners import monte_carlo
from hatter_tui.learners.agent import Agent, Step, no_update, td_update
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.world import Floats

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
    steps: Sequence[Fed]


def diagnosis(
    method: Method, check: Check, tables: Sequence[Floats], difference: Difference
) -> str:
    """Words for the mistake, if it is a usual one."""
    steps = check.steps()
    upto = next(at for at in range(difference.at, len(steps)) if steps[at].is_last) + 1
    if not any(np.any(each) for each in tables):
        return "Its Q never changes: it must assign to q[step.state, step.action]."
    if not np.isfinite(difference.got).all():
        return "Its Q is not a finite number."
    for words, mistaken, fed in _mistakes(method, steps[:upto]):
        if not first_difference(mistaken, check, fed, tables):
            return words
    return _slip(check, steps[difference.at].step, tables, difference)


def _mistakes(method: Method, steps: Sequence[Fed]) -> Iterator[Mistake]:
    def setting(words: str, **changes: float) -> Mistake:
        return Mistake(words, method._replace(settings={**method.settings, **changes}), steps)

    def rule(words: str, learner: Learner) -> Mistake:
        return Mistake(words, method._replace(learner=learner), steps)

    def told(words: str, ended: bool, next_state: int | None) -> Mistake:
        fed = [
            Fed(step._replace(next_state=next_state or step.state, ended=not ended), last)
            if last and step.ended == ended
            else Fed(step, last)
            for step, last in steps
        ]
        return Mistake(words, method, fed)

    name = method.learner.name
    yield Mistake("It leaves out the discount γ.", method._replace(gamma=1.0), steps)
    yield setting("It leaves out the step size α.", alpha=1)
    yield told("It looks past an ending, where nothing more is to come.", True, None)
    cut = "It takes a cut for an ending. At a cut, the Q of the next state stands for the rest."
    yield told(cut, False, END)
    yield from (rule(*each) for each in _altered(method.learner))
    yield Mistake(
        "It uses the reward alone, and never what follows.", method._replace(gamma=0.0), steps
    )
    for other, words in OTHER_RULES.items():
        if other != name:
            yield rule(words + WANTED.get(name, ""), REGISTRY[other])
    for alpha, gamma in (0.1, 0.99), (0.3, 0.9), (0.5, 0.95):
        yield setting("Its step size is fixed. It should be the alpha it is given.", alpha=alpha)
        words = "Its discount is fixed. It should be the gamma that it is given."
        yield Mistake(words, method._replace(gamma=gamma), steps)
    if "lambda" in method.learner.settings:
        yield setting("Its traces fade by γ alone, and not by γλ.", **{"lambda": 1})


def _altered(learner: Learner) -> Iterator[tuple[str, Learner]]:
    """The mistakes that only some methods allow."""
    if learner.builtin and learner.finish is not no_update:
        words = "It runs one episode into the next. Settle each one in finish(agent, step)."
        yield words, replace(learner, finish=no_update)
        words = "It does nothing at a cut. finish(agent, step) is called then, with ended false."
        yield words, replace(learner, finish=partial(_unless_cut, learner))
    if learner is monte_carlo.LEARNER:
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
