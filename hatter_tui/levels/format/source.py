"""The text of a level or a lesson, as it was typed."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """All that is needed to build a level again, with no file."""

    # "toml"; "txt", a bare map; "gym", whose text is an id and its options; or "arrays", which no
    # text can build, though a checksum may stand in its place.
    kind: str
    text: str
    stem: str  # the short name that commands take, and the default title
    gamma: float | None = None  # given in place of the text's own


def tidy(text: str) -> str:
    """Without a byte-order mark, and with one kind of line end."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def line_around(text: str, at: int) -> tuple[int, int]:
    """Without its line end, or a byte-order mark."""
    start = max(text.rfind("\n", 0, at), text.rfind("\r", 0, at), text.startswith("\ufeff") - 1)
    end = re.compile(r"[\r\n]|\Z").search(text, at)
    assert end
    return start + 1, end.start()
