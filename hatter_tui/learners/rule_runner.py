"""A student's code as one run has it: with globals and a memory of its own, and seeded chance."""

import copy
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from hatter_tui.learners.own_memory import filled_from, parts_of
from hatter_tui.learners.program import Program, RuleError
from hatter_tui.learners.watchdog import supervised

T = TypeVar("T")

LONGEST_UPDATE, LONGEST_LOAD = 3.0, 30.0  # seconds
MEMORY = "__memory__"  # among the variables

_generators = threading.Lock()  # Python's and NumPy's own are one for the whole process


class Script:
    def __init__(self, program: Program, seed: int) -> None:
        self.program, self._seed = program, seed
        self.memory: Any = None
        self.scope = self._seeded(program.run)

    def _seeded(self, job: Callable[[], T]) -> T:
        def seeded() -> T:
            if self.program.draws:
                seed_generators(self._seed % 2**32)
            return job()

        return self.call(seeded, seconds=LONGEST_LOAD)

    def renew_memory(self, make: Callable[[], Any]) -> Any:
        """A new one, which has all of the old that still fits."""
        old = self.memory
        self.memory = filled_from(self._seeded(make), {} if old is None else parts_of(old))
        if type(old) is type(self.memory) and not isinstance(old, tuple):  # an agent may hold it
            vars(old).update(vars(self.memory))
            self.memory = old
        return self.memory

    @property
    def uncompilable(self) -> str:
        """Why its memory cannot be given to compiled code."""
        for name, part in parts_of(self.memory).items():
            if not isinstance(part, np.ndarray):
                return f"its memory's {name} is a {type(part).__name__}. Only arrays compile."
        return ""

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

    def variables(self, with_globals: bool) -> dict[str, Any]:
        """A copy of its memory, and perhaps of its globals, for rewinding."""
        scope = self.scope if with_globals and self.program.is_file else {}
        return _copied(scope | {MEMORY: self.memory})

    def restore(self, variables: dict[str, Any]) -> None:
        copies = _copied(variables)
        self.memory = copies.pop(MEMORY, self.memory)
        self.scope.update(copies)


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
        if name == MEMORY or not (name.startswith("__") or isinstance(value, ModuleType)):
            with suppress(Exception):  # such as an open file, which stays as it is
                copies[name] = copy.deepcopy(value, memo)
    return copies
