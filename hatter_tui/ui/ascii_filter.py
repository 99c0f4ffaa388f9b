"""`--ascii`: every character on the screen becomes ASCII of the same width."""

import unicodedata
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_LIKE = {
    "-": "─━┄╌−⁻–—╴╶▔",
    "|": "│┃║▕▏▐▌▎▊",
    "=": "═▀▆▅",
    "_": "▁▂▃▄",
    "#": "╳▛▜▙▟▚█▓▇▉▋▍■",
    ":": "░",
    "%": "▒",
    ".": "·…▗▖˙☆",
    "'": "′’‘▝▘",
    '"': "“”",
    "*": "•✦★◆♠♥♦♣",
    "o": "●○◯◇↺",
    "^": "↑▲⇡",
    "v": "↓▼⇣",
    ">": "→▸›❯",
    "<": "←◂‹≤",
    "/": "↗↙╱",
    "\\": "↖↘╲",
    "x": "×✗",
    "~": "≈",
    **dict(zip("abgeltpSf", "αβγελτπΣφ", strict=True)),
    "I": "∞",
    "+": "✓⇄",
    "@ ": "🎩",
    "G ": "🍵",
    "c ": "☕",
    "k ": "🔑",
    "D ": "🚪",
    "O ": "🌀",
    "**": "💥",
    "> ": "🔎",
}
_PLAIN = {character: plain for plain, characters in _LIKE.items() for character in characters}


def _plain(character: str) -> str:
    code = ord(character)
    if character in _PLAIN:
        return _PLAIN[character]
    if 0x2500 <= code <= 0x257F:
        return "+"
    if 0x2800 <= code <= 0x28FF:
        upper, lower = code & 0x1B, code & 0xE4
        return ":" if upper and lower else "'" if upper else "."
    width = cell_len(character)
    letters = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return (letters or "?")[:width].ljust(width)


@lru_cache(8192)
def to_ascii(text: str) -> str:
    width = cell_len(text)
    return "".join(map(_plain, text))[:width].ljust(width)


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isascii() else Segment(to_ascii(each.text), each.style)
            for each in segments
        ]
