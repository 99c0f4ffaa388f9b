"""A campaign and its stops, once they have been read and checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.experiments.entrants import Entrant
from hatter_tui.levels.deals import Deal
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level
from hatter_tui.solvers.evaluation import start_value
from hatter_tui.solvers.exact import Solution, solve
from hatter_tui.solvers.finite_horizon import par_of
from hatter_tui.world.world import World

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
        layout = self.judged_on.layout
        if self.judged_on.world.simulator:  # which has a goal instead
            return layout.stars[self.stars - 1] if self.stars else layout.target or 0.0
        return par_of(self.judged_on.world, self.solution)

    @property
    def score_to_reach(self) -> float:
        return self.par - NEAR_PAR * abs(self.par) if self.target is None else self.target

    def level_for(self, seed: int) -> Level:
        """Of a deal, the first from this seed on that cannot be won by holding one key."""
        if not self.deal:
            return self.level
        levels = (build_level(Deal(self.deal, n).source()) for n in count(seed % 10_000))
        return next(level for level in levels if not _one_action_does_well(level.world))


class Campaign(NamedTuple):
    title: str
    stops: Sequence[Stop]


def _one_action_does_well(world: World) -> bool:
    best = solve(world).start_value
    policies = (np.broadcast_to(row, world.real.shape) for row in np.eye(world.width))
    return any(start_value(world, each) > best - abs(best) / 2 for each in policies)
