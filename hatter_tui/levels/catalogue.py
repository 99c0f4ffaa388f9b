"""The levels that there are, listed without building any."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hatter_tui import files
from hatter_tui.text.printable import printable

SUFFIXES = (".toml", ".txt", ".csv", ".tsv", ".map", ".lay", ".npz")
MINE = "Your levels"
GROUPS = {
    "Start here": ("casino", "cliff"),
    "Classics": ("gridworld", "four-by-three", "frozen-lake", "windy", "four-rooms"),
    "One idea each": ("bandit", "random-walk", "maximization-bias", "dyna-maze"),
    "From the book": (
        "testbed",
        "gambler",
        "car-rental",
        "blackjack",
        "racetrack",
        "long-walk",
        "blocking-maze",
        "shortcut-maze",
    ),
    "Wonderland": (
        "tea-party",
        "hall-of-doors",
        "rabbit-holes",
        "pool-of-tears",
        "queens-croquet",
        "tulgey-wood",
    ),
    "Learning offline": ("chain-walk", "poor-features", "diverging-fit"),
    "Beyond the table": ("pendulum", "mountain-car"),
}
_HEAD = 16_384  # bytes: a level's words come before its first table


@dataclass(frozen=True)
class Entry:
    key: str  # what `load_level` takes
    name: str
    group: str
    description: str
    path: Path
    builtin: bool


def catalogue() -> list[Entry]:
    """The built-in levels in teaching order, and then the user's."""
    builtin = {path.stem: path for path in files_in(files.BUILTIN_LEVELS)}
    taken = set(builtin)
    entries = [
        _entry(key, group, builtin.pop(key))
        for group, keys in GROUPS.items()
        for key in keys
        if key in builtin
    ]
    entries += [_entry(key, "More", path) for key, path in builtin.items()]
    for path in files_in(files.user_levels()):
        # A name that is taken stays with its first owner; the other goes by its file name.
        entries.append(_entry(path.name if path.stem in taken else path.stem, MINE, path))
        taken.add(path.stem)
    return entries


def files_in(folder: Path) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES]
        return sorted(path for path in paths if path.is_file() and not path.name.startswith("."))
    except OSError:
        return []


def _entry(key: str, group: str, path: Path) -> Entry:
    words = words_of(path)
    name = words.get("name") or printable(path.stem)
    return Entry(key, name, group, words.get("description", ""), path, group != MINE)


def words_of(path: Path) -> dict[str, str]:
    """The texts above the first table. A broken file has none, and says why when it is opened."""
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as stream:
        head = stream.read(_HEAD).decode("utf-8-sig", errors="replace")
        lines = head.splitlines(keepends=True)
        tables = [index for index, line in enumerate(lines) if line.lstrip().startswith("[")]
        for end in [*tables[:8], len(lines)]:  # a bracket may also begin a line of a description
            with suppress(tomllib.TOMLDecodeError):
                top = tomllib.loads("".join(lines[:end]))
                texts = {key: text for key, text in top.items() if isinstance(text, str)}
                return {key: printable(" ".join(text.split())) for key, text in texts.items()}
    return {}
