"""The model of the planning lab: dynamic programming under way, and its distance from V*."""

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.experiments.score import with_point
from hatter_tui.learners.own_planner import Planner
from hatter_tui.levels.level import Level
from hatter_tui.solvers.stepwise import WATCHABLE, DynamicProgramming, StepReport
from hatter_tui.ui.labs.model import LabModel

TITLES = dict(
    zip(WATCHABLE, ("Value iteration", "Policy iteration", "Asynchronous backups"), strict=True)
)
BACKUPS_AT_ONCE = 100


class PlanningModel(LabModel):
    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.last: StepReport | None = None
        self.by_hand = False  # the last step was
        self.errors: dict[str, list[tuple[float, ...]]] = {}  # by method: sweeps, largest error
        self.planner: Planner | None = None  # a student's

    @property
    def titles(self) -> dict[str, str]:
        """Of its methods, the first to run coming first."""
        return ({self.planner.name: self.planner.name} if self.planner else {}) | TITLES

    def prepare(self) -> None:
        super().prepare()
        self.begin(next(iter(self.titles)))

    def begin(self, method: str) -> None:
        """The curves of the other methods stay, to compare with."""
        self.dp, self.last = DynamicProgramming(self.world, method), None
        self._sweeps = self.planner.sweeps(self.world) if self.planner else iter(())
        self.errors = self.errors | {method: []}
        self._record(None)

    def next_method(self) -> None:
        methods = list(self.titles)
        method = methods[(methods.index(self.dp.method) + 1) % len(methods)]
        self.speed = 30 if method == "async-dp" else 5
        self.begin(method)

    def advance(self, most: int) -> int:
        taken, report = 0, self.last
        most = min(most, BACKUPS_AT_ONCE if self.dp.method == "async-dp" else 1)
        while taken < most and not self.dp.converged:
            taken, report = taken + 1, self._step()
        self._record(report)
        return taken

    def _step(self) -> StepReport:
        if self.dp.method in WATCHABLE:
            return self.dp.step()
        try:
            return self.dp.take_sweep(next(self._sweeps, None))
        except HatterError:
            self.begin(self.dp.method)  # a generator cannot go on after an error
            raise

    def finish(self) -> None:
        """A whole evaluation, or one improvement; for the other methods, all that is left."""
        while self.advance(BACKUPS_AT_ONCE) and self.last:
            self.progress(0.0)
            if self.last.phase in ("exact evaluation", "improvement"):
                break

    def update_q(self, state: int) -> None:
        self._record(self.dp.update_q(state), by_hand=True)

    def improve(self, state: int) -> None:
        self._record(self.dp.improve(state), by_hand=True)

    def _record(self, report: StepReport | None, by_hand: bool = False) -> None:
        with np.errstate(invalid="ignore"):  # NaN where the exact value is not finite
            error = np.abs(self.dp.values - self.solution.values)
        dp, worst = self.dp, float(np.fmax.reduce(error, initial=0.0))
        self.last, self.by_hand = report, by_hand
        self.errors[dp.method] = with_point(
            self.errors[dp.method], (dp.backups / self.world.n_states, worst)
        )
