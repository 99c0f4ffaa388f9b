"""The board of a simulated world: its picture, its map, or both. It glides from step to step."""

import time

import numpy as np

from hatter_tui.levels.layout import Spot
from hatter_tui.levels.simulated.kind import simulated_layout
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import Line
from hatter_tui.ui.kinds.presenter import Painter
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.ui.kinds.simulated.pictures import PICTURES, Moment, gauges
from hatter_tui.ui.kinds.simulated.state_map import StateMap
from hatter_tui.world import Floats

BOTH = 56  # columns, from which there is room for the picture beside the map
PUSHES = {"left": -1, "right": 1}


class SimulatedPainter(Painter):
    def __init__(self) -> None:
        self._map: StateMap | None = None
        self._map_at = 0  # the column where it begins
        self._to = np.zeros(0)  # the point that it glides to
        self._since = 0.0

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        path, mapped = self._glided(scene), bool(scene.figures or scene.samples or scene.cursor)
        pictured = not mapped or (path is not None and (width >= BOTH or not scene.per_action))
        self._map_at = 0 if not pictured else width * 9 // 20 if mapped and width >= BOTH else width
        canvas, self._map = Canvas(width, height), None
        rows = height - bool(scene.banner)
        if pictured:
            canvas.paste(0, 0, self._picture(scene, path, self._map_at, rows))
        if self._map_at < width:
            self._map = StateMap(scene, width - self._map_at, rows)
            canvas.paste(self._map_at, 0, self._map.draw(path))
        return canvas.lines()

    def spot_at(self, x: int, y: int) -> Spot | None:
        return self._map.spot_at(x - self._map_at, y) if self._map else None

    def _glided(self, scene: Scene) -> Floats | None:
        """The path, with its last step only as far as time has taken it."""
        self.moving, path = False, scene.path
        if path is None or not len(path):
            return None if scene.player is None else scene.level.world.coordinates[[scene.player]]
        if not np.array_equal(path[-1], self._to):
            onward = len(path) > 1 and np.array_equal(path[-2], self._to)
            self._to, self._since = path[-1], time.monotonic() if onward else -np.inf
        share = (time.monotonic() - self._since) * scene.pace if scene.pace else 1.0
        if share < 1 and len(path) > 1 and scene.level.world.is_continuous:
            self.moving = True
            return np.vstack([path[:-1], path[-2] + share * (path[-1] - path[-2])])
        return path

    def _picture(self, scene: Scene, path: Floats | None, columns: int, rows: int) -> Canvas:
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
