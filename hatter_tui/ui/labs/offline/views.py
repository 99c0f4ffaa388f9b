"""The views of the board in offline learning."""

from functools import partial

import numpy as np

from hatter_tui.ui.boards.scene import Figures, Scene
from hatter_tui.ui.labs.desk import View
from hatter_tui.ui.labs.offline.bench import OfflineBench, Trial
from hatter_tui.world import Ints


def _coverage(bench: OfflineBench) -> tuple[str, Scene]:
    if (data := bench.data) is None:
        return "no data yet", Scene(bench.level)

    def figures(states: Ints) -> Figures:
        counts = np.where(data.counts[states], data.counts[states], np.nan)
        total = np.nansum(counts, axis=1)
        return Figures(np.where(total, total, np.nan), counts > 0, counts if bench.rooms else None)

    about = "steps from each state, and the actions tried"
    return about, Scene(bench.level, None, figures, 0, "visits")


def _which(trial: Trial) -> str:
    return f"{trial.name} · iteration {trial.stage.iteration.number:,} of {trial.fit.iterations:,}"


def _fitted(bench: OfflineBench, per_action: bool = False) -> tuple[str, Scene]:
    if (trial := bench.trial) is None:
        return "nothing fitted yet", Scene(bench.level)
    known = trial.stage.knowledge
    q = known.q if per_action or bench.rooms else None
    figures = Figures(known.values, known.greedy & known.tried, q)
    return _which(trial), Scene(bench.level, None, figures.at, 2)


def _feature(bench: OfflineBench) -> tuple[str, Scene]:
    if (trial := bench.trial) is None or not trial.has_features:
        return "none in use: press > to fit with some", Scene(bench.level)
    (at, values), names = trial.feature, trial.fit.feature_names
    if at < 0:
        return f"press k to see each of the {len(names):,}", Scene(bench.level)
    span = min(0.0, float(values.min())), float(values.max())
    scene = Scene(bench.level, None, Figures(values).at, 2, "visits", span)
    return f"φ = {names[at]} · {at + 1:,} of {len(names):,}", scene


def _error(bench: OfflineBench) -> tuple[str, Scene]:
    if (trial := bench.trial) is None:
        return _fitted(bench)
    error = np.abs(trial.stage.knowledge.values - bench.solution.values).round(6)
    return _which(trial), Scene(bench.level, None, Figures(error).at, 2, "error")


def _exact(bench: OfflineBench) -> tuple[str, Scene]:
    figures = Figures(bench.solution.values, bench.solution.best)
    return "V* and the best policy", Scene(bench.level, None, figures.at, 2)


COVERAGE, FITTED, FEATURE = range(3)
VIEWS = (
    View("coverage", _coverage),
    View("fit", _fitted),
    View("feature", _feature),
    View("Q per action", partial(_fitted, per_action=True)),
    View("error", _error),
    View("exact", _exact),
)
