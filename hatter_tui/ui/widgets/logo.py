"""The logo: a hat, the name and a teapot."""

from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import Line, centred

_NAME = (
    "█  █ ▄▀▀▄ ▀▀█▀▀ ▀▀█▀▀ █▀▀▀ █▀▀▄",
    "█▀▀█ █▄▄█   █     █   █▀▀  █▄▄▀",
    "█  █ █  █   █     █   █▄▄▄ █  █",
)
_HAT = (
    (1, 0, "▜███████▛", "lilac"),
    (1, 1, " ███████ ", "lilac"),
    (2, 2, "▄▄▄▄▄▄▄", "rose/lilac"),
    (5, 1, "10/6", "coal/china bold"),
    (0, 3, "▝▀▀▀▀▀▀▀▀▀▘", "lilac"),
)
_POT = (
    (0, 0, "(    ▗▖", "muted"),
    (0, 1, "▜▖ ▄████▄▗▄", "mint"),
    (0, 2, " ▜███████▌▐", "mint"),
    (5, 2, "♥♥", "china/mint"),
    (0, 3, "  ▝▜████▛▀▘", "mint"),
)
MOTTO = "a mad tea party for reinforcement learning"


def logo(width: int, height: int) -> list[Line]:
    if height < 4:
        return [centred([("🎩 HATTER  ", "honey bold"), (MOTTO, "muted italic")], width)]
    canvas, middle, top = Canvas(width, height), width // 2, (height - 4) // 2
    for y, row in enumerate(_NAME):
        canvas.put(middle - len(row) // 2, top + y, row, "honey")
    words = f"Hatter: {MOTTO}" if width > 100 else MOTTO
    canvas.put(middle - len(words) // 2, top + 3, words, "muted italic")
    reach = len(words) // 2 + 3
    for start, picture in (middle - reach - 11, _HAT), (middle + reach, _POT):
        for x, y, text, style in picture:
            canvas.put(start + x, top + y, text, style)
    return canvas.lines()
