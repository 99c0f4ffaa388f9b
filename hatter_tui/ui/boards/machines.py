"""One slot machine: a cabinet, a lever, and a window that shows the card just drawn."""

from functools import lru_cache
from typing import NamedTuple

from hatter_tui.ui.canvas import Canvas
from hatter_tui.ui.text import Span, centre, signed

SUITS = "♥♠♦♣"


class Machine(NamedTuple):
    number: int  # from 0
    name: str
    color: str
    card: tuple[str, str] | None  # what it paid and where it led, if it is turned over
    notes: tuple[Span, ...]  # under it, as many as fit
    cursor: bool
    badge: Span | None
    stack: tuple[tuple[str, float], ...] = ()  # if it is face up: each card's tally and reward


def cabinet_height(height: int) -> int:
    return 6 if height >= 9 else 4 if height >= 6 else 3


def _faces(stack: tuple[tuple[str, float], ...], width: int, rows: int) -> list[str]:
    """Every card if there is room, or else what the cards can pay."""
    cards = [f"{tally} {signed(reward)}" for tally, reward in stack]
    if len(cards) <= rows and max(map(len, cards)) <= width:
        return cards + [""] * (rows - len(cards))
    pays = [signed(round(reward, 1)) for reward in sorted({reward for _, reward in stack})]
    words = " ".join(pays) if len(" ".join(pays)) <= width else f"{pays[0]}…{pays[-1]}"
    return [words if row == rows // 2 else "" for row in range(rows)]


@lru_cache(512)
def machine(width: int, height: int, it: Machine) -> Canvas:
    sheet, tall = Canvas(width, height), cabinet_height(height)
    body = min(width - 2, 13)
    body = body - 1 + body % 2 if width > 8 else width - 1
    x, window = (width - body) // 2, 3 if tall == 6 else 1
    paint, suit = f"auto/{it.color}", SUITS[it.number % 4]
    sheet.put(x, 0, "▗" + "▄" * (body - 2) + "▖", it.color)
    key = f"[{it.number + 1}]" if it.cursor else f" {it.number + 1} "
    if it.name.isdecimal() and body > 6:  # or the action would seem to have two numbers
        key = f"{key[0]}key {key[1:]}"
    indent = max((body - len(key)) // 2, len(it.badge[0]) + 1 if it.badge else 0)
    ink = "coal/china bold" if it.cursor else f"{paint} bold"
    sheet.put(x + min(indent, body - len(key)), 0, key, ink)
    for row in range(1, window + 2):
        sheet.put(x, row, " " * body, paint)
    pane = body - 2
    if it.card:
        paid, to = it.card
        faces = [suit.ljust(pane), centre(paid, pane), centre(to, pane)]
        for row, face in enumerate(faces if window == 3 else faces[1:2], 1):
            sheet.put(x + 1, row, face, "coal/china bold")
    elif it.stack:
        for row, face in enumerate(_faces(it.stack, pane, window), 1):
            sheet.put(x + 1, row, centre(face, pane), "spot/abyss")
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
