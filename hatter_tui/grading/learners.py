"""Grades one learner: its updates beside a method's, and then whether it learns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.grading.following import Difference, Method, differs, first_difference, tables_of
from hatter_tui.grading.marks import LEARNING, Outcome
from hatter_tui.grading.mistakes import GUESS, diagnosis, disguised
from hatter_tui.grading.steps import CHECKS, Check
from hatter_tui.jit import Compile
from hatter_tui.learners.agent import Agent, Step
from hatter_tui.learners.learner import Learner, Settings
from hatter_tui.learners.monte_carlo import learn_returns
from hatter_tui.learners.registry import REGISTRY, resolve
from hatter_tui.solvers.evaluation import policy_value
from hatter_tui.text.numbers import number
from hatter_tui.world import Floats, World
from hatter_tui.world.build import world_from_arrays

NAMES = (*(check.name for check in CHECKS), LEARNING)
# The methods that can be graded, with settings under which a short episode shows all of the rule.
METHODS: dict[str, Settings] = {
    "q-learning": {},
    "sarsa": {},
    "expected-sarsa": {},
    "mc": {},
    "double-q": {},
    "n-step-sarsa": {"n": 2},
    "sarsa-lambda": {"lambda": 0.8},
    "dyna-q": {"planning": 1},
}
# Other forms that the book has, which are right unless the teacher gives that setting.
ALSO_RIGHT: dict[str, Settings] = {
    "mc": {"alpha": "1/n"},
    "sarsa-lambda": {"traces": "accumulating"},
}
PRACTICE, SEEDS = 1000, 3  # steps, and the tries of which most must learn
LATELY, LEAST_USED = 200, 0.75  # steps, and the least share of best actions in them: ε gives 0.9
BEST = 0.9**2 * 5  # from the start of `_practice_world`
_ENGINES = ("actor", "epsilon", "temperature", "c", "alpha", "initial_q")


def grade_learner(own: Learner, right: Learner, given: Settings) -> Iterator[Outcome]:
    """`given` are the teacher's settings."""
    usual = METHODS[right.name] if right.builtin else right.defaults
    settings = {**{k: v for k, v in usual.items() if k not in _ENGINES}, **given}
    submission, forms = Method(own, settings), _right_forms(right, settings)
    lacking = [name for name in settings if name not in (*own.settings, *_ENGINES)]
    tables, failure, explained = dict[Check, list[Floats]](), None, False
    try:
        for check in CHECKS:
            tables[check] = tables_of(submission, check)
    except HatterError as error:
        failure = error
    for check, own_tables in tables.items():
        found = [first_difference(form, check, check.steps(), own_tables) for form in forms]
        if None in found:  # and it must keep to the same form from here on
            forms = [form for form, each in zip(forms, found, strict=True) if each is None]
            yield Outcome(check.name, disguised(forms[0], check, own_tables))
        elif explained:
            yield Outcome(check.name, "wrong")
        else:
            assert found[0]
            why = [diagnosis(form, tables, check, found[0]) for form in forms]
            why.sort(key=lambda each: each.startswith(GUESS))
            words = [_describe(check, forms[0], found[0]), next(filter(None, why), "")]
            words += [f'It needs "{name}" in its SETTINGS.' for name in lacking if not words[1]]
            explained = True
            yield Outcome(check.name, " ".join(filter(None, words)))
    if failure:
        raise failure
    yield Outcome(LEARNING, _fault_in_learning(own, settings))


def _right_forms(right: Learner, settings: Settings) -> list[Method]:
    forms = [Method(right, settings)]
    if right.builtin and right.name in ALSO_RIGHT:
        forms.append(Method(right, {**ALSO_RIGHT[right.name], **settings}))
    if right is REGISTRY["double-q"]:  # the sum of its tables, for their mean
        forms.append(Method(right, settings, scale=2))
    if right is REGISTRY["mc"]:
        forms += [each._replace(learner=replace(right, finish=_by_next_action)) for each in forms]
    return forms


def _by_next_action(agent: Agent, last: Step) -> None:
    learn_returns(agent, agent.q[last.next_state, last.next_action])


def _describe(check: Check, method: Method, difference: Difference) -> str:
    steps = check.steps()
    (state, action, reward, after, next_action, ended), is_last = steps[difference.at]
    wrong = differs(difference.expected, difference.got)
    pair = (state, action) if wrong[state, action] else tuple(np.argwhere(wrong)[0].tolist())
    there = "an ending" if ended else f"state {after}"
    there += f", a′ {next_action}" * (method.learner.needs_next_action and not ended)
    there += ", and a cut" * (is_last and not ended)
    expected, got = (number(each.item(pair), 5) for each in difference[1:3])
    alpha = method.settings_for(check)["alpha"]
    return (
        f'In "{check.name}" (α {alpha}, γ {check.gamma}), step {difference.at + 1} is state '
        f"{state}, action {action}, reward {number(reward)}, then {there}. q[{pair[0]}, {pair[1]}] "
        f"{'could' if difference.by_chance else 'should'} then be {expected}, but it is {got}."
    )


@cache
def _practice_world() -> World:
    """The first action ends at once and pays 1. The other leads on, to 5 at best."""
    state, action = np.indices((3, 2))
    reward, ended = [[1, 0], [-1, 0], [-5, 5]], [[True, False], [True, False], [True, True]]
    return world_from_arrays(state, action, state + 1, reward, ended=ended, gamma=0.9)


def _fault_in_learning(own: Learner, given: Settings) -> str:
    world, values = _practice_world(), list[float]()
    wanted = {"epsilon": 0.2, **given}
    settings = resolve(own) | {k: v for k, v in wanted.items() if k in own.settings}
    for seed in range(SEEDS):
        run = Run(world, own, settings, seed, compile=Compile.NEVER)
        run.play(PRACTICE - LATELY)
        before = run.agent.visits.sum(axis=0)
        run.play(LATELY)
        values.append(policy_value(world, run.knowledge().policy)[0])
        if _learned(values) > SEEDS / 2:
            share = (run.agent.visits.sum(axis=0) - before)[1] / LATELY
            least = LEAST_USED if "epsilon" in settings else 0.5
            words = f"It learns, but choose takes the best action in only {share:.0%} of its steps."
            return words * bool(own.chooses_itself and share < least and "epsilon" not in given)
    return (
        f"It does not learn: after {PRACTICE:,} steps by itself, its greedy policy is worth "
        f"{number(min(values))}, where the best is {number(BEST)}."
        + " Does choose explore?"
        * own.chooses_itself
    )


def _learned(values: Sequence[float]) -> int:
    return sum(value > BEST - 1e-6 for value in values)
