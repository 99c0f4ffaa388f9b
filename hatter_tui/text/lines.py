"""Lines of styled text, which is never read as markup. `ui/base/colors.py` has the styles."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeAlias

from rich.cells import cell_len, set_cell_size

Span: TypeAlias = tuple[str, str]  # text and style
Line: TypeAlias = list[Span]
_PAD = "\0"


def width_of(line: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in line)


def clip(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 1 else " " * width


def left(text: str, width: int) -> str:
    return set_cell_size(clip(text, width), max(0, width))


def right(text: str, width: int) -> str:
    text = clip(text, width)
    return " " * (width - cell_len(text)) + text


def centre(text: str, width: int) -> str:
    text = clip(text, width)
    return left(" " * ((width - cell_len(text)) // 2) + text, width)


def clipped(line: Sequence[Span], width: int) -> Line:
    kept: Line = []
    for text, style in line:
        if width > 0:
            kept.append((clip(text, width), style))
        width -= cell_len(text)
    return kept


def centred(line: Sequence[Span], width: int) -> Line:
    return [(" " * ((width - width_of(line)) // 2), ""), *clipped(line, width)]


def spread(start: Sequence[Span], end: Sequence[Span], width: int, style: str = "") -> Line:
    """`start` at the left, and `end` at the right if there is room for it."""
    start = clipped(start, width)
    gap = width - width_of(start) - width_of(end)
    if gap < 1:
        return [*start, (" " * (width - width_of(start)), style)]
    return [*start, (" " * gap, style), *end]


def wrapped(
    text: str, style: str, width: int, most: int | None = None, more: str = "…"
) -> list[Line]:
    """A paragraph of over `most` lines is cut, and ends with `more`."""
    if not text.isascii():  # textwrap counts characters, so a wide one gets a second
        text = "".join(each + _PAD * (cell_len(each) == 2) for each in text)
    return [
        [(line.replace(_PAD, ""), style)]
        for paragraph in text.splitlines()
        for line in textwrap.wrap(paragraph, max(1, width), max_lines=most, placeholder=more)
        or [""]
    ]


def flowed(parts: list[Line], width: int) -> list[Line]:
    """Each part goes on the first line that has room for it."""
    lines: list[Line] = [[]]
    for part in parts:
        fitting = [line for line in lines if width_of(line + part) <= width]
        if fitting:
            fitting[0] += part
        else:
            lines.append(list(part))
    return lines


def notice(text: str, width: int, height: int, style: str = "muted") -> list[Line]:
    """Words in the middle of an empty panel."""
    lines = [centred(line, width) for line in wrapped(text, style, width - 2)]
    return [[] for _ in range((height - len(lines)) // 2)] + lines


def beside(first: Sequence[Line], width: int, second: Sequence[Line]) -> list[Line]:
    pairs: Iterable[tuple[Line, Line]] = zip_longest(first, second, fillvalue=[])
    return [spread(start, [], width) + end for start, end in pairs]


def bar(share: float, width: int, style: str) -> Line:
    full = round(min(max(share, 0), 1) * width)
    return [("━" * full, style), ("·" * (width - full), "line")]


def window(focus: int, shown: int, total: int) -> range:
    """So many rows or columns out of `total`, with `focus` as near the middle as it can be."""
    first = max(0, min(focus - shown // 2, total - shown))
    return range(first, min(total, first + max(1, shown)))


def follow(start: int, focus: int | None, shown: int, total: int) -> int:
    """Where a window begins, once it has moved as little as keeps `focus` well inside it."""
    if focus is not None:
        margin = min(shown // 3, (shown - 1) // 2)
        start = min(max(start, focus - shown + 1 + margin), focus - margin)
    return max(0, min(start, total - shown))
