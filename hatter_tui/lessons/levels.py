"""The levels that a lesson or a campaign names. None comes from outside its own folder."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hatter_tui import files
from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.lessons.schema import MOST_STATES, TABLE
from hatter_tui.levels.catalogue import SUFFIXES
from hatter_tui.levels.format.diagnostics import LevelError, Report, shown
from hatter_tui.levels.format.document import read_value
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level, load_level


class Levels:
    """Each is built once, and a wrong one is reported once."""

    def __init__(self, inline: Mapping[str, Any], folder: Path, report: Report) -> None:
        self._folder, self._report = folder, report
        self._builtin = [path.stem for path in files.BUILTIN_LEVELS.glob("*.toml")]
        self._built = {name: self._inline(name, given) for name, given in inline.items()}

    def named(self, name: str, key: Key) -> Level | None:
        if name not in self._built:
            try:
                self._built[name] = self._small(self._load(name), key)
            except HatterError as error:
                self._built[name] = None
                for line in str(error).splitlines():
                    self._report.add(key, line)
        return self._built[name]

    def _load(self, name: str) -> Level:
        if name in self._builtin:
            return load_level(name)
        beside = [each.name for each in self._folder.glob("*") if each.suffix.lower() in SUFFIXES]
        if name in beside:
            return load_level(self._folder / name)
        hint = did_you_mean(name[:50], [*self._built, *self._builtin, *beside]) or (
            " Name a built-in level, one under [levels], or a .toml or .txt file beside this one."
        )
        raise HatterError(f"There is no level {shown(name)}.{hint}")

    def _inline(self, name: str, given: Any) -> Level | None:
        import tomlkit

        key = "levels", name
        if read_value(TABLE, given, key, self._report) is None:
            return None
        try:
            return self._small(build_level(Source("toml", tomlkit.dumps(given), name)), key)
        except LevelError as error:
            for problem in error.problems:
                if r"\u0000unreadable" not in problem.message:
                    self._report.found.append(replace(problem, line=0, key=(*key, *problem.key)))
        except (RecursionError, ValueError):
            self._report.add(key, "A value of this level is nested too deeply, or far too long.")
        return None

    def _small(self, level: Level, key: Key) -> Level | None:
        if (states := level.world.n_states) <= MOST_STATES:
            return level.frozen()  # its pupils are all judged by one answer
        message = f"This level has {states:,} states, and here it may have {MOST_STATES:,}."
        self._report.add(key, message)
        return None
