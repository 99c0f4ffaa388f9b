"""Estimating a fixed policy's values from play, and the error of doing so."""

from dataclasses import dataclass

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.game.seeds import Spread, in_parallel, quietly
from hatter_tui.game.training import Budget, Entrant
from hatter_tui.solvers.pace import Progress
from hatter_tui.world import Bools, Floats, Ints, World

MOST_STAGES = 50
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


def estimates(run: Run) -> Floats:
    """V as a predicting run has it now, with its initial value where it never was."""
    return run.mind.q[:-1, 0].copy()


def predict(
    world: World,
    policy: Floats,
    exact: Floats,
    entrant: Entrant,
    episodes: int,
    seeds: range,
    progress: Progress = quietly,
) -> Prediction:
    count = max(2, min(MOST_STAGES + 1, MOST_CELLS // world.n_states))
    stages = np.unique(np.linspace(0, episodes, count).round().astype(np.int64))
    mode = Budget(episodes=episodes).compile_for(len(seeds))

    def work(seed: int, report: Progress) -> tuple[Floats, Bools]:
        run = Run(world, entrant.learner, entrant.settings, seed, policy=policy, compile=mode)
        found = []
        for stage in stages.tolist():
            for _ in run.slices(None, stage - run.episodes):
                report(run.episodes / episodes)
            found.append(estimates(run))
        return np.array(found), run.mind.updates[:-1, 0] > 0

    spread, visited = Spread(), np.zeros(world.n_states, np.bool_)
    for found, seen in in_parallel(work, seeds, progress):
        spread.add(found)
        visited |= seen
    judged = visited & np.isfinite(exact)
    with np.errstate(all="ignore"):
        squared_bias = np.square(spread.mean - exact)[:, judged].sum(axis=1) / judged.sum()
        variance = spread.variance[:, judged].sum(axis=1) / judged.sum()
    errors = np.sqrt([squared_bias + variance, squared_bias, variance])
    return Prediction(entrant, np.where(visited, spread.mean[-1], np.nan), stages, *errors)
