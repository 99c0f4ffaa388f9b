"""One slot machine: a cabinet, a lever, and a window that shows the card just drawn."""

from functools import lru_cache
from typing import NamedTuple

from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import Span, centre
from hatter_tui.text.numbers import signed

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


def _window(it: Machine, width: int, rows: int) -> tuple[list[str], str]:
    """The card just drawn, or the stack if it is face up, or else the reels. And their style."""
    if it.stack and not it.card:
        return _faces(it.stack, width, rows), "spot/abyss"
    suit = SUITS[it.number % 4]
    reels = " ".join([suit] * min(3, (width + 1) // 2))
    faces = [suit.ljust(width), *it.card] if it.card else ["", reels, ""]
    return faces if rows == 3 else faces[1:2], "coal/china bold" if it.card else "#cdbfe0/abyss"


@lru_cache(512)
def machine(width: int, height: int, it: Machine) -> Canvas:
    canvas, tall = Canvas(width, height), cabinet_height(height)
    body = min(width - 2, 13)
    body = body - 1 + body % 2 if width > 8 else width - 1
    x, window = (width - body) // 2, 3 if tall == 6 else 1
    paint = f"auto/{it.color}"
    canvas.put(x, 0, "▗" + "▄" * (body - 2) + "▖", it.color)
    key = f"[{it.number + 1}]" if it.cursor else f" {it.number + 1} "
    if it.name.isdecimal() and body > 6:  # or the action would seem to have two numbers
        key = f"{key[0]}key {key[1:]}"
    indent = max((body - len(key)) // 2, len(it.badge[0]) + 1 if it.badge else 0)
    style = "coal/china bold" if it.cursor else f"{paint} bold"
    canvas.put(x + min(indent, body - len(key)), 0, key, style)
    for row in range(1, window + 2):
        canvas.put(x, row, " " * body, paint)
    faces, style = _window(it, body - 2, window)
    for row, face in enumerate(faces, 1):
        canvas.put(x + 1, row, centre(face, body - 2), style)
    canvas.put(x, window + 1, centre(it.name, body), f"{paint} bold")
    if tall > 3:
        canvas.put(x, tall - 1, "▝" + "▀" * (body - 2) + "▘", it.color)
    pivot = 1 + window // 2
    lever = ((pivot, "╮"), (pivot + 1, "●")) if it.card else ((pivot, "╯"), (pivot - 1, "●"))
    for row, part in lever:
        canvas.put(x + body, row, part, "rose" if part == "●" else "muted")
    for row, (note, style) in enumerate(it.notes, tall):
        canvas.put(0, row, centre(note, width), style)
    if it.badge:
        canvas.put(x, 0, *it.badge)
    return canvas
