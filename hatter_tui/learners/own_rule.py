"""A student's own update rule, from a Python file that was named on the command line."""

import runpy
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from inspect import signature
from pathlib import Path
from types import FunctionType

from hatter_tui.errors import HatterError
from hatter_tui.learners.actors import choose as choose_by_actor
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.mind import ACTION, ALPHA, NEW, OLD, REWARD, STATE, Mind, Step, step_size
from hatter_tui.learners.registry import find_learner
from hatter_tui.learners.rollout import ignore

SIGNATURE = "def update(q, step, alpha, gamma)"
NOT_KNOWN = 999_999_999  # as an a′ that was not waited for: no table has it, so using it fails


def learner_from_command_line(name: str) -> Learner:
    """The only way to `load_rule`: no level, lesson or save may name a file to run."""
    return load_rule(Path(name)) if name.lower().endswith(".py") else find_learner(name)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        raise HatterError(f"{path}:{error.lineno}: SyntaxError: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == str(path)]
        where = f"{path}:{own[-1].lineno}" if own else str(path)
        code = f"\n    {own[-1].line}" if own else ""
        raise HatterError(f"{where}: {type(error).__name__}: {error}{code}") from error


def load_rule(path: Path) -> Learner:
    """Run the file, and make a learner of its `update`."""
    if not path.is_file():
        raise HatterError(f"There is no file {path}.")
    with _blaming(path):
        scope = runpy.run_path(str(path), run_name=path.stem.replace("hatter_tui", "rule"))
    rule = scope.get("update")
    if not isinstance(rule, FunctionType) or len(signature(rule).parameters) != 4:
        raise HatterError(f"{path}: it must have a function `{SIGNATURE}`.")

    functions = [each for each in scope.values() if isinstance(each, FunctionType)]
    waits = any("next_action" in (*f.__code__.co_names, *f.__code__.co_varnames) for f in functions)

    def update(mind: Mind, step: Step) -> None:
        state, action, report = step.state, step.action, mind.report
        mind.updates[state, action] += 1
        alpha, old = step_size(mind, state, action), mind.q[state, action]
        known = step.next_action if waits else NOT_KNOWN
        told = Step(state, action, step.reward, step.next_state, known, step.ended)
        rule(mind.q, told, alpha, mind.gamma)
        report[STATE], report[ACTION], report[REWARD] = state, action, step.reward
        report[ALPHA], report[OLD], report[NEW] = alpha, old, mind.q[state, action]

    def choose(mind: Mind, state: int) -> tuple[int, int]:
        action, why = choose_by_actor(mind, state)
        return min(action, mind.n_actions[state] - 1), why  # the rule may write anywhere in Q

    return Learner(
        name=path.name,
        title=path.name,
        summary=(scope.get("__doc__") or "Your own rule.").strip().partition("\n")[0],
        kind=("your own", "on-policy" if waits else "off-policy", "online", "incremental"),
        rule="",
        update=update,
        choose=choose,
        waits=waits,
        trusted=False,
        blame=partial(_blaming, path),
    )


def absent_rule(name: str) -> Learner:
    """Stands in for the rule of a save, so that its tables are kept though it cannot drive."""
    message = f"To let {name} drive, open the save with --learner and the path of that file."

    def choose(mind: Mind, state: int) -> tuple[int, int]:
        raise HatterError(message)

    kind = ("your own", "not loaded")
    return Learner(name, name, message, kind, "", ignore, choose=choose, trusted=False)
