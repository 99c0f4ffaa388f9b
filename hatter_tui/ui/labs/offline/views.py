"""The views of the offline lab's board."""

from functools import partial

import numpy as np

from hatter_tui.ui.boards.level_screen import View
from hatter_tui.ui.kinds.scene import Figures, Scene, samples_in
from hatter_tui.ui.labs.drawing import error_scene, exact_view
from hatter_tui.ui.labs.offline.model import FitResult, OfflineModel
from hatter_tui.world import Ints


def _coverage(model: OfflineModel) -> tuple[str, Scene]:
    if (data := model.data) is None:
        return "no data yet", Scene(model.level)

    def figures(states: Ints) -> Figures:
        counts = data.tries(states)
        total = np.nansum(counts, axis=1)
        return Figures(np.where(total, total, np.nan), counts > 0, counts)

    if model.world.is_continuous:
        dots = samples_in(data.steps.points, data.steps.next_state == model.world.end)
        return "a dot for each step; red ones ended", Scene(model.level, samples=dots)
    about = "steps from each state, and the actions tried"
    return about, Scene(model.level, None, figures, 0, "visits")


def _which(trial: FitResult) -> str:
    return f"{trial.name} · iteration {trial.stage.iteration.number:,} of {trial.fit.iterations:,}"


def _fitted(model: OfflineModel, per_action: bool = False) -> tuple[str, Scene]:
    if (trial := model.trial) is None:
        return "nothing fitted yet", Scene(model.level)
    figures = Figures.learned(trial.stage.knowledge)
    return _which(trial), Scene(model.level, None, figures.at, 2, per_action=per_action)


def _feature(model: OfflineModel) -> tuple[str, Scene]:
    if (trial := model.trial) is None or not trial.has_features:
        return "none in use: press > to fit with some", Scene(model.level)
    (at, values), names = trial.feature, trial.fit.feature_names
    if at < 0:
        return f"press k to see each of the {len(names):,}", Scene(model.level)
    span = min(0.0, float(values.min())), float(values.max())
    scene = Scene(model.level, None, Figures(values).at, 2, "visits", span)
    return f"φ = {names[at]} · {at + 1:,} of {len(names):,}", scene


def _error(model: OfflineModel) -> tuple[str, Scene]:
    if (trial := model.trial) is None:
        return _fitted(model)
    return _which(trial), error_scene(model, trial.stage.knowledge.values, model.solution.values)


COVERAGE, FITTED, FEATURE, INEXACT = range(4)  # the rest need a table of outcomes
VIEWS = (
    View("coverage", _coverage),
    View("fit", _fitted),
    View("feature", _feature),
    View("Q per action", partial(_fitted, per_action=True)),
    View("error", _error),
    View("exact", exact_view),
)
