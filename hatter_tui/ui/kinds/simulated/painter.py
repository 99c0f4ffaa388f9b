"""The board of a simulated world: its picture, its map, or both. It glides from step to step."""

import time

import numpy as np

from hatter_tui.levels.simulated.kind import simulated_layout
from hatter_tui.text.canvas import Canvas
from hatter_tui.ui.kinds.chart.painter import ChartPainter
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.ui.kinds.simulated.pictures import PICTURES, Moment, gauges
from hatter_tui.world import Floats

BOTH = 56  # columns, from which there is room for the picture beside the map
PUSHES = {"left": -1, "right": 1}


class SimulatedPainter(ChartPainter):
    def __init__(self) -> None:
        super().__init__()
        self._to = np.zeros(0)  # the point that it glides to
        self._since = 0.0

    def picture_width(self, scene: Scene, path: Floats | None, width: int) -> int:
        mapped = bool(scene.figures or scene.samples or scene.cursor)
        pictured = not mapped or (path is not None and (width >= BOTH or not scene.per_action))
        return 0 if not pictured else width * 9 // 20 if mapped and width >= BOTH else width

    def path(self, scene: Scene) -> Floats | None:
        """The path, with its last step only as far as time has taken it."""
        self.moving, path = False, scene.path
        if path is None or not len(path):
            return super().path(scene)
        if not np.array_equal(path[-1], self._to):
            onward = len(path) > 1 and np.array_equal(path[-2], self._to)
            self._to, self._since = path[-1], time.monotonic() if onward else -np.inf
        share = (time.monotonic() - self._since) * scene.pace if scene.pace else 1.0
        if share < 1 and len(path) > 1 and scene.level.world.is_continuous:
            self.moving = True
            return np.vstack([path[:-1], path[-2] + share * (path[-1] - path[-2])])
        return path

    def picture(self, scene: Scene, path: Floats | None, columns: int, rows: int) -> Canvas:
        layout, world = simulated_layout(scene.level), scene.level.world
        usual = np.array([each.usual for each in layout.simulator.variables])
        point, action = usual if path is None or scene.path is None else path[-1], scene.chosen
        ended = bool(len(scene.trail)) and world.next_state[scene.trail[-1]] == world.end
        if action is None and len(scene.trail) and not ended:
            action = world.origin(scene.trail[-1])[1]
        push = 0 if action is None else PUSHES.get(world.action_names[0][action], 0)
        moment = Moment(layout, point, push, ended and not self.moving)
        canvas = PICTURES.get(layout.picture, gauges)(moment, columns, max(1, rows))
        if layout.picture and rows > 7:
            readings = layout.simulator.describe(point.tolist()).split()
            x = 1 if layout.picture == "trolley" else columns // 4  # clear of the hill
            for y, reading in enumerate(readings):
                canvas.put(x, y, reading.replace("=", " "), "muted")
        return canvas
