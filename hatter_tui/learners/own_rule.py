"""A student's own update rule, from a Python file that was named on the command line."""

from dataclasses import replace
from inspect import signature
from pathlib import Path
from types import FunctionType

from hatter_tui.errors import HatterError
from hatter_tui.learners.actors import choose as choose_by_actor
from hatter_tui.learners.agent import Agent, Step, begin_update, end_update, no_update
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.registry import find_learner
from hatter_tui.learners.rule_runner import Program, Script, seed_generators
from hatter_tui.world.sampling import draw_below

SIGNATURE = "def update(q, step, alpha, gamma)"
NOT_KNOWN = 999_999_999  # as an a′ that was not waited for: no table has it, so using it fails


def is_rule_file(name: str) -> bool:
    return name.lower().endswith(".py")


def learner_from_command_line(name: str) -> Learner:
    """The only way to `load_rule`: no level, lesson or save may name a file to run."""
    return load_rule(name) if is_rule_file(name) else find_learner(name)


def load_rule(path: Path | str) -> Learner:
    """Run the file, and make a learner of its `update`. Each run then runs the file afresh."""
    if not (path := Path(path)).is_file():
        raise HatterError(f"There is no file {path}.")
    program = Program(path)

    def for_run(seed: int) -> tuple[Learner, Script]:
        script = Script(program, seed)
        return _learner_of(script), script

    # This first copy is only ever compiled, so its globals stay as the file left them.
    return replace(for_run(0)[0], for_run=for_run, uncompilable=program.uncompilable)


def _learner_of(script: Script) -> Learner:
    path, scope, draws = script.program.path, script.scope, script.program.draws
    rule, needs_next_action = scope.get("update"), "next_action" in script.program.names
    if not isinstance(rule, FunctionType) or len(signature(rule).parameters) != 4:
        raise HatterError(f"{path}: it must have a function `{SIGNATURE}`.")

    def update(agent: Agent, step: Step) -> None:
        state, action = step.state, step.action
        alpha = begin_update(agent, state, action, agent.q[state, action])
        known = step.next_action if needs_next_action else NOT_KNOWN
        told = Step(state, action, step.reward, step.next_state, known, step.ended)
        if draws:  # at each update, so that no slice, save or rewind changes its numbers
            seed_generators(draw_below(2**32, agent.rng))
        rule(agent.q, told, alpha, agent.gamma)
        end_update(agent, agent.q[state, action], step.reward, 0.0, 0.0)

    def choose(agent: Agent, state: int) -> tuple[int, int]:
        action, why = choose_by_actor(agent, state)
        return min(action, agent.n_actions[state] - 1), why  # the rule may write anywhere in Q

    policy = "on-policy" if needs_next_action else "off-policy"
    return Learner(
        name=path.name,
        title=path.name,
        summary=(scope.get("__doc__") or "Your own rule.").strip().partition("\n")[0],
        kind=("your own", policy, "online", "incremental"),
        rule="",
        update=update,
        choose=choose,
        needs_next_action=needs_next_action,
        builtin=False,
    )


def absent_rule(name: str) -> Learner:
    """Stands in for the rule of a save, so that its tables are kept though it cannot drive."""
    message = f"To let {name} drive, open the save with --learner and the path of that file."

    def choose(agent: Agent, state: int) -> tuple[int, int]:
        raise HatterError(message)

    kind = ("your own", "not loaded")
    return Learner(
        name, name, message, kind, "", no_update, choose=choose, builtin=False, uncompilable=message
    )
