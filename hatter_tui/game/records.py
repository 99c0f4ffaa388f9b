"""Small files that each hold a best result: of a level, a challenge or a lesson.

Each improvement is a new file, and only then are the ones that it beats removed. So two apps need
no lock, and neither can write over the other's best.
"""

import hashlib
import json
import math
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hatter_tui.errors import HatterError
from hatter_tui.files import replacing, user_saves

MOST_STARS = 3


_LONGEST = 200  # bytes of a record


class Record(NamedTuple):
    """The best score and the most stars, which may come from different episodes."""

    score: float
    stars: int


_unwritten: dict[Path, Record] = {}  # what a read-only folder refused lasts until the app quits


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


def stem_for(folder: str, *identity: object) -> Path:
    """Where the records of one thing are kept, among the user's saves."""
    return user_saves() / folder / hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:24]


def best(stem: Path, *earlier: Path) -> Record | None:
    """`earlier` are other names of the same thing, which are only read."""
    found = (record for each in (stem, *earlier) for record in _on_file(each).values())
    return _merged(*found, _unwritten.get(stem))


def is_kept(stem: Path) -> bool:
    """False if the best could not be written."""
    return stem not in _unwritten


def note(record: Record, stem: Path, *earlier: Path) -> bool:
    """Keep a result, if it improves on either count. True on a new best score."""
    if not math.isfinite(record.score):
        return False
    beaten = _on_file(stem)
    before = _merged(*beaten.values(), best(stem, *earlier))
    after = _merged(before, record)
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
    return before is None or record.score > before.score
