"""The colours of night and day, and the styles in which everything is drawn.

A style is `COLOR[/BACKGROUND][ bold][ italic]`. A colour is a name below, a CSS colour, a step of a
ramp such as `value7`, or `gold:30` for 30% of one over the page. `auto` suits its background.
"""

from functools import lru_cache
from typing import Literal

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, Gradient
from textual.theme import Theme

from hatter_tui.world import Floats, Ints

Ramp = Literal["value", "visits", "error"]
STEPS = 12  # of a ramp: few, so that styles are reused and most cells do not change


class Palette:
    def __init__(self, name: str, dark: bool, ramps: dict[Ramp, str], **colors: str) -> None:
        self._colors = {key: Color.parse(color) for key, color in colors.items()}
        # Each ramp rises steadily in contrast, so that it reads in grey and to any eyes.
        for ramp, stops in ramps.items():
            gradient = Gradient.from_colors(*stops.split())
            self._colors |= {
                f"{ramp}{i}": gradient.get_color(i / (STEPS - 1)) for i in range(STEPS)
            }
        self.style = lru_cache(8192)(self._style)
        self.segment = lru_cache(16_384)(self._segment)
        self.theme = Theme(
            name,
            primary=colors["honey"],
            secondary=colors["mint"],
            accent=colors["lilac"],
            warning=colors["honey"],
            error=colors["rose"],
            success=colors["mint"],
            foreground=colors["text"],
            background=colors["page"],
            surface=colors["floor"],
            panel=colors["floor2"],
            dark=dark,
            variables={
                "border": colors["honey"],
                "border-blurred": colors["line"],
                "text-muted": colors["muted"],
                "block-cursor-background": colors["spot"],
                "block-cursor-foreground": colors["coal"],
                "scrollbar": colors["line"],
                "scrollbar-background": colors["page"],
            },
        )

    def _color(self, name: str) -> Color:
        name, _, share = name.partition(":")
        color = self._colors.get(name) or Color.parse(name)
        return self._colors["page"].blend(color, int(share) / 100) if share else color

    def _style(self, style: str) -> Style:
        colors, *manner = style.split(" ")
        front, _, back = colors.partition("/")
        behind = self._color(back or "page")
        if front == "auto":
            front = "coal" if behind.brightness > 0.53 else "china"
        return Style(
            color=self._color(front or "text").rich_color,
            bgcolor=behind.rich_color,
            bold="bold" in manner or None,
            italic="italic" in manner or None,
        )

    def _segment(self, text: str, style: str) -> Segment:
        return Segment(text.replace("\n", " ").replace("\t", " "), self.style(style))


# fmt: off
NIGHT = Palette(
    "hatter-night", True,
    {"value": "#3a2358 #3b3f85 #27688f #1f8f8c #62b97f", "visits": "#352a45 #7d5540 #e0a845",
     "error": "#2c2a48 #7d3a68 #f08a8a"},
    page="#191324", floor="#251d35", floor2="#2e2542", line="#51446e", wall="#5d5080",
    text="#f0e8dc", muted="#a597bf", faint="#6f618c", honey="#f3c558", mint="#58d6c6",
    rose="#ff7f9f", lilac="#b9a0ff", tea="#d58c3c", spot="#f3c558", china="#fbf6ec",
    coal="#1d1428", abyss="#0c0812",
)
DAY = Palette(
    "hatter-day", False,
    {"value": "#efe0f3 #c5cdf0 #8cc4de #4fb3ac #1f8a70", "visits": "#f5ead0 #e6b866 #a8621c",
     "error": "#e9e8f2 #eaa6b8 #b02a58"},
    page="#fbf5e6", floor="#f2e8d0", floor2="#e9dcbf", line="#c0ae90", wall="#8b7a9e",
    text="#35264a", muted="#6e5f80", faint="#a0929c", honey="#96600a", mint="#0b7a74",
    rose="#bd2a58", lilac="#6b48c2", tea="#b86f22", spot="#f5c84f", china="#fffdf7",
    coal="#2a1d3c", abyss="#3d2a4d",
)
# fmt: on


def palette_of(theme: Theme) -> Palette:
    return NIGHT if theme.dark else DAY


def span_of(values: Floats) -> tuple[float, float] | None:
    """The ends of a heat map's scale. A few dreadful values do not flatten the rest."""
    known = np.sort(values[np.isfinite(values)])
    return (float(known[len(known) // 16]), float(known[-1])) if len(known) else None


def steps_of(values: Floats, span: tuple[float, float] | None) -> Ints:
    """Each value's step on a ramp, or -1 where it is unknown."""
    low, high = span or (0.0, 0.0)
    with np.errstate(all="ignore"):
        share = (
            (values - low) / (high - low)
            if high - low > 1e-6 * abs(high)
            else np.where(values < low, 0, 0.3)
        )
        steps = np.rint(np.clip(np.nan_to_num(share), 0, 1) * (STEPS - 1))
    return np.where(np.isnan(values), -1, steps).astype(np.int64)
