"""What a map is to show, and the heat scale that every kind of map has."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.figures.style import INK
from hatter_tui.levels.level import Level
from hatter_tui.world import Bools, Floats


class Map(NamedTuple):
    level: Level
    values: Floats | None = None  # by state. NaN is unknown
    chosen: Bools | None = None  # by state and action
    title: str = ""
    layer: int | None = None  # by default, that of the first start
    value_label: str = "value"
    earlier: Sequence["Map"] = ()  # the stages on the way to it
    q: Floats | None = None
    scale: Floats | None = None  # the values that its heat must cover, if not its own
    route: Sequence[int] = ()  # outcomes to draw, in place of those that the policy leads to

    def stages(self) -> list["Map"]:
        """They share one scale of heat."""
        found = [*(each for each in self.earlier if each.chosen is not None), self]
        if len(found) == 1 or self.values is None:
            return found
        scale = np.concatenate([each.values for each in found if each.values is not None])
        return [each._replace(scale=scale) for each in found]

    def heat(self, values: Floats) -> "Heat":
        return Heat(values if self.scale is None else self.scale)

    def titled(self, *parts: str) -> str:
        return ", ".join(filter(None, [self.title, *parts]))


class Heat:
    def __init__(self, values: Floats) -> None:
        from matplotlib import cm, colormaps, colors

        self.known = known = values[np.isfinite(values)]
        span = (known.min(), known.max()) if len(known) else (0, 1)
        if np.ptp(span) < 1e-4 * max(map(abs, span)):  # rounding is not worth a colour
            span = span[0] - 0.1 * abs(span[0]), span[1] + 0.1 * abs(span[1])
        ramp = colormaps["viridis"].with_extremes(bad="#f1f1f1")
        self.scale = cm.ScalarMappable(colors.Normalize(*span), ramp)
        self.digits = 2 if max(map(abs, span)) < 10 else 0 if span[1] - span[0] > 50 else 1

    def colours(self, values: Floats) -> Any:
        return self.scale.to_rgba(np.ma.masked_invalid(values))

    def add_key(self, axes: Any, label: str) -> None:
        if len(self.known):
            place = axes.inset_axes([1.03, 0, 0.035, 1])
            axes.figure.colorbar(self.scale, cax=place, label=label).outline.set_visible(False)


def ink_on(colour: Any) -> str:
    return INK if np.dot(colour[:3], [0.3, 0.59, 0.11]) > 0.5 else "white"
