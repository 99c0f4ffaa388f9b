"""Which steps of some play explored, and which exploited. It judges people and learners alike."""

import numpy as np

from hatter_tui.engine.history import Moves
from hatter_tui.learners.offline import lspi
from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.learners.offline.fit import FitLog
from hatter_tui.learners.offline.regressors import Exact
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.levels.level import Level
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.threads import Progress, do_nothing
from hatter_tui.world.arrays import Bools, Ints
from hatter_tui.world.policies import best_actions
from hatter_tui.world.world import World

ITERATIONS = 100


def explored(level: Level, moves: Moves, progress: Progress = do_nothing) -> Bools:
    """By step: it was new, or nothing good had been found, or the play so far knew better."""
    world, outcomes = level.world, moves["outcome"]
    state, action = np.divmod(world.pair_of_outcome[outcomes], world.width)
    steps = state, action, moves["reward"], world.next_state[outcomes]
    good = (moves["reward"] > 0) | np.isin(outcomes, level.arrivals)
    # Where nothing pays or ends, the least bad move is all that there is to exploit.
    sought = len(level.arrivals) or (world.reward > 0).any()
    found = np.ones(len(moves), np.bool_)
    for step in range(len(moves)):
        progress(step / len(moves))
        tried = set(action[:step][state[:step] == state[step]].tolist())
        if action[step] in tried and (good[:step].any() or not sought):
            before = Samples.from_steps(world, *(each[:step] for each in steps))
            found[step] = len(tried) > 1 and action[step] not in _best(world, before, state[step])
    return found


def _best(world: World, samples: Samples, state: int) -> Ints:
    """The best actions of a state, if the world were just as these samples have it."""
    model = EmpiricalModel(world, samples, WorkMeter())
    lspi.iterate(table := Exact(model), None, ITERATIONS, FitLog(1, keep=False))
    here = model.state == state
    return np.asarray(model.action[here][best_actions(table.q[here], here[here], 1e-9)])
