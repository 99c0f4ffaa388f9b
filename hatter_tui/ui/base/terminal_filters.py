"""Filters for terminals that show less: few colours, or ASCII only."""

from functools import lru_cache

from rich.color import Color as TerminalColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

from hatter_tui.text.ascii import to_ascii
from hatter_tui.ui.base.colors import DAY, NIGHT, STEPS

# Numbers in the terminal's palette. In 16 colours every ramp runs from magenta to green.
_OF_16 = (5, 4, 12, 6, 2, 10)
_OF_256 = {
    (NIGHT, "value"): (53, 54, 55, 24, 25, 30, 31, 36, 37, 78),
    (NIGHT, "visits"): (52, 58, 94, 130, 136, 172, 178, 214),
    (NIGHT, "error"): (53, 89, 125, 161, 132, 168, 174, 210),
    (DAY, "value"): (225, 189, 153, 117, 110, 74, 73, 37, 30, 29),
    (DAY, "visits"): (229, 223, 222, 221, 215, 179, 172, 130),
    (DAY, "error"): (225, 218, 217, 211, 175, 168, 161, 125),
}
_GREYS = {"page": 233, "floor": 235, "floor2": 236}  # at night, whose nearest are black and navy
_DARK = (5, 4, 12)  # of the 16, whose real shades only the terminal knows


class FewColors(LineFilter):
    """The nearest colour to each step of a ramp would not rise, so the steps are chosen."""

    def __init__(self, colors: int) -> None:
        super().__init__()
        self._numbers: dict[TerminalColor | None, int] = {}
        for (palette, name), shades in _OF_256.items():
            ramp = shades if colors == 256 else _OF_16
            for step in range(STEPS):
                self._numbers[palette.style(f"{name}{step}").color] = ramp[
                    step * len(ramp) // STEPS
                ]
        greys = _GREYS if colors == 256 else {}
        self._greys = {NIGHT.style(name).color: number for name, number in greys.items()}
        self._coarse = lru_cache(4096)(self._coarsen)

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and self._coarse(style)) for text, style, _ in segments]

    def _coarsen(self, style: Style) -> Style:
        front, back = (self._numbers.get(color) for color in (style.color, style.bgcolor))
        if back is not None:
            style += Style(color=_text_on(back), bgcolor=f"color({back})")
        elif style.bgcolor in self._greys:
            style += Style(bgcolor=f"color({self._greys[style.bgcolor]})")
        return style if front is None else style + Style(color=f"color({front})")


def _text_on(number: int) -> str:
    if number < 16:
        return "bright_white" if number in _DARK else "black"
    bright = Color.from_rich_color(TerminalColor.from_ansi(number)).brightness > 0.45
    return "color(16)" if bright else "color(231)"


class AsciiFilter(LineFilter):
    """Every character becomes ASCII of the same width."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isascii() else Segment(to_ascii(each.text), each.style)
            for each in segments
        ]
