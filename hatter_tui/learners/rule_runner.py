"""A student's Python file as one run has it: with globals of its own, and seeded chance."""

import ast
import copy
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.learners.watchdog import StuckError, supervised

T = TypeVar("T")

LONGEST_UPDATE, LONGEST_LOAD = 3.0, 30.0  # seconds
# Of `np.random`, what gives the same numbers compiled as interpreted.
PORTABLE = {"random", "random_sample", "rand", "randint", "uniform", "randn", "normal"}

_generators = threading.Lock()  # Python's and NumPy's own are one for the whole process


class RuleError(HatterError):
    """The student's code raised an error, or was `stuck`."""

    def __init__(self, path: Path, error: BaseException) -> None:
        self.stuck = isinstance(error, StuckError)
        if isinstance(error, SyntaxError):
            super().__init__(f"{path}:{error.lineno or 1}: SyntaxError: {error.msg}")
            return
        if isinstance(error, StuckError):
            frames, words = error.frames, f"{error} Does a loop never end?"
        else:
            frames = traceback.extract_tb(error.__traceback__)
            words = f"{type(error).__name__}: {error}"
        own = [frame for frame in frames if frame.filename == str(path)]
        where, line = (f":{own[-1].lineno}", f"\n    {own[-1].line}") if own else ("", "")
        super().__init__(f"{path}{where}: {words}{line}")


class Program:
    """The file, read once, and what can be told of it without running it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._tree = ast.parse(path.read_bytes(), str(path))
            self.code = compile(self._tree, str(path), "exec")
        except OSError as error:
            raise HatterError(f"Cannot read {path}: {error.strerror}.") from error
        except (SyntaxError, ValueError) as error:
            raise RuleError(path, error) from error
        fields = "attr", "id", "arg", "name", "module"
        found = (getattr(node, field, None) for node in ast.walk(self._tree) for field in fields)
        self.names = {name for name in found if isinstance(name, str)}
        self.draws = any("random" in name or name == "rvs" for name in self.names)

    @property
    def uncompilable(self) -> str:
        """Why it must stay interpreted, whatever the compiler could make of it."""
        nodes = list(ast.walk(self._tree))
        for loop in (node for node in nodes if isinstance(node, ast.While)):
            return f"the while loop on line {loop.lineno} could not be stopped once compiled."
        drawn = {node.attr for node in nodes if isinstance(node, ast.Attribute)} & {*dir(np.random)}
        at_the_top = any("random" in name for name in self.code.co_names)
        if at_the_top or (self.draws and drawn - PORTABLE):
            return "its random numbers would be other ones once compiled."
        return ""


class Script:
    def __init__(self, program: Program, seed: int) -> None:
        self.program = program
        module = sys.modules["own_rule"] = ModuleType("own_rule")  # where dataclasses look for it
        module.__file__, self.scope = str(program.path), vars(module)

        def load() -> None:
            if program.draws:
                seed_generators(seed % 2**32)
            exec(program.code, self.scope)

        self.call(load, seconds=LONGEST_LOAD)

    def call(
        self,
        job: Callable[[], T],
        progress: Callable[[], object] = lambda: None,
        *,
        compiled: bool = False,
        seconds: float | None = None,
    ) -> T:
        """Run what calls into the file. `progress` must change with each update."""
        with _generators_lent() if self.program.draws and not compiled else nullcontext():
            try:
                return supervised(job, progress, seconds or LONGEST_UPDATE)
            except (Exception, SystemExit) as error:
                raise RuleError(self.program.path, error) from error

    def variables(self) -> dict[str, Any]:
        """A copy of its globals, for rewinding."""
        return _copied(self.scope)

    def restore(self, variables: dict[str, Any]) -> None:
        self.scope.update(_copied(variables))


def seed_generators(seed: int) -> None:
    """Compiled too, where it seeds numba's generators of this thread."""
    np.random.seed(seed)
    random.seed(seed)


@contextmanager
def _generators_lent() -> Iterator[None]:
    """Meanwhile, a `default_rng()` that is given no seed takes one from them too."""
    entropy: Any = np.random.bit_generator
    with _generators:
        before = np.random.get_state(), random.getstate(), entropy.randbits
        entropy.randbits = random.getrandbits
        try:
            yield
        finally:
            np.random.set_state(before[0])
            random.setstate(before[1])
            entropy.randbits = before[2]


def _copied(scope: dict[str, Any]) -> dict[str, Any]:
    copies, memo = {}, dict[int, Any]()
    for name, value in list(scope.items()):
        if not (name.startswith("__") or isinstance(value, ModuleType)):
            with suppress(Exception):  # such as an open file, which stays as it is
                copies[name] = copy.deepcopy(value, memo)
    return copies
