"""A map as people type it, made into rows of one character for each cell."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Container

from hatter_tui.world import MAX_STATES

TOO_MANY_CELLS = f"The map has more than {MAX_STATES:,} cells, which is the limit. Make it smaller."


def plain_floor(symbols: Container[str]) -> str:
    """What a space is read as: a floor tile that is not among the level's own `symbols`."""
    return next(symbol for symbol in ".F " if symbol not in symbols or symbol == " ")


def map_rows(typed: str | list[str], symbols: Container[str], floor: str = "") -> list[str]:
    """The rows, with spaces as `floor`. They may be ragged. `symbols` are the level's own tiles."""
    text = unicodedata.normalize("NFC", typed if isinstance(typed, str) else "\n".join(typed))
    first = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    gaps = " \t" if "," in symbols else " \t,"
    last = text.find("\n", len(text.rstrip().rstrip(gaps + "\n")))  # a spreadsheet's blank is ",,,"
    text = text[first : last if last >= 0 else None]
    if not text.strip():
        return []
    if _is_separated(text, gaps):
        return text.translate(dict.fromkeys(map(ord, gaps))).split("\n")
    floor = floor or plain_floor(symbols)
    return [row.replace(" ", floor) for row in _drawn_rows(text.split("\n"))]


def usual_width(rows: list[str]) -> int:
    return Counter(len(row) for row in rows if row).most_common(1)[0][0] if any(rows) else 0


def _is_separated(text: str, gaps: str) -> bool:
    tile = f"[^{gaps}\n]"
    if re.search(tile + tile, text) or not re.search(f"{tile}[{gaps}]++{tile}", text):
        return False
    if "," in gaps and re.search(r"(?m)(?:^|,)[ \t]*+,[ \t,]*+[^\n]", text):
        return False  # an empty field is a missing tile, and closing up would shift the rest
    uneven = len(set(re.findall(r"(?m)^([ \t]*+)[^\n]", text))) > 1
    if re.search(f"{tile} *+\t *+\t[ \t]*+{tile}", text) or (
        uneven and re.search(f"{tile}\t{tile}", text)
    ):
        return False  # the same, between tabs
    # With no floor written out, a wide gap or a ragged margin is a corridor that someone drew.
    return bool(re.search(r"[.Ff]", text)) or not (uneven or re.search(f"{tile}  ++{tile}", text))


def _drawn_rows(lines: list[str]) -> list[str]:
    indents = {line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line.strip()}
    indent = len(os.path.commonprefix(list(indents)))  # noqa: RUF071
    lines = [line[indent:] for line in lines]
    rows = [line.rstrip() for line in lines]
    # Spaces that end a row are floor only where they plainly square the map off.
    if len(set(map(len, lines))) == 1 or any(" " in row for row in rows):
        width = max(map(len, rows))
        return [line[:width] if len(line) >= width else line.rstrip() for line in lines]
    return rows
