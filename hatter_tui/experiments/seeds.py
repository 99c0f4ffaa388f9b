"""One learner from many seeds: the only way that several seeds are run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import TypeVar

import numpy as np

from hatter_tui.engine.run import HEAVY, Run
from hatter_tui.errors import HatterError
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.jit import Compile
from hatter_tui.threads import Progress, in_parallel
from hatter_tui.world import Floats, World

T = TypeVar("T")


@dataclass(frozen=True)
class Budget:
    """How long to run: whichever of the two comes first."""

    steps: int | None = None
    episodes: int | None = None

    def __post_init__(self) -> None:
        given = [each for each in (self.steps, self.episodes) if each is not None]
        if not given or not all(isinstance(each, Integral) and each >= 0 for each in given):
            raise HatterError("Say for how many episodes or steps: a whole number, 0 or more.")

    def share(self, steps: int, episodes: int) -> float:
        return max(steps / (self.steps or np.inf), episodes / (self.episodes or np.inf))

    def compile_for(self, runs: int) -> Compile:
        """Many short runs are a long job too."""
        steps = self.steps if self.steps is not None else 10 * (self.episodes or 0)
        return Compile.AT_ONCE if runs * steps > HEAVY else Compile.WHEN_WORTH_IT


class SeedBatch:
    """The runs of one entrant, a seed each. With a `policy`, that is what they follow."""

    def __init__(
        self,
        world: World,
        entrant: Entrant,
        budget: Budget,
        seeds: range,
        policy: Floats | None = None,
    ) -> None:
        self.world, self.entrant, self.budget, self.seeds = world, entrant, budget, seeds
        self.policy = policy

    def new_run(self, seed: int) -> Run:
        mode = self.budget.compile_for(len(self.seeds))
        return self.entrant.new_run(self.world, seed, mode, self.policy)

    def warm_up(self) -> None:
        """Wait for the compiler here, and not on the threads of `map`, which hold up quitting."""
        self.entrant.new_run(self.world, 0, Compile.AT_ONCE, self.policy).warm_up()

    def map(
        self, work: Callable[[Run, Progress], T], progress: Progress, threads: int | None = None
    ) -> Iterator[T]:
        """The work on each run, on all cores, with only a few runs in memory at a time."""
        return in_parallel(
            lambda seed, report: work(self.new_run(seed), report), self.seeds, progress, threads
        )
