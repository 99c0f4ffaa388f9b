"""Estimating a fixed policy's values from play, and the error of doing so."""

from dataclasses import dataclass

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.experiments.curves import Curve
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.seeds import SeedBatch
from hatter_tui.experiments.statistics import RunningStats
from hatter_tui.levels.measures import Measure
from hatter_tui.levels.reach import reachable
from hatter_tui.threads import Progress, do_nothing
from hatter_tui.world import Bools, Floats, Ints

V_ERROR = Measure("error", "RMS error of V")
MOST_STAGES = 50
AT_ONCE = 10_000  # estimates, episodes × states, that cost less to keep than stopping for them
MOST_CELLS = 4_000_000  # estimates held for one run: stages × states


@dataclass(frozen=True, eq=False)
class Prediction:
    """Errors are root mean squares over the visited states, and error² = bias² + deviation²."""

    entrant: Entrant
    values: Floats  # the mean final estimate over the seeds; NaN where no seed ever was
    episodes: Ints  # the stages at which the errors were taken, from 0
    error: Floats
    bias: Floats  # how far the mean estimate over the seeds is from the truth
    deviation: Floats  # how far one seed's estimate is from that mean: the root of the variance
    curve: Curve  # each seed's own error, averaged
    history: Floats  # the mean estimate at each stage


def estimates(run: Run) -> Floats:
    """V as a predicting run has it now, with its initial value where it never was."""
    return run.agent.q[:-1, 0].copy()


def estimated(run: Run) -> Bools:
    return np.asarray(run.agent.updates[:-1, 0] > 0)


@np.errstate(all="ignore")
def split_error(found: RunningStats, exact: Floats, judged: Bools) -> Floats:
    """The error, the bias and the deviation of estimates, over the judged, finite states."""
    judged = judged & np.isfinite(exact)
    squares = np.square(found.mean - exact), found.variance
    bias, variance = (each[..., judged].sum(axis=-1) / judged.sum() for each in squares)
    return np.sqrt([bias + variance, bias, variance])


def predict(batch: SeedBatch, exact: Floats, progress: Progress = do_nothing) -> Prediction:
    """`exact` is the true V of the batch's policy."""
    n_states, episodes = batch.world.n_states, batch.budget.episodes or 0
    count = max(2, min(MOST_STAGES + 1, MOST_CELLS // n_states))
    stages = np.unique(np.linspace(0, episodes, count).round().astype(np.int64))

    # The curve's error is of every state that the policy can come to, so that seeds are alike.
    assert batch.policy is not None
    taken = batch.policy.ravel()[batch.world.pair_of_outcome] > 0
    judged = np.flatnonzero(reachable(batch.world, taken) & np.isfinite(exact))

    def work(run: Run, report: Progress) -> tuple[Floats, Bools]:
        if episodes * n_states <= AT_ONCE:
            run.estimates = estimates(run)[None]
            every = [run.estimates, *(run.estimates for _ in run.slices(None, episodes))]
            return np.concatenate(every)[stages], estimated(run)
        found = []
        for stage in stages.tolist():
            for _ in run.slices(None, stage - run.episodes):
                report(run.episodes / episodes)
            found.append(estimates(run))
        return np.array(found), estimated(run)

    stats, visited, curve = RunningStats(), np.zeros(n_states, np.bool_), Curve(V_ERROR)
    for found, seen in batch.map(work, progress):
        stats.add(found)
        visited |= seen
        with np.errstate(all="ignore"):
            squares = np.square(found[:, judged] - exact[judged])
            curve.add(stages, np.sqrt(squares.sum(axis=1) / len(judged)))
    values = np.where(visited, stats.mean[-1], np.nan)
    error, bias, deviation = split_error(stats, exact, visited)
    return Prediction(batch.entrant, values, stages, error, bias, deviation, curve, stats.mean)
