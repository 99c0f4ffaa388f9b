"""The board: any level, at any size, from a `Scene`."""

from dataclasses import dataclass

from textual import events
from textual.message import Message

from hatter_tui.levels.level import GridLayout
from hatter_tui.ui.boards.grid import GridPainter
from hatter_tui.ui.boards.rooms import RoomsPainter
from hatter_tui.ui.boards.scene import Scene, Spot
from hatter_tui.ui.text import Line, centre, notice
from hatter_tui.ui.widgets.painted import Painted


class Board(Painted):
    """It scrolls after the cursor or the player. A `whole` one shrinks instead, to show all."""

    @dataclass
    class Clicked(Message):
        board: "Board"
        spot: Spot
        state: int | None  # none on a wall, a goal or a cliff
        dragged: bool  # the mouse came here with its button down

    def __init__(
        self, *, whole: bool = False, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.whole = whole
        self.scene: Scene | None = None
        self._painter: GridPainter | RoomsPainter | None = None
        self._zoom = 0
        self._notice = "", ""
        self._pressed: Spot | None = None

    def show(self, scene: Scene) -> None:
        """An edited or reloaded level stays scrolled as it was."""
        layout = scene.level.layout
        painter = self._painter
        if isinstance(layout, GridLayout):
            if not isinstance(painter, GridPainter):
                self._painter = GridPainter(layout)
            elif painter.layout is not layout:
                painter.lay(layout)
        elif isinstance(painter, RoomsPainter):
            painter.layout = layout
        else:
            self._painter = RoomsPainter(layout)
        self.scene = scene
        self.repaint()

    def say(self, words: str, ink: str = "muted") -> None:
        """Words in place of a level."""
        self.scene, self._painter, self._notice = None, None, (words, ink)
        self.repaint()

    def zoom(self, out: int) -> None:
        """Past the last size it begins again."""
        self._zoom += out
        self.repaint()

    def hold_still(self, cursor: Spot) -> None:
        """Do not scroll after the cursor to this spot, which is under the mouse."""
        if isinstance(self._painter, GridPainter):
            self._painter.hold_still(cursor)

    def spot_at(self, x: int, y: int) -> Spot | None:
        return self._painter.spot_at(x, y) if self._painter else None

    def paint(self, width: int, height: int) -> list[Line]:
        if self.scene is None or self._painter is None:
            return notice(self._notice[0], width, height, self._notice[1])
        lines = self._painter.paint(self.scene, width, height, self._zoom, self.whole)[:height]
        if banner := self.scene.banner:
            lines[-1] = [(centre(banner[0], width), banner[1])]
        return lines

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = None
        self._point(event, dragged=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self._pressed:
            self._point(event, dragged=True)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._pan(event, 2)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._pan(event, -2)

    def _pan(self, event: events.MouseEvent, by: int) -> None:
        if self._painter:
            self._painter.pan(*((0, by) if event.shift or event.ctrl else (by, 0)))
            self.repaint()

    def _point(self, event: events.MouseEvent, dragged: bool) -> None:
        offset = event.get_content_offset(self)
        spot = None if offset is None else self.spot_at(*offset)
        if self.scene and spot and spot != self._pressed:
            self._pressed = spot
            self.post_message(self.Clicked(self, spot, self.scene.state_at(spot), dragged))
