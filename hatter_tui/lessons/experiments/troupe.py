"""One part's runs from several seeds, kept abreast so that their mean can be drawn as it grows."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from hatter_tui.engine.experience import new_log
from hatter_tui.engine.gears import Compile
from hatter_tui.engine.run import FOR_EVER, Run
from hatter_tui.errors import HatterError
from hatter_tui.game.training import Budget
from hatter_tui.learners.prediction import PREDICTORS
from hatter_tui.learners.registry import REGISTRY, resolve
from hatter_tui.lessons.experiments.frames import Job
from hatter_tui.lessons.experiments.policies import policy_of
from hatter_tui.lessons.lesson import Page, Part
from hatter_tui.world import Floats

MOST_UPDATES = 1_000_000_000  # real or imagined steps, for one part
MOST_BYTES = 100 * 2**20  # of one part's tables


def maker(page: Page, part: Part, policy: Floats | None = None) -> Callable[[int], Run]:
    """Makes the part's run for a seed."""
    predicts = page.run == "predict"
    learner = (PREDICTORS if predicts else REGISTRY)[part.method]
    settings = resolve(learner, part.settings, None if predicts else page.level.settings)
    mode = Budget(episodes=page.options["episodes"]).compile_for(page.options["runs"])
    return lambda seed: Run(page.level.world, learner, settings, seed, policy=policy, compile=mode)


def warm_up(page: Page) -> None:
    """Waits for the compiler, which is best done while the person reads."""
    for part in page.cast if page.learns else ():
        with suppress(HatterError):  # the run itself will say what is wrong
            run = maker(page, part, policy_of(page) if page.run == "predict" else None)(0)
            run.compile = Compile.AT_ONCE
            run.warm_up()


class Troupe:
    def __init__(self, job: Job, part: Part, policy: Floats | None = None) -> None:
        make, count = maker(job.page, part, policy), job.page.options["runs"]
        self.first = make(job.seed)
        size = sum(array.nbytes for array in self.first.state(copy=False).arrays.values())
        if size * count > MOST_BYTES:
            most = max(1, MOST_BYTES // size)
            raise HatterError(f"{part.label} needs too much memory here. Set runs to {most}.")
        self.runs = [self.first, *map(make, range(job.seed + 1, job.seed + count))]
        self.log = new_log(job.page.level.world, 1)  # the last step, and a tally of them all
        self._totals = np.zeros(job.page.options["episodes"])
        self._job, self._label, self._updates = job, part.label, 0

    def returns(self, episodes: int) -> Floats:
        """The mean over the runs of each of so many episodes, and NaN for those to come."""
        means = self._totals / len(self.runs)
        means[episodes:] = np.nan
        return means

    def reach(self, episodes: int) -> None:
        for run in self.runs:
            while run.episodes < episodes:
                self.advance(run, FOR_EVER, episodes - run.episodes)

    def advance(self, run: Run, steps: int, episodes: int) -> None:
        self._job.progress(0.0)
        done, before = run.episodes, run.steps
        returns = run.advance(steps, episodes, log=self.log)
        self._totals[done : done + len(returns)] += returns
        self._updates += (run.steps - before) * run.effort
        if self._updates > MOST_UPDATES:
            raise HatterError(
                f"{self._label} was stopped after {MOST_UPDATES:,} steps, real or imagined. "
                "Give this page fewer runs or episodes."
            )
