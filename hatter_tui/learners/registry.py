"""Every learner by name, and the settings that each takes."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.learners import (
    actor_critic,
    double_q,
    dyna_q,
    expected_sarsa,
    fitted,
    mcts,
    monte_carlo,
    n_step_sarsa,
    prioritized_sweeping,
    q_learning,
    rollout,
    sarsa,
    sarsa_lambda,
)
from hatter_tui.learners.learner import Learner, Settings, Timing
from hatter_tui.settings import SETTINGS, parse_setting, suggested_for
from hatter_tui.world import World

REGISTRY = {
    learner.name: learner
    for learner in (
        q_learning.LEARNER,
        sarsa.LEARNER,
        monte_carlo.LEARNER,
        fitted.LSPI,
        expected_sarsa.LEARNER,
        double_q.LEARNER,
        n_step_sarsa.LEARNER,
        sarsa_lambda.LEARNER,
        dyna_q.LEARNER,
        prioritized_sweeping.LEARNER,
        actor_critic.LEARNER,
        fitted.FQI,
        rollout.LEARNER,
        mcts.LEARNER,
    )
}
DEFAULT_LEARNER = q_learning.LEARNER


def find_learner(learner: str | Learner, among: Mapping[str, Learner] = REGISTRY) -> Learner:
    if isinstance(learner, Learner):
        return learner
    if not isinstance(learner, str):
        kind = type(learner).__name__
        raise HatterError(f"A learner is a name, a function or a class, and not a {kind} object.")
    if learner.lower() in among:
        return among[learner.lower()]
    hint = did_you_mean(learner, among) or f" The choices are {', '.join(among)}."
    if learner.endswith(".py"):
        hint = " From Python, give what load_rule makes of the file."
    raise HatterError(f'There is no learner "{learner}".{hint}')


def is_suited(learner: Learner, world: World) -> bool:
    """A planner imagines futures from a table, and continuous states need features."""
    if world.is_continuous:
        return "features" in learner.settings or not learner.settings
    return not (world.simulator and learner.timing is Timing.PLANNING)


def learners_for(world: World) -> list[Learner]:
    return [each for each in REGISTRY.values() if is_suited(each, world)]


def check_suited(learner: Learner, world: World) -> None:
    if not is_suited(learner, world):
        why = "imagines futures, and this simulator cannot be asked what would happen"
        if world.is_continuous:
            why = "keeps a table, and the states of this level are continuous"
        names = ", ".join(each.name for each in learners_for(world))
        raise HatterError(f"{learner.name} {why}. These can learn here: {names}.")


def in_use(name: str, settings: Settings) -> bool:
    """Whether a setting matters, given the choices among the others."""
    conditions = (SETTINGS[name].only_if or {}).items()
    return all(
        settings[choice] in values and in_use(choice, settings)
        for choice, values in conditions
        if choice in settings
    )


def active(settings: Settings) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if in_use(name, settings)}


def parse_settings(given: Settings, own: Collection[str] = ()) -> dict[str, Any]:
    return {
        name: value
        if name == "regressor" and hasattr(value, "fit")
        else parse_setting(name, value, own)
        for name, value in given.items()
    }


def filled(
    learner: Learner, chosen: Settings, suggested: Settings, names: Iterable[str] | None = None
) -> dict[str, Any]:
    """As `resolve`, with no checks. Whoever gives an ε means the usual actor, not the level's."""
    offered = suggested_for(learner.name, suggested)
    if "epsilon" in chosen and not in_use("epsilon", offered):
        del offered["actor"]
    known = {**learner.defaults, **offered, **chosen}
    taken = learner.settings if names is None else names
    return {name: known.get(name, SETTINGS[name].default) for name in taken}


def resolve(
    learner: Learner,
    given: Settings | None = None,
    suggested: Settings | None = None,
    names: Iterable[str] | None = None,
) -> dict[str, Any]:
    """A value for each of the learner's settings: given, else the level's, else its default.

    `names` stands in for the learner's own list. A given setting that would do nothing is an error.
    """
    chosen = parse_settings(given or {}, learner.settings)
    settings = filled(learner, chosen, suggested or {}, names)
    for name in chosen:
        if name not in settings:
            uses = ", ".join(settings) or "none"
            raise HatterError(f"{learner.name} does not use {name}. Its settings are: {uses}.")
        if not in_use(name, settings):
            needs = " and ".join(_requirements(name, settings))
            raise HatterError(f"{learner.name} uses {name} only with {needs}.")
    return settings


def checked(learner: Learner, settings: Settings) -> dict[str, Any]:
    """As `resolve`, but a setting that does nothing just now is kept. Many seeds ask alike."""
    if all(type(value) in (int, float, str) for value in settings.values()):
        return dict(_checked_before(learner, **settings))
    return _checked(learner, **settings)


def _checked(learner: Learner, /, **settings: Any) -> dict[str, Any]:
    parsed = parse_settings(settings, learner.settings)
    idle = {name: value for name, value in parsed.items() if name in learner.settings}
    return resolve(learner, active(parsed)) | idle


_checked_before = lru_cache(16)(_checked)


def _requirements(name: str, settings: Settings) -> list[str]:
    return [
        requirement
        for choice, values in (SETTINGS[name].only_if or {}).items()
        if choice in settings
        for requirement in (*_requirements(choice, settings), f"{choice} {' or '.join(values)}")
    ]
