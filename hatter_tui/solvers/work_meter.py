"""Counts a solver's work, to report its progress and to compile only when that pays."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from hatter_tui.jit import Kernel
from hatter_tui.threads import Progress

P = ParamSpec("P")
R = TypeVar("R")


# Work is counted in outcomes visited.
WORTH_COMPILING = 600_000  # as long, interpreted, as loading the compiler
SLICE = 20_000_000  # a few hundredths of a second, compiled


class WorkMeter:
    def __init__(self, progress: Progress | None = None) -> None:
        self._progress = progress
        self._work = 0.0
        self._share = 0.0

    def expect(self, work: float) -> None:
        """Count work that is to come, so that none of a long job is interpreted."""
        self._work += work

    def pick(self, kernel: Kernel[P, R], work: float) -> Callable[P, R]:
        """The kernel, for one slice of about this much work. Each slice is a chance to cancel."""
        self.report()
        self.expect(work)
        return kernel.pick(heavy=self._work > WORTH_COMPILING)

    def slice_for(self, kernel: Kernel[P, R]) -> int:
        """How much work to ask of a kernel whose whole job is of unknown length."""
        return SLICE if kernel.ready else WORTH_COMPILING // 20

    def report(self, share: float = 0.0) -> None:
        self._share = min(1.0, max(self._share, share))
        if self._progress is not None:
            self._progress(self._share)
