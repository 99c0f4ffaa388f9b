"""The board of a world of one or two variables: its picture, its charts, or both."""

import numpy as np
from textual.geometry import Region

from hatter_tui.levels.chart.layout import chart_of
from hatter_tui.levels.diagrams import Chart
from hatter_tui.levels.layout import Spot
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import (
    Line,
)
from hatter_tui.ui.kinds.chart.state_bars import StateBars
from hatter_tui.ui.kinds.chart.state_map import StateMap
from hatter_tui.ui.kinds.presenter import Painter
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.world import Floats

GAP = 2  # columns between two charts
ROOMY = 28  # columns for the charts, below which a picture has the board to itself


class ChartPainter(Painter):
    """A kind that has a picture gives its least `PICTURE` width, and defines `picture`."""

    PICTURE = 0

    def __init__(self) -> None:
        self._charts: list[tuple[int, int, StateMap | StateBars]] = []  # with their corners

    def picture(self, scene: Scene, path: Floats | None, columns: int, rows: int) -> Canvas:
        raise NotImplementedError

    def path(self, scene: Scene) -> Floats | None:
        """The points to draw, up to the player's own."""
        return None if scene.player is None else scene.level.world.coordinates[[scene.player]]

    def picture_width(self, scene: Scene, path: Floats | None, width: int) -> int:
        """If both do not fit, a player needs the picture, and a watcher the charts."""
        if not self.PICTURE or (path is None and (scene.figures or scene.cursor or scene.labels)):
            return 0
        if not (scene.figures or scene.cursor):
            return width
        if scene.yours and not scene.cursor:
            return self.PICTURE if width - self.PICTURE >= ROOMY else width
        return self.PICTURE if width >= self.PICTURE + 110 else 0

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        path, rows = self.path(scene), max(1, height - bool(scene.banner))
        canvas, x, self._charts = Canvas(width, height), self.picture_width(scene, path, width), []
        if x:
            canvas.paste(0, 0, self.picture(scene, path, x, rows))
        if x < width:
            self._draw_charts(canvas, scene, path, Region(x, 0, width - x, rows))
        return canvas.lines()

    def spot_at(self, x: int, y: int) -> Spot | None:
        here = (each.spot_at(x - left, y - top) for left, top, each in self._charts)
        return next(filter(None, here), None)

    def _draw_charts(self, canvas: Canvas, scene: Scene, path: Floats | None, room: Region) -> None:
        panels = _panels(scene, room.width)
        width = (room.width - GAP * (len(panels) - 1)) // len(panels)
        for at, (chart, shows) in enumerate(panels):
            drawing: StateMap | StateBars
            x, y = room.x + at * (width + GAP), 0
            if len(chart.variables) == 1 and chart.discrete:
                drawing = StateBars(scene, chart, width, room.height)
            else:
                drawing = StateMap(scene, chart, width, room.height, shows)
                y = max(0, (room.height - drawing.area[1] - 2) // 2)
                spare = width - drawing.margin - drawing.area[0]
                x += spare * (len(panels) - at) // (len(panels) + 1)
            own = scene.player is None or scene.player in chart.states
            drawn = drawing.draw(path if own else None)
            for row, line in enumerate(drawn.lines()):
                canvas.write(x, y + row, line)
            self._charts.append((x, y, drawing))


def _panels(scene: Scene, width: int) -> list[tuple[Chart, str]]:
    """The policy and the values of each layer, or as many of those as fit."""
    charts = chart_of(scene.level).charts(scene.level.world, scene.layer)
    if len(charts[0].variables) == 1 or not charts[0].discrete:
        return [(charts[0], "both")]
    has_policy = scene.figures and scene.figures(np.zeros(1, np.int64)).greedy is not None
    wanted = ["policy", "values"] if has_policy and scene.digits is None else ["values"]
    own = [charts[scene.layer]] if len(charts) > 1 else charts
    least = 3 + GAP + charts[0].states.shape[1] * (1 + (len(charts) > 1))
    for layers, shown in (charts, wanted), (charts, wanted[:1]), (own, wanted):
        if len(layers) * len(shown) * least <= width + GAP:
            return [(chart, shows) for shows in shown for chart in layers]
    return [(own[0], wanted[0])]
