"""What a draft comes to: its level and best policy, or its mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass

from hatter_tui.errors import HatterError
from hatter_tui.levels.diagnostics import LevelError, Problem
from hatter_tui.levels.level import Level, Source
from hatter_tui.levels.load import build_level
from hatter_tui.levels.warnings import find_warnings
from hatter_tui.solvers.exact import Solution, solve
from hatter_tui.solvers.pace import Progress


@dataclass(frozen=True, eq=False)
class Verdict:
    source: Source
    problems: Sequence[Problem] = ()
    level: Level | None = None
    solution: Solution | None = None


def judge(source: Source, progress: Progress | None = None) -> Verdict:
    """`progress` may raise to cancel."""
    try:
        level = build_level(source)
        solution = solve(level.world, progress=progress)
        return Verdict(source, find_warnings(level, solution), level, solution)
    except LevelError as error:
        return Verdict(source, error.problems)
    except HatterError as error:
        return Verdict(source, [Problem(1, str(error))])
