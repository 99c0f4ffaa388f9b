"""A level being edited: its text, its history, and the file that it belongs to."""

import os
import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from hatter_tui import files
from hatter_tui.errors import HatterError
from hatter_tui.files import real_path, typed_path
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import find_level, read_source

HISTORY = 100_000_000  # characters kept for undoing


class ClashError(HatterError):
    """Saving would replace something that this draft has not seen."""


class Draft:
    """`origin` names where it came from, so that lost work can be offered there again."""

    def __init__(self, source: Source, path: Path | None = None, origin: str = "") -> None:
        self.source = self.saved = replace(source, gamma=None)
        self.path = path and path.absolute()
        self.origin = os.path.realpath(path) if path else origin or f"copy of {source.stem}"
        self.on_disk: bytes | None = source.text.encode() if path else None
        self.past: list[Source] = []
        self.future: list[Source] = []
        self._stroke: object = None

    @property
    def unsaved(self) -> bool:
        return (self.source.kind, self.source.text) != (self.saved.kind, self.saved.text)

    @property
    def home(self) -> Path | None:
        """Where a plain save goes. A copy has no such place yet, nor has a map given keys."""
        return self.path if self.saved.kind == self.source.kind else None

    def change(self, source: Source, stroke: object = None) -> None:
        """Changes in a row with the same `stroke` are undone together."""
        if source == self.source:
            return
        if stroke is None or stroke != self._stroke:
            self.past.append(self.source)
            del self.past[: -max(10, HISTORY // (len(source.text) + 1))]
        self.source, self.future, self._stroke = source, [], stroke

    def belong_to(self, path: Path) -> None:
        """A copy turns out to be of this file, as it was when the copy was made."""
        self.path, self.origin = path, os.path.realpath(path)
        self.on_disk = self.saved.text.encode()

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def free_name(self) -> str:
        stem = re.sub(r"[^\w-]+", "-", self.source.stem)[:60]
        if self.path:
            stem = str(self.path.with_suffix(""))
        elif not stem.startswith("my-"):
            stem = f"my-{stem}"
        names = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
        return next(name for name in names if not os.path.lexists(self.place_for(name)))

    def place_for(self, typed: str) -> Path:
        """A bare name is one of the user's levels, and anything else a path."""
        path, suffix = typed_path(typed), f".{self.source.kind}"
        if path.name in ("", "..") or path.name[0] == "." or not typed.isprintable():
            raise HatterError("Type a name for the file, such as my-garden.")
        own = self.home.suffix.lower() or suffix if self.home else suffix  # such as .csv
        if path.suffix.lower() not in (".toml", ".txt", own):
            path = path.with_name(path.name + suffix)
        if path.suffix.lower() not in (suffix, own):
            raise HatterError(f"The name of this level's file must end in {suffix}.")
        return files.user_levels() / path if typed == Path(typed).name else path.absolute()

    def save(self, path: Path, overwrite: bool = False) -> None:
        if is_builtin(path):
            raise HatterError("That is where the built-in levels are. Choose another place.")
        own = self.path is not None and os.path.realpath(path) == os.path.realpath(self.path)
        data = self.source.text.encode()
        files.check_allowed(path, writing=True)
        with files.one_app_at_a_time():
            if os.path.exists(path) and not overwrite:  # noqa: PTH110
                if not own:
                    raise ClashError(f"There is a file {path.name} already.")
                if not self._as_last_seen(path):
                    raise ClashError(f"{path.name} was changed by something else meanwhile.")
            with files.replacing(path) as stream:
                stream.write(data)
        self.source = self.saved = replace(self.source, stem=path.stem)
        self.path, self.origin, self.on_disk = path, os.path.realpath(path), data
        self._stroke = None

    def _as_last_seen(self, path: Path) -> bool:
        try:
            return read_source(path).text.encode() == self.on_disk
        except HatterError:
            return False

    def _travel(self, source: list[Source], target: list[Source]) -> None:
        if source:
            target.append(self.source)
            self.source, self._stroke = replace(source.pop(), stem=self.source.stem), None


def open_draft(what: Level | Path | str, copy: bool = False) -> Draft:
    """The file may have mistakes. A built-in level, or one with no file, is opened as a copy."""
    gym = what.source.kind == "gym" if isinstance(what, Level) else str(what).startswith("gym:")
    if gym or (isinstance(what, Level) and what.source.kind == "arrays" and not what.path):
        raise HatterError("This level is made by Python code, so it has no text to edit.")
    if isinstance(what, Level):
        if not (what.path and what.path.is_file()):
            return Draft(what.source)
        what = what.path
    path = find_level(what)
    if (source := read_source(path)).kind == "arrays":
        raise HatterError("This level is made of arrays, so it has no text to edit.")
    return Draft(source, None if copy or is_builtin(path) else path)


def is_builtin(path: Path) -> bool:
    return real_path(path).parent == files.BUILTIN_LEVELS.resolve()
