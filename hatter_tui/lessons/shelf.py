"""The lessons that there are: the tour's chapters in order, and then the user's."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from hatter_tui import files
from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.levels.catalogue import files_in, words_of
from hatter_tui.levels.printing import printable

CHAPTERS = Path(__file__).parent / "chapters"


@dataclass(frozen=True)
class Entry:
    key: str  # what `find_lesson` takes
    title: str
    summary: str
    path: Path
    builtin: bool


def user_lessons() -> Path:
    return files.home() / "lessons"


def shelf() -> list[Entry]:
    entries = [_entry(path.stem.partition("-")[2], path, True) for path in files_in(CHAPTERS)]
    taken = {entry.key for entry in entries}
    for path in files_in(user_lessons()):
        if path.suffix.lower() == ".toml" and not _is_level(path):
            entries.append(_entry(path.name if path.stem in taken else path.stem, path, False))
    return entries


def find_lesson(name: str) -> Path:
    """By its name, its number in the tour, or its path."""
    entries = shelf()
    known = {entry.key: entry.path for entry in entries}
    numbered = {str(at): entry.path for at, entry in enumerate(entries, 1) if entry.builtin}
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
    if os.path.isfile(path) and (path.suffix or name not in known):  # noqa: PTH113
        return path
    if found := (known | numbered).get(name):
        return found
    nearby = [f"{name}.toml"] * os.path.isfile(f"{name}.toml")  # noqa: PTH113
    hint = did_you_mean(name, nearby or known) or ' "hatter lesson --list" lists the lessons.'
    raise HatterError(printable(f'There is no lesson or file "{name}".{hint}'))


def _entry(key: str, path: Path, builtin: bool) -> Entry:
    words = words_of(path)
    return Entry(key, words.get("title") or printable(key), words.get("summary", ""), path, builtin)


def _is_level(path: Path) -> bool:
    """A lesson's level files lie beside it."""
    try:
        with path.open("rb") as stream:
            return bool(re.search(rb"(?m)^[ \t]*\[(grid|rooms)\b", stream.read(16_384)))
    except OSError:
        return False
