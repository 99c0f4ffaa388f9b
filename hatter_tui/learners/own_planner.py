"""A student's planner: `plan(world)`, which yields the values after each sweep."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.learners.program import ObjectProgram, Program
from hatter_tui.learners.rule_runner import LONGEST_LOAD, Script
from hatter_tui.solvers.exact import Solution, solve
from hatter_tui.solvers.model import action_values, model_of
from hatter_tui.threads import Progress, do_nothing
from hatter_tui.world import Floats, World

MOST_SWEEPS = 100_000
TIE = 1e-9
_OVER = object()


class Planner:
    def __init__(self, given: str | Path | Callable[..., Any]) -> None:
        self._given = given
        self.name = self._loaded()[0].program.name

    def _loaded(self) -> tuple[Script, Callable[[World], Any]]:
        """A file is read again each time, so that the lab follows its edits."""
        given: Any = self._given
        is_function = isinstance(given, FunctionType)
        script = Script(ObjectProgram(given, "plan") if is_function else Program(Path(given)), 0)
        if not callable(plan := script.scope.get("plan")):
            raise HatterError(f"{script.program.path}: it must have a function `def plan(world)`.")
        return script, plan

    def sweeps(self, world: World, most: int = MOST_SWEEPS) -> Iterator[Floats]:
        """One that returns its values has a single sweep."""
        world.need_table("A planner")
        script, plan = self._loaded()
        call = partial(script.call, seconds=LONGEST_LOAD)
        result = call(partial(plan, world))
        results = result if isinstance(result, Iterator) else iter([result])
        for sweep in range(most):
            if (values := call(partial(next, results, _OVER))) is _OVER and sweep:
                return
            yield self._checked(values, world)
        raise HatterError(f"{self.name} has not stopped after {most:,} sweeps.")

    def solve(self, world: World, progress: Progress = do_nothing) -> Solution:
        """Its `error_bound` is its true distance from the exact values."""
        count, values = 0, np.zeros(0)
        for values in self.sweeps(world):  # noqa: B007
            count += 1
            progress(0.0)
        exact = solve(world, progress=progress).values
        with np.errstate(all="ignore"):
            q = action_values(model_of(world), values).reshape(world.real.shape)
            best = world.real & (q >= q.max(axis=1, keepdims=True) - TIE)
            error = float(np.abs(values - exact)[np.isfinite(exact)].max(initial=0))
        return Solution(values, q, best, world.start_value(values), self.name, count, error, False)

    def _checked(self, values: Any, world: World) -> Floats:
        states = range(world.n_states)
        try:
            found = [values[s] for s in states] if isinstance(values, Mapping) else values
            array = np.array(found, np.float64)
        except (TypeError, ValueError, KeyError):
            array = np.zeros(0)
        if array.shape not in ((len(states),), (len(states) + 1,)):
            raise HatterError(f"{self.name}: plan must yield a value for each of the states.")
        if np.isnan(array).any():
            raise HatterError(f"{self.name}: one of its values is not a number.")
        return array[: len(states)]
