"""The editor's board: the draft as far as it can be drawn, with its policy and its mistakes."""

from dataclasses import replace
from functools import lru_cache
from typing import cast

import numpy as np
from textual import events

from hatter_tui.levels.editing import grids, rooms
from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.ui.boards.scene import Figures, Scene
from hatter_tui.ui.editor.bench import Bench
from hatter_tui.ui.widgets.board import Board
from hatter_tui.world import World

VIEWS = ("best policy and values", "best policy", "tiles only")


class EditorBoard(Board):
    button = 0  # of the mouse, when it was last pressed

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.button = event.button

    def draw(self, bench: Bench) -> None:
        verdict = bench.current
        level = verdict.level if verdict else None
        if bench.kind == "grid":
            self.show(self._grid(bench, level))
        elif bench.solved and not isinstance(cast(Level, bench.solved.level).layout, GridLayout):
            self.show(_rooms(bench))
        else:
            self.say("The level is drawn here once its mistakes are mended." if verdict else "")
        if level or not bench.kind:
            self.entitle(f"Board: {VIEWS[self._view(bench)]}" if bench.kind == "grid" else "Board")
        elif verdict:
            stale = bench.kind == "rooms" and bench.solved
            self.entitle("Board: as before the mistake" if stale else "Board: no policy yet")
        else:
            self.entitle("Board: solving…")

    def _view(self, bench: Bench) -> int:
        """Values are written only where each has a line to itself."""
        (rows, columns), (width, height) = grids.shape_of(bench.source), self.size
        roomy = columns * 5 <= width and rows * 2 + any(grids.wind_of(bench.source)) < height
        return max(bench.view, int(not roomy))

    def _grid(self, bench: Bench, level: Level | None) -> Scene:
        shape, solved = grids.shape_of(bench.source), bench.solved
        if level is None:
            layout, before = _sketch(bench.source), solved and solved.level
            same_size = before and getattr(before.layout, "tile_at", np.zeros(0)).shape == shape
            if before and same_size and not bench.current:
                # The last policy stays until the next is ready, so that the board does not blink.
                layout = replace(layout, state_at=cast(GridLayout, before.layout).state_at)
            else:
                solved = None
            level = Level("", cast(World, None), layout, bench.source)  # tiles need no world
        solution = solved.solution if solved and bench.view < 2 else None
        return Scene(
            level,
            figures=Figures(solution.values, solution.best).at if solution else None,
            digits=1 if self._view(bench) == 0 else None,
            labels={
                each.cell: "!" if each.warning else "✗" for each in bench.problems if each.cell
            },
            cursor=None if bench.typing else bench.cursor,
            starts=solution is not None,  # arrows hide their captions
        )


_sketch = lru_cache(1)(grids.sketch)


def _rooms(bench: Bench) -> Scene:
    solved, item, cursor = bench.solved, bench.item, None
    assert solved and solved.level and solved.solution
    world, solution = solved.level.world, solved.solution
    if len(item) >= rooms.IS_ROOM and item[1] in world.state_names and not bench.typing:
        room = list(world.state_names).index(str(item[1]))
        machines = list(world.action_names[room])
        chosen = len(item) >= rooms.IS_MACHINE and item[3] in machines
        cursor = room, machines.index(str(item[3])) if chosen else 0
    figures = Figures(solution.values, solution.best, solution.q).at
    return Scene(solved.level, int(world.starts[0]), figures, cursor=cursor, face_up=True)
