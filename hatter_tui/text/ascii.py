"""ASCII of the same width for every character, where a terminal can show no more."""

import unicodedata
from functools import lru_cache
from typing import TextIO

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
    "<": "←◂‹≤❮",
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
    "T ": "🚕🫖",
    "F ": "🏁",
    "P ": "🧍",
    "* ": "🎁",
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
    from rich.cells import cell_len

    width = cell_len(character)
    letters = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return (letters or "?")[:width].ljust(width)


@lru_cache(8192)
def to_ascii(text: str) -> str:
    from rich.cells import cell_len

    width = cell_len(text)
    return "".join(map(_plain, text))[:width].ljust(width)


def shows_unicode(stream: TextIO | None) -> bool:
    try:
        "↗█⣿🎩".encode(getattr(stream, "encoding", None) or "ascii")
    except UnicodeEncodeError:
        return False
    return True


def replace_with_ascii(error: UnicodeError) -> tuple[str, int]:
    """An error handler for `codecs`."""
    assert isinstance(error, UnicodeEncodeError)
    return to_ascii(error.object[error.start : error.end]), error.end
