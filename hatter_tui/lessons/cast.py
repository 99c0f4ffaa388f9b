"""Reading a page's cast: who is run, with what settings."""

import re
from collections.abc import Mapping
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.experiments.fitting import FIT_SETTINGS, fit_settings
from hatter_tui.learners.prediction import PREDICTORS
from hatter_tui.learners.registry import REGISTRY, check_suited, resolve
from hatter_tui.lessons import schema
from hatter_tui.lessons.lesson import Participant
from hatter_tui.levels.format.diagnostics import Report, listed, shown
from hatter_tui.levels.format.document import read_settings, read_table, read_value
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.level import Level
from hatter_tui.settings import SETTINGS
from hatter_tui.solvers.stepwise import WATCHABLE

_TITLES = {
    "dp": dict(zip(WATCHABLE, ("Value iteration", "Policy iteration", "Async DP"), strict=True)),
    "train": {name: learner.title for name, learner in REGISTRY.items()},
    "predict": {name: learner.title for name, learner in PREDICTORS.items()},
    "fit": {name: REGISTRY[name].title for name in FIT_SETTINGS},
}


def read_cast(
    run: str, given: Mapping[str, Any] | None, level: Level | None, key: Key, report: Report
) -> list[Participant]:
    if given and run == "play":
        report.add(key, 'The only player of such a page is "you". Remove cast.')
    given = given or {name: {} for name in schema.EXPERIMENTS[run].cast}
    if not given:
        example = next(iter(_TITLES[run]))
        report.add(key, f"Say what is to be run, as in cast.{example} = {{}}.")
    if len(given) > schema.MOST_PARTS:
        report.add(key, f"A cast has at most {schema.MOST_PARTS} parts, not {len(given)}.")
    return [_part(run, name, each, level, (*key, name), report) for name, each in given.items()]


def _part(
    run: str, name: str, given: Any, level: Level | None, key: Key, report: Report
) -> Participant:
    if not re.fullmatch(r"[\w-]+", name):
        report.add(key, f"A part's name is letters, digits and dashes, not {shown(name)}.")
    given = read_value(schema.TABLE, given, key, report) or {}
    if run not in _TITLES:
        plan = read_table(schema.PLAN, given, key, report)
        return Participant(name, plan.pop("label") or name.capitalize(), run, plan)
    # Whatever is not a setting, nor a misspelt one, is left for the part's own keys to judge.
    own = {
        word: value
        for word, value in given.items()
        if run == "dp" or not did_you_mean(word[:50], SETTINGS) or word in schema.METHOD
    }
    head = read_table(schema.METHOD, own, key, report)
    settings = read_settings({w: v for w, v in given.items() if w not in own}, key, report)
    method, titles = head["method"] or name, _TITLES[run]
    if method not in titles:
        hint = did_you_mean(method[:50], titles) or f" Set method to one of {listed(titles, 20)}."
        report.add((*key, "method"), f'"{run}" has no method {shown(method)}.{hint}')
    elif level:
        try:
            _check_settings(run, method, settings, level)
        except HatterError as error:
            report.add(key, str(error))
    return Participant(name, head["label"] or titles.get(method, name), method, settings)


def _check_settings(run: str, method: str, settings: dict[str, Any], level: Level) -> None:
    if run == "train":
        check_suited(REGISTRY[method], level.world)
        resolve(REGISTRY[method], settings, level.settings)
    elif run == "predict":
        resolve(PREDICTORS[method], settings)
    elif run == "fit":
        fit_settings(level, method, settings)
