"""Experiments that learn by playing: control and prediction, each over several seeds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from hatter_tui.engine.experience import new_log
from hatter_tui.engine.lockstep import take_turns
from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.judging import GLANCE, Judgement, judge
from hatter_tui.experiments.prediction import estimates, split_error
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.experiments.statistics import RunningStats, median
from hatter_tui.learners.prediction import PREDICTORS
from hatter_tui.learners.registry import REGISTRY, resolve
from hatter_tui.lessons.experiments.frames import (
    STEP,
    Frame,
    Job,
    Picture,
    best_and_par,
    conclusion,
    page_policy,
    picture_of,
    worth_caption,
)
from hatter_tui.lessons.lesson import Page, Participant
from hatter_tui.solvers.evaluation import evaluate
from hatter_tui.text.braille import Series
from hatter_tui.world import Floats

STAGES, SECONDS = 60, 5.0  # of a run that is watched

MOST_UPDATES = 1_000_000_000  # real or imagined steps, for one part
MOST_BYTES = 100 * 2**20  # of one part's tables


def _batch(page: Page, part: Participant, seed: int) -> SeedBatch:
    predicts, level, options = page.run == "predict", page.level, page.options
    learner = (PREDICTORS if predicts else REGISTRY)[part.method]
    settings = resolve(learner, part.settings, None if predicts else level.settings)
    budget, seeds = Budget(episodes=options["episodes"]), range(seed, seed + options["runs"])
    policy = page_policy(page) if predicts else None
    return SeedBatch(level.world, Entrant(part.label, learner, settings), budget, seeds, policy)


def warm_up(page: Page) -> None:
    """Waits for the compiler, which is best done while the person reads."""
    for part in page.cast if page.learns else ():
        with suppress(HatterError):  # the run itself will say what is wrong
            _batch(page, part, 0).warm_up()


class WatchedSeeds:
    """One participant's runs, all in memory, so that their mean can be drawn as it grows."""

    def __init__(self, job: Job, part: Participant) -> None:
        batch = _batch(job.page, part, job.seed)
        self.first = batch.new_run(job.seed)
        size = sum(array.nbytes for array in self.first.state(copy=False).arrays.values())
        if size * len(batch.seeds) > MOST_BYTES:
            most = max(1, MOST_BYTES // size)
            raise HatterError(f"{part.label} needs too much memory here. Set runs to {most}.")
        self.runs = [self.first, *map(batch.new_run, batch.seeds[1:])]
        self.log = new_log(batch.world, 1)  # the last step, and a tally of them all
        self._totals = np.zeros(job.page.options["episodes"])
        self._job, self._label, self._updates = job, part.label, 0

    def returns(self, episodes: int) -> Floats:
        """The mean over the runs of each of so many episodes, and NaN for those to come."""
        means = self._totals / len(self.runs)
        means[episodes:] = np.nan
        return means

    def reach(self, episodes: int) -> None:
        while take_turns(self.runs, self.advance, episodes=episodes):
            pass

    def advance(self, run: Run, steps: int, episodes: int) -> None:
        self._job.progress(0.0)
        done, before = run.episodes, run.steps
        returns = run.advance(steps, episodes, log=self.log)
        self._totals[done : done + len(returns)] += run.scores(returns)
        self._updates += (run.steps - before) * run.effort
        if self._updates > MOST_UPDATES:
            raise HatterError(
                f"{self._label} was stopped after {MOST_UPDATES:,} steps, real or imagined. "
                "Give this page fewer runs or episodes."
            )


def _stages(job: Job) -> list[int]:
    episodes = job.page.options["episodes"]
    ends = np.linspace(0, episodes, STAGES + 1 if job.watched else 2)[1:]
    return [int(each) for each in np.unique(np.ceil(ends))]


def train(job: Job) -> Iterator[Frame]:
    page, world = job.page, job.page.level.world
    groups, stages = [WatchedSeeds(job, part) for part in page.cast], _stages(job)
    best, par = best_and_par(job)
    episodes = np.arange(1, stages[-1] + 1)

    def frame(done: int, pause: float) -> Frame:
        pairs = zip(page.cast, groups, strict=True)
        series = [Series(part.label, episodes, seeds.returns(done)) for part, seeds in pairs]
        pictures = [_known(page, seeds.first) for seeds in groups]
        return Frame(pictures, pause, done / stages[-1], series * (len(episodes) > 1), par)

    for _ in range(page.options["watch"] if job.watched else 0):
        for seeds in groups:
            if seeds.first.episodes < stages[-1]:
                seeds.advance(seeds.first, 1, 1)
        yield Frame([_moving(page, seeds) for seeds in groups], STEP, 0.0)
    for stage in stages:
        for seeds in groups:
            seeds.reach(stage)
        yield frame(stage, min(SECONDS / len(stages), 3 * STEP))
    greedy = {
        seeds: [judge(world, run.greedy_policy(), job.progress, GLANCE) for run in seeds.runs]
        for seeds in groups
    }
    found = [_learned(job, seeds, greedy[seeds], best) for seeds in groups]
    last = frame(stages[-1], 0.0)
    pictures = [
        replace(
            picture,
            caption=worth_caption(world, greedy[seeds][0]),
            policy=seeds.first.greedy_policy(),
        )
        for picture, seeds in zip(last.pictures, groups, strict=True)
    ]
    yield from conclusion(job, replace(last, pictures=pictures), found)


def _known(page: Page, run: Run) -> Picture:
    return picture_of(run.knowledge(fresh=False), f"{page.level.episode_word} {run.episodes:,}")


def _moving(page: Page, seeds: WatchedSeeds) -> Picture:
    run, log = seeds.first, seeds.log
    return replace(
        _known(page, run),
        caption=f"step {run.steps:,}",
        player=run.position.state,
        trail=log.outcome.tolist(),
        paid=log.reward.item(0),
        path=log.points[0].copy(),
    )


def _learned(
    job: Job, seeds: WatchedSeeds, greedy: list[Judgement], best: float
) -> dict[str, float]:
    level, episodes = job.page.level, job.page.options["episodes"]
    returns = seeds.returns(episodes)
    values, linear = np.array([each.shown for each in greedy]), seeds.first.linear
    return {
        "mean": returns.mean(),
        "lately": returns[-max(1, episodes // 5) :].mean(),
        "falls": seeds.log.seen[level.falls].sum() / len(seeds.runs),
        "value": values[0],
        "typical": median(values),
        "optimal": np.isclose(values, best, rtol=1e-6).mean(),
        "best": best,
        "coverage": seeds.first.knowledge().tried.any(axis=1).mean(),
        "weights": linear.weights.size if linear else int(level.world.n_actions.sum()),
    }


def predict(job: Job) -> Iterator[Frame]:
    page, policy = job.page, page_policy(job.page)
    truth = evaluate(page.level.world, policy, job.progress)
    groups = [WatchedSeeds(job, part) for part in page.cast]
    stages = np.array([0, *_stages(job)])
    errors = np.full((len(groups), len(stages)), np.nan)
    for at, stage in enumerate(stages.tolist()):
        for seeds in groups:
            seeds.reach(stage)
        stats = (RunningStats(*map(estimates, each.runs)) for each in groups)
        splits = (split_error(each, truth, np.isfinite(truth)) for each in stats)
        found = [dict(zip(("error", "bias", "deviation"), each, strict=True)) for each in splits]
        errors[:, at] = [each["error"] for each in found]
        pictures = [
            Picture(f"{page.level.episode_word} {stage:,}", estimates(seeds.first))
            for seeds in groups
        ]
        curves = zip(page.cast, errors.copy(), strict=True)
        series = [Series(part.label, stages, curve) for part, curve in curves]
        last = Frame(pictures, min(SECONDS / len(stages), 4 * STEP), stage / stages[-1], series)
        yield last
    yield from conclusion(job, last, found)
