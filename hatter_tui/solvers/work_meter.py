"""Counts a solver's work, to report its progress and to compile only when that pays."""

from collections import defaultdict
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from hatter_tui.jit import Kernel
from hatter_tui.threads import Progress

P = ParamSpec("P")
R = TypeVar("R")


# Work is counted in outcomes visited.
WORTH_COMPILING = 600_000  # as long, interpreted, as loading the compiler
WORTH_IN_ALL = 2_000_000  # as long as compiling from nothing
SLICE = 20_000_000  # a few hundredths of a second, compiled

_asked: defaultdict[object, float] = defaultdict(float)  # of each kernel, in this process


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
        _asked[kernel] += work  # many small jobs, such as a learner's refits, are a long one too
        return kernel.pick(heavy=self._work > WORTH_COMPILING or _asked[kernel] > WORTH_IN_ALL)

    def slice_for(self, kernel: Kernel[P, R]) -> int:
        """How much work to ask of a kernel whose whole job is of unknown length."""
        return SLICE if kernel.ready else WORTH_COMPILING // 20

    def report(self, share: float = 0.0) -> None:
        self._share = min(1.0, max(self._share, share))
        if self._progress is not None:
            self._progress(self._share)
