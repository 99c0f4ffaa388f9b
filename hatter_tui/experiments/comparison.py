"""Learners side by side over many seeds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.experiments.curves import Curve
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.measures import Recorder, even_marks
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.experiments.statistics import RunningStats, median
from hatter_tui.experiments.training import Trained, train_run
from hatter_tui.levels.level import Level
from hatter_tui.levels.measures import Measure, find_measure
from hatter_tui.threads import Progress, do_nothing, each_with_progress
from hatter_tui.world import Floats, Ints

USUAL_EPISODES = 500
MOST_POINTS = 10_000  # of a curve. In a longer run, each is a mean


@dataclass(frozen=True)
class Plan:
    """What every entrant is put through."""

    level: Level
    budget: Budget
    measures: Sequence[Measure]
    seeds: range
    whole: bool = False  # keep a point for every episode, however many
    first: int | None = None  # see `Curve`

    @property
    def by_steps(self) -> bool:
        return self.budget.steps is not None

    @property
    def unit(self) -> str:
        return "step" if self.by_steps else "episode"

    @property
    def length(self) -> int:
        return self.budget.steps or self.budget.episodes or 0

    @property
    def title(self) -> str:
        runs = len(self.seeds)
        about = f"mean of {runs:,} seeds, with 95% bands" if runs > 1 else f"seed {self.seeds[0]}"
        return f"{self.level.name}: {about}"


def plan_for(
    level: Level,
    seeds: range,
    episodes: int | None = None,
    steps: int | None = None,
    measures: Sequence[str] = (),
    *,
    whole: bool = False,
    first: int | None = None,
) -> Plan:
    """What is not given is as suits the level."""
    if episodes and steps:
        raise HatterError("Give the episodes or the steps of a run, not both.")
    if not (episodes or steps):
        steps, episodes = level.compare_steps, None if level.compare_steps else USUAL_EPISODES
    chosen = [
        find_measure(name, level.world) for name in dict.fromkeys(measures or [level.measure])
    ]
    plan = Plan(level, Budget(steps, episodes), chosen, seeds, whole, first)
    if first and first >= plan.length:
        raise HatterError(f"The first {first:,} {plan.unit}s must be fewer than a run has.")
    return plan


@dataclass(frozen=True, eq=False)
class Standing:
    """One entrant's result. Return while learning includes exploring; the greedy value does not."""

    entrant: Entrant
    whole: RunningStats  # the return of every episode, if asked for and all seeds have as many
    overall: RunningStats  # mean return of all the episodes
    lately: RunningStats  # mean return of the last hundred
    greedy_values: Floats  # by seed: exact and discounted, and −∞ if the policy circles at a cost
    never_ends: float  # the share of seeds whose greedy policy may go round for ever
    notes: list[str]
    greedy_shown: Floats  # by seed: the same as `greedy_values`, but a simulator's mean score
    curves: dict[str, Curve] = field(default_factory=dict)  # by measure

    @property
    def curve(self) -> Curve:
        """Of the first measure."""
        return next(iter(self.curves.values()))

    @property
    def greedy_median(self) -> float:
        return median(self.greedy_shown)

    @property
    def greedy_mean(self) -> float:
        """Over the seeds where it is finite. `left_out` counts the others."""
        finite = self.greedy_shown[np.isfinite(self.greedy_shown)]
        return float(finite.mean()) if len(finite) else -np.inf

    @property
    def left_out(self) -> int:
        return int(np.count_nonzero(~np.isfinite(self.greedy_values)))

    @property
    def mean_covers(self) -> str:
        """What to write after `greedy_mean`, if it is not of all the seeds."""
        runs = len(self.greedy_values)
        return f" ({runs - self.left_out:,} of {runs:,})" if 0 < self.left_out < runs else ""


def compare(
    plan: Plan,
    entrants: Sequence[Entrant],
    *,
    progress: Progress = do_nothing,
    warm_up: bool = False,
    on_error: Callable[[str, HatterError], object] | None = None,
) -> Iterator[Standing]:
    """With `on_error`, an entrant that fails is reported by its label, and the others go on."""
    whole = plan.whole and not plan.by_steps
    marks = even_marks(plan.length, plan.length if whole else MOST_POINTS)
    if plan.first:
        marks = np.union1d(marks, plan.first)
    for entrant, report in each_with_progress(entrants, progress):
        batch = SeedBatch(plan.level.world, entrant, plan.budget, plan.seeds)
        try:
            if warm_up:
                report(0.0)
                batch.warm_up()
            yield _standing(plan, entrant, batch.map(partial(_train, plan, marks), report))
        except HatterError as error:
            if on_error is None:
                raise
            on_error(entrant.label, error)


_Measured = tuple[Trained, list[tuple[Ints, Floats]]]


def _train(plan: Plan, marks: Ints, run: Run, progress: Progress) -> _Measured:
    recorder, keep = (
        Recorder(run, plan.measures, plan.by_steps, marks),
        plan.whole and not plan.by_steps,
    )
    trained = train_run(
        run, plan.budget, keep_returns=keep, progress=progress, advance=recorder.advance
    )
    return trained, [recorder.curve(each) for each in plan.measures]


def _standing(plan: Plan, entrant: Entrant, runs: Iterable[_Measured]) -> Standing:
    curves = {each.name: Curve(each, plan.first) for each in plan.measures}
    every, figures, endless, notes = RunningStats(), [], 0, set[str]()
    for run, points in runs:
        for curve, (x, y) in zip(curves.values(), points, strict=True):
            curve.add(x, y)
        figures.append((run.score.mean, run.score.lately, run.greedy_value, run.greedy.shown))
        endless += run.never_ends
        if len(run.returns):
            every.add(run.returns)
        if not entrant.learner.fit:
            notes.update(f"{entrant.label}: {note}" for note in run.note.splitlines())
    overall, lately, discounted, shown = np.array(figures, np.float64).T
    scores = every, RunningStats.of(overall), RunningStats.of(lately)
    return Standing(
        entrant, *scores, discounted, endless / len(figures), sorted(notes), shown, curves
    )
