"""Draws the taxi's town as a grid, with its thin walls, its passenger and their destination."""

from hatter_tui.levels.layout import Spot
from hatter_tui.levels.toy_text.kind import ABOARD, STANDS, TaxiLayout
from hatter_tui.text.lines import (
    Line,
)
from hatter_tui.ui.kinds.grid.cells import NOTHING, Overlay
from hatter_tui.ui.kinds.grid.painter import GridPainter
from hatter_tui.ui.kinds.grid.ribbon import written_over
from hatter_tui.ui.kinds.scene import Scene

PASSENGER, FLAG = "🧍", "🏁"


class TaxiPainter(GridPainter):
    PLAYER = "🚕"
    layout: TaxiLayout

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        self._layer = scene.layer
        lines = super().paint(scene, width, height, zoom, whole)
        for spot in () if self._scale.stride or scene.met is not None else self.layout.fences:
            cell = self._region_of(spot)
            for y in (
                each for each in cell.line_range if spot[0] in self._rows and each < len(lines)
            ):
                lines[y] = written_over(tuple(lines[y]), ((cell.right - 1, "▐", "text"),), width)
        return lines

    def _overlays(self, scene: Scene) -> dict[Spot, Overlay]:
        found, (passenger, goal) = super()._overlays(scene), self.layout.trip(scene.layer)
        taxi = None if scene.player is None else self.layout.spot_of(scene.player)
        waiting = taxi if passenger == ABOARD else self.layout.stands[passenger]
        for spot, sign in (self.layout.stands[goal], FLAG), (waiting, PASSENGER):
            if spot:
                badge = sign + " " * (spot in self.layout.fences), "coal/china"  # clear of a fence
                found[spot] = found.get(spot, NOTHING)._replace(badge=badge)
        return found

    def _rules(self) -> list[Line]:
        (passenger, goal), names = self.layout.trip(self._layer), list(STANDS)
        where = "is aboard" if passenger == ABOARD else f"waits at {names[passenger]}"
        return [
            [(f"{PASSENGER} {where}  ", "honey bold")],
            [(f"{FLAG} wants {names[goal]}  ", "honey bold")],
        ]
