"""The user's saves: finding and listing them, and keeping two apps off each other's files."""

import os
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hatter_tui.errors import HatterError
from hatter_tui.files import (
    check_allowed,
    is_allowed,
    one_app_at_a_time,
    real_path,
    replacing,
    stamp_of,
    typed_path,
    user_saves,
)
from hatter_tui.text.numbers import counted

if TYPE_CHECKING:
    from hatter_tui.game.saves.writing import Packed

SUFFIX = ".hatter"
AUTOSAVE = "autosave-"
LAST_GAME = ".last-game"
EXAMPLE = "example.hatter"

_UNITS = ("day", 86_400), ("hour", 3_600), ("minute", 60)


def find_save(name: str) -> Path | None:
    """The save that a command's argument names, or None if it must be a level."""
    path = typed_path(name)
    if name.lower().endswith(SUFFIX):
        among_saves = user_saves() / name
        return among_saves if stamp_of(among_saves) and not stamp_of(path) else path
    with suppress(OSError, ValueError):
        if is_allowed(path) and path.is_file() and path.suffix.lower() != ".npz":  # a zip too
            with path.open("rb") as stream:
                return path if stream.read(4) == b"PK\x03\x04" else None
    return None


def saves() -> list[Path]:
    """Newest first."""
    stamps = {path: stamp_of(path) for path in user_saves().glob(f"*{SUFFIX}")}
    return [path for _, path in sorted((s, p) for p, s in stamps.items() if s)][::-1]


def mark_last_game(path: Path) -> None:
    """For `last_games`, which looks only among the user's saves by itself."""
    with suppress(HatterError), replacing(user_saves() / LAST_GAME) as stream:
        stream.write(os.fsencode(path.absolute()))


def last_games() -> list[Path]:
    """What there is to continue, the most recently saved first. The example is nobody's game."""
    dated = [(stamp.written_ns, 0, path) for path in saves() if (stamp := stamp_of(path))]
    mark = user_saves() / LAST_GAME
    with suppress(OSError):
        dated.append((mark.stat().st_mtime_ns, 1, Path(os.fsdecode(mark.read_bytes()))))
    return [path for *_, path in sorted(dated, reverse=True) if path != user_saves() / EXAMPLE]


def is_autosave(path: Path) -> bool:
    """Not by its beginning alone: a person's own "autosave-best" must never be replaced."""
    named_so = re.fullmatch(rf"{AUTOSAVE}.*-[0-9a-f]{{8}}", path.stem)
    return bool(named_so) and real_path(path.parent) == user_saves().resolve()


def path_for(name: str) -> Path:
    """A file among the user's saves, for any name that a person or a level may give."""
    stem = re.sub(r"[^\w.\- ]+", "-", name.removesuffix(SUFFIX)).strip(" .")[:60]
    return user_saves() / f"{stem or 'game'}{SUFFIX}"


def typed_save_path(typed: str) -> Path:
    """Where "save as" writes: a bare name goes among the saves, and a path where it says."""
    if not typed or not typed.isprintable():
        raise HatterError("Type a name for the save.")
    if typed == Path(typed).name:
        return path_for(typed)
    path = typed_path(typed)
    check_allowed(path, writing=True)
    if os.path.isdir(path):  # noqa: PTH112 (Path's raises for an impossible name)
        raise HatterError("That is a folder. Add a name for the save.")
    return path if path.suffix == SUFFIX else path.with_name(path.name + SUFFIX)


class SaveSlot:
    """Where one open game is saved. It never writes over what it has not read or written."""

    def __init__(self, opened_from: Path | None = None) -> None:
        continued = opened_from is not None and is_autosave(opened_from)
        example = opened_from is not None and opened_from.resolve() == user_saves() / EXAMPLE
        self.path = None if continued or example else opened_from  # its named save
        self._known = {opened_from: stamp_of(opened_from)} if opened_from else {}
        self._autosave = opened_from if continued else None
        self.latest = opened_from  # the file last read or written

    @property
    def lost(self) -> bool:
        """That file has since been removed or replaced."""
        return self.latest is not None and stamp_of(self.latest) != self._known.get(self.latest)

    def save(self, packed: "Packed", path: Path, *, rewound: bool = False) -> Path:
        """Gives the file written: a numbered one beside `path`, if that is somebody else's."""
        target, number = path, 1
        with one_app_at_a_time():
            while not self._claim(target):
                number += 1
                target = path.with_name(f"{path.stem}-{number}{path.suffix}")
            self._write(packed, target)
        self.path = target
        mark_last_game(target)
        if not rewound:  # else the autosave has play that this save has not
            self._drop_autosave()
        return target

    def autosave(self, packed: "Packed") -> Path:
        """Each goes to a new file, and only then is the one before removed."""
        stem = path_for(packed.contents.level.stem).stem[:40]
        target = path_for(f"{AUTOSAVE}{stem}-{secrets.token_hex(4)}")
        self._write(packed, target)
        self._drop_autosave()
        self._autosave = target
        return target

    def _claim(self, path: Path) -> bool:
        return stamp_of(path) in (None, self._known.get(path))

    def _write(self, packed: "Packed", path: Path) -> None:
        packed.write(path)
        self._known[path], self.latest = stamp_of(path), path

    def _drop_autosave(self) -> None:
        path, self._autosave = self._autosave, None
        if path and stamp_of(path) == self._known.pop(path, None):
            with suppress(OSError):
                path.unlink()


def age(path: Path) -> str:
    stamp = stamp_of(path)
    seconds = int(time.time() - stamp.written_ns / 1e9) if stamp else 0
    spans = (f"{counted(seconds // size, unit)} ago" for unit, size in _UNITS if seconds >= size)
    return next(spans, "just now")
