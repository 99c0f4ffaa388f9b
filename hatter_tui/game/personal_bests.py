"""The person's best on each level, kept among their saves.

Each improvement is a new small file, and only then are the ones that it beats removed. So two
apps need no lock, and neither can write over the other's best.
"""

import hashlib
import json
import math
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hatter_tui.errors import HatterError
from hatter_tui.files import BUILTIN_LEVELS, replacing, user_saves
from hatter_tui.game.game import Finished, Game
from hatter_tui.game.review import review
from hatter_tui.levels.level import Level
from hatter_tui.solvers.exact import Solution

MOST_STARS = 3
_EARLIER_TEXTS = {"four-by-three": ("b64699f2e27aa905bcd9950b",)}  # by the names of their records
_LONGEST = 200  # bytes of a record


class Record(NamedTuple):
    """The best score and the most stars, which may come from different episodes."""

    score: float
    stars: int


_unwritten: dict[Path, Record] = {}  # what a read-only folder refused lasts until the app quits


def best(level: Level) -> Record | None:
    stem = _stem(level)
    return _merged(*_on_file(stem).values(), _unwritten.get(stem), *_inherited(level))


def is_kept(level: Level) -> bool:
    """False if the best could not be written."""
    return _stem(level) not in _unwritten


def note(level: Level, score: float, stars: int) -> bool:
    """Keep an episode's result, if it improves on either count. True on a new best score."""
    if not math.isfinite(score):
        return False
    stem = _stem(level)
    beaten = _on_file(stem)
    before = _merged(*beaten.values(), _unwritten.get(stem), *_inherited(level))
    after = _merged(before, Record(float(score), int(stars)))
    if after and (after != before or stem in _unwritten):
        try:
            with replacing(stem.with_name(f"{stem.name}-{secrets.token_hex(6)}.json")) as stream:
                stream.write(json.dumps(after._asdict()).encode())
        except HatterError:
            _unwritten[stem] = after
        else:
            _unwritten.pop(stem, None)
            for path in beaten:
                with suppress(OSError):
                    path.unlink()
    return before is None or score > before.score


def _stem(level: Level) -> Path:
    source, world = level.source, level.world
    rules = source.kind, source.text.splitlines(), world.gamma, world.max_steps
    digest = hashlib.sha256(json.dumps(rules).encode())
    digest.update(level.layout.changed_meaning(source).encode())  # an older best is no best then
    if not source.text:
        for array in world.first, world.probability, world.next_state, world.reward, world.starts:
            digest.update(array.tobytes())
    return user_saves() / "bests" / digest.hexdigest()[:24]


def _inherited(level: Level) -> list[Record]:
    """Those set on an earlier text of a built-in level, whose scores mean the same."""
    if level.path is None or level.path.parent != BUILTIN_LEVELS:
        return []
    earlier = _EARLIER_TEXTS.get(level.source.stem, ())
    stems = (_stem(level).with_name(name) for name in earlier)
    return [record for stem in stems for record in _on_file(stem).values()]


def _on_file(stem: Path) -> dict[Path, Record]:
    found: dict[Path, Record] = {}
    # A file vanishes when another app has just written a better one, which a second look finds.
    for _ in range(2):
        with suppress(OSError):
            paths = set(stem.parent.glob(f"{stem.name}-*.json")) - found.keys()
            found |= {path: record for path in paths if (record := _read(path))}
    return found


def _read(path: Path) -> Record | None:
    with suppress(OSError, ValueError, OverflowError), path.open("rb") as stream:
        match json.loads(stream.read(_LONGEST)):
            case {"score": float(score) | int(score), "stars": int(stars)}:
                if math.isfinite(score) and 0 <= stars <= MOST_STARS:
                    return Record(float(score), stars)
    return None


def _merged(*records: Record | None) -> Record | None:
    known = [record for record in records if record]
    if not known:
        return None
    return Record(max(each.score for each in known), max(each.stars for each in known))


def star_text(count: int) -> str:
    return "★" * count + "☆" * (MOST_STARS - count)


class Results:
    """The person's last episode with its stars, and their best on the level."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.record = best(game.level)
        self.finished: Finished | None = None
        self.stars: int | None = None  # until the level is solved
        self.new_best = False

    @property
    def awaits_stars(self) -> bool:
        return self.stars is None and self.finished is not None and self._is_latest

    def note(self, finished: Finished, solution: Solution | None) -> None:
        """The score is kept at once. The stars follow when there is a solution."""
        self.finished, self.stars = finished, None
        self.new_best = self.find_stars(solution)

    def find_stars(self, solution: Solution | None) -> bool:
        """True on a new best score."""
        if not (self.finished and self._is_latest):
            return False
        if solution:
            found = review(self._game, solution)
            self.stars = found.stars if found else 0
        better = note(self._game.level, self.finished.score, self.stars or 0)
        self.record = best(self._game.level)
        return better

    @property
    def _is_latest(self) -> bool:
        return self.finished == self._game.finished
