"""Learning from recorded experience, with no further play."""

from dataclasses import replace
from typing import Any

from hatter_tui.engine.experience import Experience
from hatter_tui.experiments.offline_q_learning import replay
from hatter_tui.learners.learner import Settings
from hatter_tui.learners.offline.fit import Fit
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.learners.registry import REGISTRY, active, find_learner, resolve
from hatter_tui.levels.level import Level
from hatter_tui.threads import Progress

# The methods that can learn from anyone's data, and the settings that each takes for it.
FIT_SETTINGS = {
    "lspi": ("features", "degree", "centres", "iterations"),
    "fqi": ("regressor", "features", "degree", "centres", "iterations"),
    "q-learning": ("alpha", "initial_q", "passes"),
}


def fit_settings(level: Level, learner: str, given: Settings | None = None) -> dict[str, Any]:
    """The settings that a fit would use. One that is given and would do nothing is an error."""
    method = find_learner(learner, {name: REGISTRY[name] for name in FIT_SETTINGS})
    settings = active(resolve(method, given, level.settings, FIT_SETTINGS[method.name]))
    # What suits live play does not suit a replay, which chooses these two from the data.
    chosen = {"alpha", "initial_q"} - set(given or ())
    return {name: value for name, value in settings.items() if name not in chosen}


def fit(
    level: Level,
    data: Experience | Samples,
    learner: str = "lspi",
    settings: Settings | None = None,
    *,
    keep: bool = False,
    progress: Progress | None = None,
) -> Fit:
    """`keep` keeps the iterations. `progress` takes the share done, and may raise to cancel."""
    world, settings = level.world, fit_settings(level, learner, settings)
    samples = data if isinstance(data, Samples) else Samples.from_steps(world, *data[:4])
    if batch := find_learner(learner).fit:
        found = batch(world, samples, settings, keep=keep, progress=progress)
    else:
        steps = None if isinstance(data, Samples) else data
        found = replay(world, samples, steps, settings, keep, progress)
    failed, went_well = found.covered.copy(), ~world.is_setback(*samples[:3])
    failed[samples.state[went_well], samples.action[went_well]] = False
    return replace(found, failed=failed)
