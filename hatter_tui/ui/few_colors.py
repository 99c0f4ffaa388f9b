"""In 16 colours a ramp would collapse to two shades, so its steps take the terminal's own."""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

from hatter_tui.ui.look import DAY, NIGHT, STEPS

_RAMP = ("magenta", "blue", "bright_blue", "cyan", "green", "bright_green")
_DARK = 3  # so many of them need light text
_PLACES = {
    color: step * len(_RAMP) // STEPS for look in (NIGHT, DAY) for color, step in look.steps.items()
}


@lru_cache(4096)
def _coarse(style: Style) -> Style:
    if style.bgcolor in _PLACES:
        place = _PLACES[style.bgcolor]
        return style + Style(
            color="bright_white" if place < _DARK else "black", bgcolor=_RAMP[place]
        )
    return style + Style(color=_RAMP[_PLACES[style.color]]) if style.color in _PLACES else style


class FewColors(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and _coarse(style)) for text, style, _ in segments]
