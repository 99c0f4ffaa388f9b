"""What the editor works on: a draft, its recovery copy, and what it comes to after each edit."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from hatter_tui.errors import HatterError
from hatter_tui.levels.checks import find_warnings
from hatter_tui.levels.editing.draft import Draft
from hatter_tui.levels.editing.recovery import Recovery
from hatter_tui.levels.format.diagnostics import LevelError, Problem
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level
from hatter_tui.solvers.exact import Solution, solve, warm_up
from hatter_tui.threads import OnError, Progress, Worker, in_background

PATIENCE = 0.05  # seconds that an edit waits for its policy before it is drawn without
WORTH_COMPILING = 1_000  # outcomes: one such level is quick to solve, but not at every key


@dataclass(frozen=True, eq=False)
class Analysis:
    """What a text comes to: its level and its best policy, or its mistakes."""

    source: Source
    problems: Sequence[Problem] = ()
    level: Level | None = None
    solution: Solution | None = None


def analyse(source: Source, progress: Progress | None = None) -> Analysis:
    """`progress` may raise to cancel."""
    try:
        level = build_level(source)
        solution = None if level.world.simulator else solve(level.world, progress=progress)
        return Analysis(source, find_warnings(level, solution), level, solution)
    except LevelError as error:
        return Analysis(source, error.problems)
    except HatterError as error:
        return Analysis(source, [Problem(1, str(error))])


class EditorModel:
    """`on_analysis` and `on_error` are called from other threads."""

    def __init__(self, draft: Draft, on_analysis: Callable[[], object], on_error: OnError) -> None:
        self.draft, self.recovery = draft, Recovery(draft)
        self.analysis: Analysis | None = None  # the latest, which may be of an earlier text
        self.solved: Analysis | None = None  # the latest with no mistakes
        self._analyser, self._copier = Worker(on_analysis, on_error), Worker(on_error=on_error)
        self._compiling = self._warned = False

    @property
    def source(self) -> Source:
        return self.draft.source

    @property
    def current(self) -> Analysis | None:
        found = self.analysis
        return found if found and found.source.text == self.source.text else None

    @property
    def problems(self) -> list[Problem]:
        return list(self.analysis.problems) if self.analysis else []

    def change(self, source: Source, stroke: object = None) -> None:
        if source != self.source:
            self.draft.change(source, stroke)
            self.catch_up()

    def undo(self) -> None:
        self.draft.undo()
        self.catch_up()

    def redo(self) -> None:
        self.draft.redo()
        self.catch_up()

    def catch_up(self) -> None:
        """After the draft has changed."""
        self._analyser.cancel()
        if not self.current:
            self._analyser.do(partial(self._analyse, self.source), PATIENCE)
        self._copier.do(self._keep_copy)

    def close(self) -> None:
        self._analyser.close()
        self._copier.close()
        with suppress(HatterError):
            self.recovery.close()

    def _analyse(self, source: Source) -> None:
        self._analyser.check_cancelled()
        found = analyse(source, self._analyser.check_cancelled)
        self.solved = found if found.solution else self.solved
        self.analysis = found
        if found.level and len(found.level.world.reward) > WORTH_COMPILING and not self._compiling:
            self._compiling = True
            in_background(warm_up)

    def _keep_copy(self) -> None:
        try:
            self.recovery.keep_up()
        except HatterError as error:
            if not self._warned:
                self._warned = True
                raise HatterError(f"There is no recovery copy, so save often. {error}") from error
