"""The result of a fit, and the record of the iterations that led to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from hatter_tui.learners.features import LinearQ
from hatter_tui.learners.offline.equations import Equations, PointEquations
from hatter_tui.text.numbers import counted
from hatter_tui.world import Bools, Floats

KEPT_CELLS = 4_000_000  # of all the Q-tables kept from one fit
KEPT_ITERATIONS = 256


class Status(StrEnum):
    CONVERGED = "converged"
    CYCLED = "cycled"
    DIVERGING = "diverging"
    LIMIT = "stopped at the limit"
    NO_DATA = "no data"
    NO_ENDING = "no ending"


class Iteration(NamedTuple):
    number: int  # from 1
    q: Floats
    weights: Floats | None


@dataclass(frozen=True, eq=False)
class Fit:
    q: Floats  # finite. An untried pair has what the features make of it, else `pessimistic`
    covered: Bools  # the pairs in the data
    coverage: float  # their share of the real pairs
    samples: int  # steps in the data
    status: Status
    note: str
    changes: Floats  # by iteration: the largest change in Q
    pessimistic: float | None = None  # the value of a next state with no data
    weights: Floats | None = None  # (features, actions), if Q is linear in features
    feature_names: Sequence[str] = ()
    generalises: bool = False  # whether `q` holds estimates for untried pairs
    history: Sequence[Iteration] = ()  # if kept: thinned when long, and always with the last
    failed: Bools | None = None  # the pairs that only ever went wrong, where the level is known
    equations: Equations | PointEquations | None = None  # LSPI's last
    # Where states are continuous, and `q` is only of the cells' centres: Q itself, and the pairs
    # that are near enough to the data for it to say something.
    held: LinearQ | None = None
    reached: Bools | None = None

    @property
    def known(self) -> Bools:
        """The pairs whose Q is worth showing."""
        return self.covered if self.reached is None else self.reached

    @property
    def iterations(self) -> int:
        return len(self.changes)


Tables = Callable[[], tuple[Floats, Floats | None]]  # gives the Q-table and the weights


class FitLog:
    """Follows a fit. Past its room it keeps every second iteration, then every fourth."""

    def __init__(self, cells: int, keep: bool) -> None:
        self.changes: list[float] = []
        self._kept: list[Iteration] = []
        self._room = min(max(KEPT_CELLS // cells, 2), KEPT_ITERATIONS) if keep else 0
        self._stride = 1
        self.head_start = False
        self.equations: Equations | PointEquations | None = None

    def add(self, change: float, snapshot: Tables) -> None:
        if self._room and len(self.changes) % self._stride == 0:
            self._kept.append(Iteration(len(self.changes) + 1, *snapshot()))
            if len(self._kept) > self._room:
                self._kept, self._stride = self._kept[::2], 2 * self._stride
        self.changes.append(change)

    def history(self, q: Floats, weights: Floats | None) -> list[Iteration]:
        last = Iteration(len(self.changes), q, weights)
        earlier = [each for each in self._kept if each.number < last.number]
        return [*earlier, last] if self._kept else []


def still_changing(changes: list[float], unit: str) -> tuple[Status, str]:
    after = counted(len(changes), unit)
    return Status.LIMIT, f"Q was still changing by {changes[-1]:.3g} after {after}."
