"""LSPI's guards: against policies that never end at γ = 1, and against cycles of policies."""

import hashlib

import numpy as np

from hatter_tui.learners.offline import tabular
from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.learners.offline.fit import FitLog, Status
from hatter_tui.learners.offline.regressors import LeastSquares, Regressor
from hatter_tui.world import Floats

PATIENCE = 50  # iterations. Poor features can wander for thousands before a policy comes again
BORDERLINE = 1e-3  # of the samples
ENDLESS_GAIN = (
    "Diverging: the data holds a loop that pays more than it costs, which at γ = 1 has no "
    "finite value. Collect more data, or lower γ."
)


class CycleGuard:
    def __init__(self, regressor: Regressor) -> None:
        self._model, self._exact = regressor.model, not isinstance(regressor, LeastSquares)
        self._met: dict[bytes, int] = {}  # the iteration at which each policy was evaluated
        self._switches: list[int] = []  # by iteration: the states whose action changed

    def first(self, start: Floats | None, limit: int, log: FitLog) -> tuple[Floats, Floats]:
        """The Q and the policy to begin with."""
        if start is None:
            return self._model.zeros(), self._model.behaviour()
        return start, self._model.greedy(start)

    def has_settled(self, policy: Floats, greedy: Floats, log: FitLog) -> bool:
        """Of many points, a few always lie on the border between two actions."""
        return int(np.count_nonzero(greedy > policy)) <= BORDERLINE * self._model.steps and (
            len(log.changes) > 1 or np.array_equal(greedy, policy)
        )

    def next(self, policy: Floats, greedy: Floats) -> tuple[Floats, tuple[Status, str] | None]:
        """The greedy policy as far as it is safe to evaluate, and any reason to stop."""
        if how := self._cycle(policy, greedy):
            return greedy, (Status.CYCLED, f"The policy cycled: {how}. Other features may settle.")
        return greedy, None

    def _cycle(self, policy: Floats, greedy: Floats) -> str:
        self._switches.append(int((greedy > policy).sum()))
        iteration = self._met[_fingerprint(policy)] = len(self._switches)
        if (earlier := self._met.get(_fingerprint(greedy))) == iteration:
            return "the only changes that these features favour are into loops that never end"
        if earlier:
            return f"iteration {iteration:,} led back to the policy of iteration {earlier:,}"
        if not self._exact and iteration - 1 - np.argmin(self._switches) >= PATIENCE:
            return f"its last {PATIENCE} changes came no nearer to settling"
        return ""


class PolicyGuard(CycleGuard):
    """In a finite world it can also tell which policies never end."""

    _model: EmpiricalModel

    def has_settled(self, policy: Floats, greedy: Floats, log: FitLog) -> bool:
        return np.array_equal(greedy, policy)

    def first(self, start: Floats | None, limit: int, log: FitLog) -> tuple[Floats, Floats]:
        model = self._model
        if self._exact and (solved := tabular.head_start(model, limit)) is not None:
            start, log.head_start = solved, True
        q, policy = super().first(start, limit, log)
        return q, tabular.leaving(model, policy)

    def next(self, policy: Floats, greedy: Floats) -> tuple[Floats, tuple[Status, str] | None]:
        model = self._model
        if not self._exact or (policy % 1).any():  # neither features nor a mixed policy keep ties
            greedy = tabular.leaving(model, greedy)
        elif tabular.loops_may_pay(model):
            # As ties stay as they were, the policy takes to circling only if circling pays.
            greedy = np.where(tabular.trapped(model, greedy), policy, greedy)
            if np.array_equal(greedy, policy):
                return greedy, (Status.DIVERGING, ENDLESS_GAIN)
        return super().next(policy, greedy)


def guard_for(regressor: Regressor) -> CycleGuard:
    return (PolicyGuard if isinstance(regressor.model, EmpiricalModel) else CycleGuard)(regressor)


def _fingerprint(policy: Floats) -> bytes:
    return hashlib.sha256(np.packbits(policy > 0).tobytes()).digest()
