"""What LSPI and fitted Q share: from samples, through their own iteration, to a fit."""

from collections.abc import Callable, Mapping
from typing import Any

from hatter_tui.learners.offline.fit import Fit, Status, Trace, conclude, setting, without_data
from hatter_tui.learners.offline.model import Empirical
from hatter_tui.learners.offline.regressors import Regressor, make_regressor
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.solvers.pace import Pace, Progress
from hatter_tui.world import Floats, World


def fit_by(
    iterate: Callable[[Regressor, Floats | None, int, Trace], tuple[Status, str]],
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
    model = Empirical(world, samples, Pace(progress))
    regressor = make_regressor(model, only_regressor or setting(settings, "regressor"), settings)
    trace = Trace(world.real.size, keep)
    first = None if start is None else start[model.state, model.action]
    status, note = iterate(regressor, first, setting(settings, "iterations"), trace)
    names, generalises = regressor.feature_names, regressor.generalises
    return conclude(model, trace, status, note, regressor.snapshot, names, generalises)
