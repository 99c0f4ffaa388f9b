"""A campaign and its stops, once they have been read and checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from hatter_tui.experiments.entrants import Entrant
from hatter_tui.levels.deals import Deal
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level
from hatter_tui.solvers.exact import Solution, solve
from hatter_tui.solvers.finite_horizon import par_of

NEAR_PAR = 0.1  # of its size: the target of a stop that names none


@dataclass(frozen=True, eq=False)
class Stop:
    """Each kind of challenge uses the fields that `schema.py` gives it."""

    campaign: str  # its title
    title: str
    challenge: str
    level: Level
    judged_on: Level
    entrant: Entrant  # the rival or the pupil, as it is at first
    idea: str = ""
    aim: str = ""
    text: str = ""
    hint: str = ""
    explain: str = ""
    stars: int = 0
    deal: str | None = None
    steps: int = 0
    target: float | None = None
    seed: int = 0
    learners: Sequence[Entrant] = ()  # that a coach may choose, the first one among them
    tune: Sequence[str] = ()
    measure: str = "greedy"
    moves: int = 0
    rewards: Sequence[float] = ()
    most: int = 0
    answer: Any = None

    @cached_property
    def solution(self) -> Solution:
        return solve(self.judged_on.world)

    @cached_property
    def par(self) -> float:
        return par_of(self.judged_on.world, self.solution)

    @property
    def score_to_reach(self) -> float:
        return self.par - NEAR_PAR * abs(self.par) if self.target is None else self.target

    def level_for(self, seed: int) -> Level:
        return build_level(Deal(self.deal, seed % 10_000).source()) if self.deal else self.level


class Campaign(NamedTuple):
    title: str
    stops: Sequence[Stop]
