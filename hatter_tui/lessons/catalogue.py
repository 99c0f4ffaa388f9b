"""The lessons that there are: the tour's chapters in order, and then the user's."""

import os
import re
from contextlib import suppress
from pathlib import Path

from hatter_tui import files
from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.files import real_path, typed_path
from hatter_tui.game import records
from hatter_tui.game.records import Record
from hatter_tui.levels.catalogue import Entry, files_in, words_of
from hatter_tui.levels.registry import KINDS
from hatter_tui.text.printable import printable

CHAPTERS = Path(__file__).parent / "chapters"


def user_lessons() -> Path:
    return files.home() / "lessons"


def lesson_catalogue() -> list[Entry]:
    chapters = sorted(files_in(CHAPTERS), key=lambda path: int(path.stem.partition("-")[0]))
    entries = [lesson_entry(path.stem.partition("-")[2], path, True) for path in chapters]
    taken = {entry.key for entry in entries}
    for path in toml_files_but_levels(user_lessons()):
        entries.append(lesson_entry(path.name if path.stem in taken else path.stem, path))
    return entries


def lesson_entry(key: str, path: Path, builtin: bool = False) -> Entry:
    words, group = words_of(path), "The tour" if builtin else "Your lessons"
    title = words.get("title") or printable(key)
    return Entry(key, title, group, words.get("summary", ""), path, builtin)


def find_lesson(name: str) -> Path:
    """By its name, its number in the tour, or its path."""
    entries = lesson_catalogue()
    known = {entry.key: entry.path for entry in entries}
    numbered = {str(at): entry.path for at, entry in enumerate(entries, 1) if entry.builtin}
    path = typed_path(name)
    if os.path.isfile(path) and (path.suffix or name not in known):  # noqa: PTH113
        return path
    if found := (known | numbered).get(name):
        return found
    nearby = [f"{name}.toml"] * os.path.isfile(f"{name}.toml")  # noqa: PTH113
    hint = did_you_mean(name, nearby or known) or ' "hatter lesson --list" lists the lessons.'
    raise HatterError(printable(f'There is no lesson or file "{name}".{hint}'))


def toml_files_but_levels(folder: Path) -> list[Path]:
    return [p for p in files_in(folder) if p.suffix.lower() == ".toml" and not _is_level(p)]


def _is_level(path: Path) -> bool:
    """Such as one that lies beside the lesson that names it."""
    header = rf"(?m)^[ \t]*\[({'|'.join(KINDS)})\b".encode()
    with suppress(OSError), path.open("rb") as stream:
        return bool(re.search(header, stream.read(16_384)))
    return False


def is_finished(path: Path) -> bool:
    return records.best(_record_of(path)) is not None


def mark_finished(path: Path) -> None:
    records.note(Record(1, 0), _record_of(path))


def _record_of(path: Path) -> Path:
    """A chapter goes by its name, so that its tick outlasts a new installation."""
    real = real_path(path)
    return records.stem_for(
        "lessons", real.name if real.parent == real_path(CHAPTERS) else str(real)
    )
