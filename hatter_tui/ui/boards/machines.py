"""One slot machine: a cabinet, a lever, and a window that shows the card just drawn."""

from functools import lru_cache
from typing import NamedTuple

from hatter_tui.ui.canvas import Canvas
from hatter_tui.ui.text import Span, centre

SUITS = "♥♠♦♣"


class Machine(NamedTuple):
    number: int  # from 0
    name: str
    color: str
    card: tuple[str, str] | None  # what it paid and where it led, if it is turned over
    notes: tuple[Span, ...]  # under it, as many as fit
    cursor: bool
    badge: Span | None


def cabinet_height(height: int) -> int:
    return 6 if height >= 9 else 4 if height >= 6 else 3


@lru_cache(512)
def machine(width: int, height: int, it: Machine) -> Canvas:
    sheet, tall = Canvas(width, height), cabinet_height(height)
    body = min(width - 2, 13)
    body = body - 1 + body % 2 if width > 8 else width - 1
    x, window = (width - body) // 2, 3 if tall == 6 else 1
    paint, suit = f"auto/{it.color}", SUITS[it.number % 4]
    sheet.put(x, 0, "▗" + "▄" * (body - 2) + "▖", it.color)
    key = f"[{it.number + 1}]" if it.cursor else f" {it.number + 1} "
    sheet.put(
        x + (body - len(key)) // 2, 0, key, "coal/china bold" if it.cursor else f"{paint} bold"
    )
    for row in range(1, window + 2):
        sheet.put(x, row, " " * body, paint)
    pane = body - 2
    if it.card:
        paid, to = it.card
        faces = [suit.ljust(pane), centre(paid, pane), centre(to, pane)]
        for row, face in enumerate(faces if window == 3 else faces[1:2], 1):
            sheet.put(x + 1, row, face, "coal/china bold")
    else:
        reels = centre(" ".join([suit] * min(3, (pane + 1) // 2)), pane)
        for row, face in enumerate([" " * pane, reels, " " * pane] if window == 3 else [reels], 1):
            sheet.put(x + 1, row, face, "#cdbfe0/abyss")
    sheet.put(x, window + 1, centre(it.name, body), f"{paint} bold")
    if tall > 3:
        sheet.put(x, tall - 1, "▝" + "▀" * (body - 2) + "▘", it.color)
    pivot = 1 + window // 2
    lever = ((pivot, "╮"), (pivot + 1, "●")) if it.card else ((pivot, "╯"), (pivot - 1, "●"))
    for row, part in lever:
        sheet.put(x + body, row, part, "rose" if part == "●" else "muted")
    for row, (note, ink) in enumerate(it.notes, tall):
        sheet.put(0, row, centre(note, width), ink)
    if it.badge:
        sheet.put(x, 0, *it.badge)
    return sheet
