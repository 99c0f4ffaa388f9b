"""Entrants, and reading them from `q-learning:alpha=0.1,0.5`: a learner and values to sweep."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner, Settings
from hatter_tui.learners.policies import Policy
from hatter_tui.learners.registry import active, filled, find_learner, parse_settings, resolve
from hatter_tui.settings.specs import setting_names, split_spec
from hatter_tui.world import World

MOST_ENTRANTS = 200


class Entrant(NamedTuple):
    """A learner with all its settings, and its name in tables."""

    label: str
    learner: Learner
    settings: dict[str, Any]

    def new_run(
        self, world: World, seed: int, compile: Compile, policy: Policy | None = None
    ) -> Run:
        return Run(world, self.learner, self.settings, seed, policy=policy, compile=compile)


def read_entrants(
    specs: Sequence[str | Learner],
    shared: Mapping[str, object] | None = None,
    suggested: Settings | None = None,
    find: Callable[[str], Learner] = find_learner,
) -> list[Entrant]:
    """A `shared` setting goes to each learner that uses it, and must be used by one."""
    common = {name: _values(given) for name, given in (shared or {}).items()}
    entrants: dict[str, Entrant] = {}
    used: set[str] = set()
    split: list[tuple[str | Learner, list[str]]] = [
        split_spec(spec) if isinstance(spec, str) else (spec, []) for spec in specs
    ]
    learners = {name: find(name) if isinstance(name, str) else name for name, _ in split}
    titles, known = _titles(learners), {key for each in learners.values() for key in each.settings}
    for spec, (name, parts) in zip(specs, split, strict=True):
        learner = learners[name]
        keys = setting_names(parts)
        own = dict(zip(keys, map(_values, parts[1::2]), strict=True))
        if len(own) < len(keys):
            raise HatterError(f'"{spec}" gives a setting twice. To sweep, write alpha=0.1,0.5.')
        for choice in _combinations(common | own):
            settings = parse_settings(choice, known)
            offered = {key: value for key, value in settings.items() if key in learner.settings}
            taken = active(filled(learner, offered, suggested or {}))
            given = {key: value for key, value in settings.items() if key in own or key in taken}
            shown = [f"{key}={choice[key]}" for key in given if key in own or len(common[key]) > 1]
            label = " ".join([titles[name], *shown])
            entrants[label] = Entrant(label, learner, resolve(learner, given, suggested))
            used |= given.keys()
    if unused := common.keys() - used:
        raise HatterError(f"None of these learners uses {', '.join(sorted(unused))}.")
    return list(entrants.values())


def _titles(learners: Mapping[str | Learner, Learner]) -> dict[str | Learner, str]:
    """Learners that share a name, such as each student's agent.py, go by their path or a number."""
    names = Counter(learner.name for learner in set(learners.values()))
    titles = {given: learner.name for given, learner in learners.items()}
    for number, (given, learner) in enumerate(learners.items(), 1):
        if names[learner.name] > 1:
            titles[given] = given if isinstance(given, str) else f"{learner.name} #{number}"
    return titles


def _values(given: object) -> list[str]:
    if isinstance(given, list | tuple):
        return [str(value) for value in given]
    return [value.strip() for value in str(given).split(",")]


def _combinations(values: Mapping[str, list[str]]) -> Iterator[dict[str, str]]:
    if math.prod(map(len, values.values())) > MOST_ENTRANTS:
        raise HatterError(f"A sweep may have at most {MOST_ENTRANTS} combinations.")
    for combination in itertools.product(*values.values()):
        yield dict(zip(values, combination, strict=True))
