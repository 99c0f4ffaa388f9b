"""Learners side by side over many seeds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.experiments.statistics import RunningStats, median
from hatter_tui.experiments.training import Trained, train_seeds
from hatter_tui.text.braille import Series
from hatter_tui.threads import Progress, do_nothing, each_with_progress
from hatter_tui.world import Floats, Ints, World


@dataclass(frozen=True, eq=False)
class Standing:
    """One entrant's result. Return while learning includes exploring; the greedy value does not."""

    entrant: Entrant
    episodes: Ints  # where each point of `curve` lies
    curve: RunningStats  # return while learning. In a long run a point is a mean of episodes
    whole: RunningStats  # the same for every episode, if asked for
    overall: RunningStats  # mean return of all the episodes
    lately: RunningStats  # mean return of the last hundred
    greedy_values: Floats  # by seed: exact and discounted, and −∞ if the policy circles at a cost
    never_ends: float  # the share of seeds whose greedy policy may go round for ever
    notes: list[str]
    greedy_shown: Floats  # by seed: the same as `greedy_values`, but a simulator's mean score

    @property
    def series(self) -> Series:
        return Series(self.entrant.label, self.episodes, self.curve.mean, self.curve.margin)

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
    world: World,
    entrants: Sequence[Entrant],
    episodes: int,
    seeds: range,
    *,
    whole: bool = False,
    progress: Progress = do_nothing,
    warm_up: bool = False,
    on_error: Callable[[str, HatterError], object] | None = None,
) -> Iterator[Standing]:
    """With `on_error`, an entrant that fails is reported by its label, and the others go on."""
    for entrant, report in each_with_progress(entrants, progress):
        batch = SeedBatch(world, entrant, Budget(episodes=episodes), seeds)
        try:
            if warm_up:
                report(0.0)
                batch.warm_up()
            yield _standing(entrant, train_seeds(batch, keep_returns=whole, progress=report), whole)
        except HatterError as error:
            if on_error is None:
                raise
            on_error(entrant.label, error)


def _standing(entrant: Entrant, runs: Iterable[Trained], whole: bool) -> Standing:
    curve, every, overall, lately = (RunningStats() for _ in range(4))
    values, endless, notes = [], 0, set[str]()
    points: Ints = np.zeros(0, np.int64)
    for run in runs:
        points, means = run.score.curve()
        curve.add(means)
        overall.add(np.array(run.score.mean))
        lately.add(np.array(run.score.lately))
        values.append((run.greedy_value, run.greedy.shown))
        endless += run.never_ends
        if whole:
            every.add(run.returns)
        if not entrant.learner.fit:
            notes.update(f"{entrant.label}: {note}" for note in run.note.splitlines())
    discounted, shown = np.array(values).T
    greedy = discounted, endless / len(values)
    return Standing(entrant, points, curve, every, overall, lately, *greedy, sorted(notes), shown)
