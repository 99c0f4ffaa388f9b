"""What every batch method shares: from samples, through its own iteration, to a `Fit`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hatter_tui.learners.features import LinearQ
from hatter_tui.learners.offline.batch_model import BatchModel, PointModel
from hatter_tui.learners.offline.empirical_model import EmpiricalModel
from hatter_tui.learners.offline.fit import Fit, FitLog, Status, Tables
from hatter_tui.learners.offline.point_regressors import point_regressor
from hatter_tui.learners.offline.regressors import Regressor, make_regressor
from hatter_tui.learners.offline.samples import PointSamples, Samples
from hatter_tui.settings.table import setting
from hatter_tui.solvers.work_meter import WorkMeter
from hatter_tui.threads import Progress
from hatter_tui.world import Floats, World
from hatter_tui.world.simulator import AFTER


def fit_by(
    iterate: Callable[[Regressor, Floats | None, int, FitLog], tuple[Status, str]],
    only_regressor: str | None,
    world: World,
    samples: Samples | PointSamples,
    settings: Mapping[str, Any],
    start: Floats | LinearQ | None = None,
    keep: bool = False,
    progress: Progress | None = None,
    hopeful: bool = False,
) -> Fit:
    """`start` is a Q to go on from, and `keep` keeps the iterations. See `PointModel` too."""
    if not len(samples.state):
        return without_data(world)
    kind, meter = only_regressor or setting(settings, "regressor"), WorkMeter(progress)
    if isinstance(samples, PointSamples):
        regressor = point_regressor(PointModel(world, samples, meter, hopeful), kind, settings)
        first = start.at(samples.points[:, AFTER]).T if isinstance(start, LinearQ) else None
    else:
        regressor = make_regressor(pairs := EmpiricalModel(world, samples, meter), kind, settings)
        first = start[pairs.state, pairs.action] if isinstance(start, np.ndarray) else None
    log = FitLog(max(world.n_states, len(regressor.feature_names)) * world.width, keep)
    status, note = iterate(regressor, first, setting(settings, "iterations"), log)
    names, generalises = regressor.feature_names, regressor.generalises
    fit = conclude(regressor.model, log, status, note, regressor.snapshot, names, generalises)
    return replace(fit, **regressor.findings())


def without_data(world: World) -> Fit:
    real = world.real
    note = "There is no data, so nothing was fitted. Play or collect some steps first."
    return Fit(np.zeros(real.shape), np.zeros_like(real), 0.0, 0, Status.NO_DATA, note, np.zeros(0))


def conclude(
    model: BatchModel,
    log: FitLog,
    status: Status,
    note: str,
    snapshot: Tables,
    feature_names: Sequence[str],
    generalises: bool,
) -> Fit:
    if model.world.gamma == 1 and not model.has_ending and status != Status.DIVERGING:
        status = Status.NO_ENDING
        note = (
            "No episode ends in the data, and at γ = 1 only an ending fixes the values: "
            "record a whole episode, or lower γ."
        )
    if log.head_start:
        note += " The table is large, so the fit began from the exact solution of the data."
    note += model.remarks()
    real = model.world.real
    covered = np.zeros_like(real)
    covered[model.state, model.action] = True
    q, weights = snapshot()
    return Fit(
        q=q,
        covered=covered,
        coverage=int(covered.sum()) / int(real.sum()),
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
