"""Learners side by side over many seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hatter_tui.game.plotting import Series
from hatter_tui.game.seeds import Spread, quietly
from hatter_tui.game.training import Budget, Entrant, train_seeds
from hatter_tui.solvers.pace import Progress
from hatter_tui.world import Floats, Ints, World


@dataclass(frozen=True, eq=False)
class Standing:
    """One entrant's result. Return while learning includes exploring; the greedy value does not."""

    entrant: Entrant
    episodes: Ints  # where each point of `curve` lies
    curve: Spread  # return while learning. In a long run a point is the mean of several episodes
    whole: Spread  # the same for every episode, if asked for
    overall: Spread  # mean return of all the episodes
    lately: Spread  # mean return of the last hundred
    greedy_values: Floats  # by seed: exact and discounted, and −∞ if the policy circles at a cost
    notes: list[str]

    @property
    def series(self) -> Series:
        return Series(self.entrant.label, self.episodes, self.curve.mean, self.curve.margin)

    @property
    def greedy_median(self) -> float:
        return float(np.sort(self.greedy_values)[len(self.greedy_values) // 2])

    @property
    def greedy_mean(self) -> float:
        """Over the seeds where it is finite."""
        finite = self.greedy_values[np.isfinite(self.greedy_values)]
        return float(finite.mean()) if len(finite) else -np.inf

    @property
    def circling(self) -> float:
        """The share of seeds whose greedy policy has no finite value."""
        return float(1 - np.isfinite(self.greedy_values).mean())


def compare(
    world: World,
    entrants: Sequence[Entrant],
    episodes: int,
    seeds: range,
    *,
    whole: bool = False,
    progress: Progress = quietly,
    threads: int | None = None,
) -> list[Standing]:
    standings: list[Standing] = []

    def report(share: float) -> None:
        progress((len(standings) + share) / len(entrants))

    for entrant in entrants:
        curve, every, overall, lately = Spread(), Spread(), Spread(), Spread()
        values, notes = [], set()
        points: Ints = np.zeros(0, np.int64)
        budget = Budget(episodes=episodes)
        for run in train_seeds(
            world, entrant, budget, seeds, keep_returns=whole, progress=report, threads=threads
        ):
            points, means = run.score.curve()
            curve.add(means)
            overall.add(np.array(run.score.mean))
            lately.add(np.array(run.score.lately))
            values.append(run.greedy_value)
            if whole:
                every.add(run.returns)
            if run.note and not entrant.learner.fit:
                notes.add(run.note)
        spreads = curve, every, overall, lately
        standings.append(Standing(entrant, points, *spreads, np.array(values), sorted(notes)))
    return standings
