"""A student's own learner: a file that was named on the command line, a function or a class."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from inspect import signature
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, TypeAlias

from numpy.random import Generator

from hatter_tui.errors import HatterError
from hatter_tui.files import stamp_of
from hatter_tui.learners.actors import OWN, exploration
from hatter_tui.learners.actors import choose as choose_by_actor
from hatter_tui.learners.agent import Agent, Step, begin_update, end_update, no_update
from hatter_tui.learners.learner import FEATURES, LEARNING, Learner, Settings, new_table
from hatter_tui.learners.own_memory import OwnMemory, as_memory, assign_in_place, record
from hatter_tui.learners.program import ObjectProgram, Program, as_identifier
from hatter_tui.learners.registry import find_learner
from hatter_tui.learners.rule_runner import Script, seed_generators
from hatter_tui.settings import SETTINGS, Value
from hatter_tui.settings.schedule import rate
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.sampling import draw_below

AnyLearner: TypeAlias = str | Learner | Callable[..., Any]
HOOKS = {
    "update": "agent, step",
    "finish": "agent, step",
    "choose": "agent, state",
    "memory": "q, settings",
}
NOT_KNOWN = 999_999_999  # as an a′ that was not waited for: no table has it, so using it fails
# Names that the commands or the engine have a use of their own for.
TAKEN = {"gamma", "seed", "runs", "steps", "episodes", "measure", "first", "regressor", *FEATURES}
TAKEN |= {"learner", "level", "save", "csv", "plot", "json", "force", "smooth", "watch", "help"}


class _View(NamedTuple):
    q: Floats
    gamma: float
    alpha: float
    epsilon: float
    rng: Generator
    memory: Any
    settings: Any
    n_actions: Ints
    visits: Ints
    episodes: int


class OwnAgent(_View):
    """An `Agent` as a student sees it: its schedules are worked out for this step."""

    __setattr__ = assign_in_place


def is_rule_file(name: str) -> bool:
    return name.lower().endswith(".py")


def learner_from_command_line(name: str) -> Learner:
    """The only way to `load_rule`: no level, lesson or save may name a file to run."""
    return load_rule(name) if is_rule_file(name) else find_learner(name)


def as_learner(given: AnyLearner) -> Learner:
    if isinstance(given, FunctionType | type):
        return _learner_of(ObjectProgram(given, "update"))
    return find_learner(given)  # type: ignore[arg-type]


def load_rule(path: Path | str) -> Learner:
    """Run the file, and make a learner of its functions. Each run then runs the file afresh."""
    stamp = stamp_of(path := Path(path))
    return replace(_learner_of(Program(path)), file=path, file_stamp=stamp)


def absent_rule(name: str, settings: Iterable[str] = LEARNING) -> Learner:
    """Stands in for the rule of a save, so that its tables are kept though it cannot drive."""
    message = f"To let {name} drive, open the save with --learner and the path of that file."

    def choose(agent: Agent, state: int) -> tuple[int, int]:
        raise HatterError(message)

    kind, names = ("your own", "not loaded"), tuple(settings)
    absent = Learner(name, name, message, kind, "", no_update, names, choose=choose, builtin=False)
    return replace(absent, uncompilable=message)


def _learner_of(program: Program) -> Learner:
    def for_run(seed: int) -> tuple[Learner, Script]:
        script = Script(program, seed)
        return _copy_for(script), script

    # This first copy is only ever compiled, so its globals stay as the file left them.
    first, script = for_run(0)
    return replace(
        first,
        for_run=for_run,
        uncompilable=first.uncompilable or program.uncompilable,
        refusal=partial(program.refusal, scope=script.scope),
    )


def _copy_for(script: Script) -> Learner:
    program, kind = script.program, _class_in(script.scope)
    hooks = _hooks_of(kind, program) if kind else _functions_in(script.scope, program)
    table = getattr(kind, "SETTINGS", script.scope.get("SETTINGS", {}))
    declared, waits = _declared(table, program), "next_action" in program.names
    is_whole = _arity(hooks["update"]) == 2
    usual = ("alpha", "initial_q", *["epsilon"] * ("epsilon" in program.names))
    policy = "on-policy" if waits else "off-policy"
    about = (kind and kind.__doc__) or script.scope.get("__doc__") or "Your own rule."
    return Learner(
        name=program.name,
        title=program.name,
        summary=about.strip().partition("\n")[0],
        kind=("your own",) if is_whole else ("your own", policy, "online", "incremental"),
        rule="",
        **_adapted(hooks, waits, program.draws),
        memory=partial(_memory, script, hooks.get("memory"), declared),
        settings=tuple(dict.fromkeys([*(usual if "choose" in hooks else LEARNING), *declared])),
        # Traces and returns update many pairs at once, which no one pair's schedule suits.
        defaults={"alpha": 0.1, **declared} if "finish" in hooks else declared,
        needs_next_action=waits,
        chooses_itself="choose" in hooks,
        builtin=False,
        uncompilable="only functions can be compiled, and not a class." * bool(kind),
    )


def _class_in(scope: Mapping[str, Any]) -> type | None:
    if isinstance(given := scope.get("update"), type):
        return given
    own = (each for each in scope.values() if getattr(each, "__module__", "") == "own_rule")
    classes = [each for each in own if isinstance(each, type) and hasattr(each, "update")]
    return classes[-1] if classes and given is None else None


def _arity(function: Any) -> int:
    return len(signature(function).parameters) if isinstance(function, FunctionType) else -1


def _functions_in(scope: Mapping[str, Any], program: Program) -> dict[str, Any]:
    if _arity(update := scope.get("update")) == 4:  # whose other names are only its helpers
        return {"update": update}
    if _arity(update) != 2:
        forms = "`def update(agent, step)`, or `def update(q, step, alpha, gamma)`"
        planner = " A planner goes to solve --method." * ("plan" in scope)
        raise HatterError(f"{program.path}: it must have a function {forms}.{planner}")
    hooks = {name: scope[name] for name in HOOKS if name in scope}
    for name in (name for name, hook in hooks.items() if _arity(hook) != 2):
        raise HatterError(f"{program.path}: {name} must be `def {name}({HOOKS[name]})`.")
    if make := hooks.get("memory"):
        hooks["memory"] = lambda q, settings: as_memory(make(q, settings))
    return hooks


def _hooks_of(kind: Any, program: Program) -> dict[str, Any]:
    """An instance is the memory."""

    def hook(name: str) -> Callable[[Any, Any], Any]:
        if _arity(getattr(kind, name, None)) != 3:
            raise HatterError(f"{kind.__name__} needs `def {name}(self, {HOOKS[name]})`.")
        return lambda agent, given: getattr(agent.memory, name)(agent, given)

    names = ["update", *(name for name in ("finish", "choose") if hasattr(kind, name))]
    make = kind if _arity(kind.__init__) > 1 else lambda q, settings: kind()
    return {name: hook(name) for name in names} | {"memory": make}


def _declared(table: object, program: Program) -> dict[str, Value]:
    if not isinstance(table, Mapping):
        raise HatterError(f'{program.path}: SETTINGS must be a dict, such as {{"bonus": 0.5}}.')
    declared = {}
    for key, default in table.items():
        name = str(key).rstrip("_")
        if name in TAKEN or not (name.isidentifier() and name.islower() and name[0] != "_"):
            why = "Hatter has another use for it" if name in TAKEN else "use lower case and _"
            raise HatterError(f'{program.path}: a setting cannot be called "{key}": {why}.')
        try:
            value = SETTINGS[name].parse(default)
        except HatterError as error:
            raise HatterError(f"{program.path}: in SETTINGS, {error}") from None
        declared[name] = value if name in SETTINGS or isinstance(default, int) else float(value)
    return declared


def _memory(
    script: Script, make: Any, declared: Mapping[str, Value], world: World, settings: Settings
) -> OwnMemory:
    """What it has learned is kept through a change of settings."""
    values = {as_identifier(name): settings[name] for name in declared}
    values |= {n: float(v) for n, v in values.items() if isinstance(declared.get(n), float)}
    own, q = record(values), new_table(world, settings["initial_q"])
    kept = script.renew_memory(partial(make, q, own) if make else partial(record, {}))
    return OwnMemory(kept, own, *q.shape)


def _adapted(hooks: Mapping[str, Any], waits: bool, draws: bool) -> dict[str, Any]:
    """The student's functions as the loop calls them."""
    rule, on_finish, pick = (hooks.get(name) for name in ("update", "finish", "choose"))
    assert rule

    def seen(agent: Agent, state: int, alpha: float) -> OwnAgent:
        if draws:  # at each call, so that no slice, save or rewind changes its numbers
            seed_generators(draw_below(2**32, agent.rng))
        rates, own = (agent.gamma, alpha, exploration(agent, state)), agent.memory
        counts = agent.n_actions, agent.visits, agent.episodes[0]
        return OwnAgent(agent.q, *rates, agent.rng, own.scratch, own.settings, *counts)

    def told(step: Step) -> Step:
        known = step.next_action if waits else NOT_KNOWN
        return Step(step.state, step.action, step.reward, step.next_state, known, step.ended)

    def by_table(agent: OwnAgent, step: Step) -> None:
        rule(agent.q, step, agent.alpha, agent.gamma)

    learn = rule if _arity(rule) == 2 else by_table

    def update(agent: Agent, step: Step) -> None:
        alpha = begin_update(agent, step.state, step.action, agent.q[step.state, step.action])
        learn(seen(agent, step.next_state, alpha), told(step))
        end_update(agent, agent.q[step.state, step.action], step.reward, 0.0, 0.0)

    def finish(agent: Agent, last: Step) -> None:
        alpha = rate(agent.alpha, agent.episodes[0], max(1, agent.updates[last.state, last.action]))
        on_finish(seen(agent, last.next_state, alpha), told(last))  # type: ignore[misc]
        end_update(agent, agent.q[last.state, last.action], last.reward, 0.0, 0.0)

    def by_actor(agent: Agent, state: int) -> tuple[int, int]:
        action, why = choose_by_actor(agent, state)
        return min(action, agent.n_actions[state] - 1), why  # the rule may write anywhere in Q

    def choose(agent: Agent, state: int) -> tuple[int, int]:
        alpha = rate(agent.alpha, agent.episodes[0], 1)
        action = pick(seen(agent, state, alpha), state)  # type: ignore[misc]
        if action is None or not 0 <= action < agent.n_actions[state]:
            raise ValueError("choose must return an action from 0 to agent.n_actions[state] - 1.")
        return int(action), OWN

    adapted = {"update": update, "choose": choose if pick else by_actor}
    return adapted | {"finish": finish if on_finish else no_update}
