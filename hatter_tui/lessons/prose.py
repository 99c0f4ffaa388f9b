"""A page's words: filling in the facts of a run, and breaking them into lines."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from rich.cells import cell_len, chop_cells

from hatter_tui.lessons.claims import Facts
from hatter_tui.lessons.schema import SHARES
from hatter_tui.text.numbers import number

Piece: TypeAlias = tuple[str, bool]  # some text, and whether it is a fact

BLANK = re.compile(r"\{([\w-]+\.[\w-]+)\}")
WIDTH, ROWS = 76, 9  # the room for words on a screen of 80x24


def format_fact(fact: float | str, name: str = "") -> str:
    if isinstance(fact, str):
        return fact
    if name.partition(".")[2] in SHARES:
        return f"{fact:.0%}"
    size = abs(fact)
    if 100 <= size < 1e7:
        return f"{fact:,.0f}"
    return number(round(fact, 9), 1 if size >= 10 else 2 if size >= 1 else 3)


def lines_of(text: str, width: int, facts: Facts | None = None) -> list[list[Piece]]:
    """Line breaks are spaces, and an empty line starts a paragraph."""
    lines: list[list[Piece]] = []
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        used = width
        for word in paragraph.split():
            pieces = list(_filled(word, facts or {}, width))
            size = sum(cell_len(each) for each, _ in pieces)
            for place, piece in enumerate(pieces):
                gap, own = int(not place), cell_len(piece[0])
                if used + gap + (own if place else size) > width:
                    lines.append([])
                    used = gap = 0
                lines[-1] += [(" ", False), piece] if gap else [piece]
                used += gap + own
    return lines


def _filled(word: str, facts: Facts, width: int) -> Iterator[Piece]:
    for place, text in enumerate(BLANK.split(word)):
        if is_fact := bool(place % 2):
            text = format_fact(facts[text], text) if text in facts else f"{{{text}}}"
        yield from ((part, is_fact) for part in chop_cells(text, max(2, width)))
