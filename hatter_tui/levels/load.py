"""Loads a level from a name, a path or a text, and checks it."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from hatter_tui import files
from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.files import typed_path
from hatter_tui.learners.learner import Settings
from hatter_tui.learners.registry import DEFAULT_LEARNER, REGISTRY
from hatter_tui.levels import from_npz
from hatter_tui.levels.catalogue import SUFFIXES, catalogue
from hatter_tui.levels.checks import check_level
from hatter_tui.levels.deals import deal_named
from hatter_tui.levels.format.bare_map import is_toml
from hatter_tui.levels.format.diagnostics import LevelError, Problem, Report
from hatter_tui.levels.format.document import parse, read_settings, read_table
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.from_gym import Environment, gym_level, is_environment, object_level
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.level import Level
from hatter_tui.levels.registry import HOMES, KINDS, LEVEL
from hatter_tui.levels.world_kind import WorldKind
from hatter_tui.settings.table import suggested_for
from hatter_tui.text.printable import printable
from hatter_tui.world import World
from hatter_tui.world.build import TooLargeError

AnyLevel: TypeAlias = Level | World | Environment | str | Path

MAX_BYTES = 16 * 2**20
_TOO_LONG = "The file is larger than 16 MB, which is the limit. Build such a world from arrays."


def as_level(given: AnyLevel) -> Level:
    if isinstance(given, World):
        return level_from_world(given)
    return given if isinstance(given, Level) else load_level(given)


def load_level(name_or_path: str | Path | Environment, gamma: float | None = None) -> Level:
    """A level by name, a file, a deal such as `maze-7`, `gym:ID` or an environment itself.

    `gamma` replaces its own.
    """
    if not isinstance(name_or_path, str | os.PathLike):
        if is_environment(name_or_path):
            return object_level(name_or_path, _checked(gamma))
        given = type(name_or_path).__name__
        advice = " For matrices, use world_from_matrices." * (given in ("ndarray", "list", "tuple"))
        raise HatterError(f"A level is a name or a path here, not a {given}.{advice}")
    if isinstance(name_or_path, str) and name_or_path.startswith("gym:"):
        stem = re.sub(r"[^\w.-]", "-", name_or_path[:100])  # saves are named after it
        return build_level(Source("gym", name_or_path.removeprefix("gym:"), stem, gamma))
    if isinstance(name_or_path, str) and (deal := deal_named(name_or_path)):
        with suppress(HatterError):  # a file of that name comes first
            name_or_path = find_level(name_or_path)
        if isinstance(name_or_path, str):
            return build_level(replace(deal.source(), gamma=gamma))
    path = find_level(name_or_path)
    return build_level(read_source(path, gamma), path)


def find_level(name_or_path: str | Path) -> Path:
    """A bare name is a built-in level first. Anything else is a path first."""
    name, mine = str(name_or_path), files.user_levels()
    places = [typed_path(name)]
    if name and name == Path(name).name:
        builtin = files.BUILTIN_LEVELS / f"{name}.toml"
        places.insert(0 if isinstance(name_or_path, str) else 1, builtin)
        places += [mine / f"{name}{suffix}" for suffix in ("", *SUFFIXES)]
    for place in places:
        if files.is_allowed(place) and os.path.isfile(place):  # noqa: PTH113 (Path's raises for an impossible name)
            return place
    known = {entry.key: entry.path for entry in catalogue()}
    if name in known:
        return known[name]
    if name != Path(name).name:
        files.check_allowed(places[0])
    if name and os.path.exists(name):  # noqa: PTH110
        raise HatterError(printable(f'"{name}" is a folder or a device, not a level file.'))
    nearby = [name + suffix for suffix in SUFFIXES if os.path.isfile(name + suffix)]  # noqa: PTH113
    hint = did_you_mean(name, nearby or known) or ' "hatter levels" lists the levels.'
    raise HatterError(printable(f'There is no level or file "{name}".{hint}'))


def read_source(path: Path, gamma: float | None = None) -> Source:
    """The file's text exactly as it is, byte-order mark and line ends included."""
    files.check_allowed(path)
    if path.suffix.lower() == from_npz.SUFFIX:
        return from_npz.npz_source(path, gamma)
    file = printable(str(path))
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LevelError(file, [Problem(1, _TOO_LONG)])
        text = path.read_bytes().decode("utf-8")
    except OSError as error:
        raise HatterError(f"Cannot read {file}: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = Problem(line, "This is not UTF-8 text. Save the file with the UTF-8 encoding.")
        raise LevelError(file, [problem]) from error
    toml = path.suffix.lower() == ".toml" or is_toml(text, KINDS)
    return Source("toml" if toml else "txt", text, path.stem, gamma)


def _checked(gamma: float | None) -> float | None:
    if gamma is not None and not 0 <= gamma <= 1:
        raise HatterError(f"gamma must be a number from 0 to 1, not {gamma}.")
    return gamma


def build_level(source: Source, path: Path | None = None) -> Level:
    """The level that a text describes. Only arrays, which have no text, are read from `path`."""
    _checked(source.gamma)
    report = Report(source, path, HOMES)
    if len(source.text) > MAX_BYTES:
        raise report.fatal((), _TOO_LONG, line=1)
    if source.kind == "gym":
        return gym_level(source)
    if source.kind == "arrays" and path:
        return from_npz.npz_level(source, path)
    if source.kind not in ("toml", "txt"):
        raise HatterError(printable(f'A level of the kind "{source.kind}" has no text to build.'))
    level = _typed_level(source, path, report)
    check_level(level, report)
    return level


def _typed_level(source: Source, path: Path | None, report: Report) -> Level:
    given = parse(report)
    top = read_table(LEVEL, given, (), report)
    settings = read_settings(top["settings"] or {}, ("settings",), report)
    kind = _kind_in(given, report)
    top |= {key: value for key, value in kind.defaults.items() if key not in given}
    if source.gamma is not None:
        top["gamma"] = float(source.gamma)
    if top[kind.name] is None:
        raise report.error()
    try:
        world, layout = kind.build(top, report)
    except TooLargeError as error:
        raise report.fatal((kind.name,), f"{error} Make the level smaller.") from None
    name = top["name"] or printable(source.stem)
    words = {key: top[key] for key in ("description", "hint", "aim", "compare_steps")}
    words["measure"] = top["measure"] or world.score_word
    suggested = _suggestions(world, kind.defaults.get("settings", {}), settings)
    words["learner"] = top["learner"] or DEFAULT_LEARNER.name
    level = Level(name, world, layout, source, path, settings=suggested, **words)
    return replace(level, description=kind.assumed_rules(level)) if source.kind == "txt" else level


def _suggestions(world: World, usual: Settings, given: Settings) -> Settings:
    """Whatever the file says, even to all learners, comes before what its kind says to one."""
    if usual:
        return {name: suggested_for(name, usual) | suggested_for(name, given) for name in REGISTRY}
    if given.get("features") not in ("polynomial", "rbf"):
        return given
    # These can make an online learner diverge, so where it can have a table it must ask by name.
    online = (name for name, learner in REGISTRY.items() if not learner.fit)
    return {**given, **{name: {"features": "tabular", **given.get(name, {})} for name in online}}


def _kind_in(given: Mapping[str, Any], report: Report) -> WorldKind:
    named = [name for name in KINDS if name in given]
    if len(named) > 1:
        message = f"A level has [{named[0]}] or [{named[1]}], not both. Remove one."
        raise report.fatal((named[1],), message)
    if not named:
        *first, last = (f"[{name}]" for name in KINDS)
        lacking = f"no {', '.join(first)} or {last}"
        advice = f'Add one, or get a starter with "hatter new {next(iter(KINDS))} FILE".'
        raise report.fatal((), f"The level has {lacking}. {advice}")
    return KINDS[named[0]]
