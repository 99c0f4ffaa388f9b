"""What every batch method shares: from samples, through its own iteration, to a `Fit`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.learners.offline.fit import Fit, FitLog, Status, Tables, setting
from hatter_tui.learners.offline.regressors import Regressor, make_regressor
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.threads import Progress
from hatter_tui.world import Floats, World


def fit_by(
    iterate: Callable[[Regressor, Floats | None, int, FitLog], tuple[Status, str]],
    only_regressor: str | None,
    world: World,
    samples: Samples,
    settings: Mapping[str, Any],
    start: Floats | None = None,
    keep: bool = False,
    progress: Progress | None = None,
) -> Fit:
    """`start` is a Q-table to go on from, and `keep` keeps the iterations."""
    if not len(samples.state):
        return without_data(world)
    model = EmpiricalModel(world, samples, WorkMeter(progress))
    regressor = make_regressor(model, only_regressor or setting(settings, "regressor"), settings)
    log = FitLog(world.real.size, keep)
    first = None if start is None else start[model.state, model.action]
    status, note = iterate(regressor, first, setting(settings, "iterations"), log)
    names, generalises = regressor.feature_names, regressor.generalises
    return conclude(model, log, status, note, regressor.snapshot, names, generalises)


def without_data(world: World) -> Fit:
    real = world.real
    note = "There is no data, so nothing was fitted. Play or collect some steps first."
    return Fit(np.zeros(real.shape), np.zeros_like(real), 0.0, 0, Status.NO_DATA, note, np.zeros(0))


def conclude(
    model: EmpiricalModel,
    log: FitLog,
    status: Status,
    note: str,
    snapshot: Tables,
    feature_names: Sequence[str],
    generalises: bool,
) -> Fit:
    if model.gamma == 1 and not model.has_ending and status != Status.DIVERGING:
        status = Status.NO_ENDING
        note = (
            "No episode ends in the data, and at γ = 1 only an ending fixes the values: "
            "record a whole episode, or lower γ."
        )
    if log.head_start:
        note += " The table is large, so the fit began from the exact solution of the data."
    if model.gives_out:
        note += f" Where the data gives out, a state is taken to be worth {model.pessimistic:,.6g}."
    real = model.world.real
    covered = np.zeros_like(real)
    covered[model.state, model.action] = True
    q, weights = snapshot()
    return Fit(
        q=q,
        covered=covered,
        coverage=len(model.state) / int(real.sum()),
        samples=model.steps,
        status=status,
        note=note,
        changes=np.array(log.changes),
        pessimistic=model.pessimistic,
        weights=weights,
        feature_names=feature_names,
        generalises=generalises,
        history=log.history(q, weights),
        equations=log.equations,
    )
