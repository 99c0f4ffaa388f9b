"""Learning from recorded experience, with no further play."""

from dataclasses import replace
from typing import Any

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.errors import HatterError
from hatter_tui.experiments.judging import Judgement, judge
from hatter_tui.experiments.offline_q_learning import replay
from hatter_tui.learners.learner import FEATURES, Settings
from hatter_tui.learners.offline.fit import Fit, Iteration
from hatter_tui.learners.offline.samples import Samples, samples_of
from hatter_tui.learners.policies import Policy
from hatter_tui.learners.registry import REGISTRY, active, find_learner, resolve
from hatter_tui.levels.level import Level
from hatter_tui.threads import Progress
from hatter_tui.world import World

# The methods that can learn from anyone's data, and the settings that each takes for it.
FIT_SETTINGS = {
    "lspi": (*FEATURES, "iterations"),
    "fqi": ("regressor", *FEATURES, "iterations"),
    "q-learning": ("alpha", "initial_q", "passes"),
}


def fit_settings(level: Level, learner: str, given: Settings | None = None) -> dict[str, Any]:
    """The settings that a fit would use. One that is given and would do nothing is an error."""
    method = find_learner(learner, {name: REGISTRY[name] for name in FIT_SETTINGS})
    if level.world.is_continuous and not method.fit:
        raise HatterError(
            f"{method.name} replays data into a table, and the states of this level are "
            "continuous. Fit it with lspi or fqi."
        )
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
    batch = find_learner(learner).fit
    if batch and world.is_continuous and isinstance(data, Experience):
        points = samples_of(world, *(data := data.checked(world))[:4], data.points)
        return batch(world, points, settings, keep=keep, progress=progress)
    samples = data if isinstance(data, Samples) else Samples.from_steps(world, *data[:4])
    if batch:
        found = batch(world, samples, settings, keep=keep, progress=progress)
    else:
        steps = None if isinstance(data, Samples) else data
        found = replay(world, samples, steps, settings, keep, progress)
    failed, went_well = found.covered.copy(), ~world.is_setback(*samples[:3])
    failed[samples.state[went_well], samples.action[went_well]] = False
    return replace(found, failed=failed)


def judge_fit(
    world: World, found: Fit, stage: Iteration | None = None, progress: Progress | None = None
) -> Judgement:
    """Its greedy policy, or that of one of its iterations."""
    return judge(world, policy_of_fit(world, found, stage), progress)


def policy_of_fit(world: World, found: Fit, stage: Iteration | None = None) -> Policy:
    last = stage or found
    if found.held and last.weights is not None:
        return found.held._replace(weights=last.weights)
    return Knowledge.of_fit(world, found, last.q).policy
