"""The board widget: draws the `Scene` of any level, at any size, and reports clicks on it."""

from dataclasses import dataclass

from textual import events
from textual.message import Message

from hatter_tui.levels.layout import Spot
from hatter_tui.text.lines import Line, centre, notice
from hatter_tui.ui.base.painted import Painted
from hatter_tui.ui.kinds.presenter import Painter
from hatter_tui.ui.kinds.registry import PRESENTERS
from hatter_tui.ui.kinds.scene import Scene

GLIDE_FRAME = 1 / 50  # seconds between one drawing and the next


class Board(Painted):
    """It scrolls after the cursor or the player. A `whole` one shrinks instead, to show all."""

    @dataclass
    class Clicked(Message):
        board: "Board"
        spot: Spot
        state: int | None  # none on a wall, a goal or a cliff
        dragged: bool  # the mouse came here with its button down
        button: int = 1

        def action_in(self, state: int) -> int | None:
            """The action that was clicked, if it is one of this state's."""
            scene, own = self.board.scene, self.state == state and not self.dragged
            return scene.level.layout.action_on(self.spot) if scene and own else None

    def __init__(self, id: str | None = None, *, whole: bool = False) -> None:
        super().__init__(id=id, classes="framed")
        self.whole = whole
        self.scene: Scene | None = None
        self._painter = Painter()
        self._zoom = self._button = 0
        self._notice, self._gliding = ("", ""), False
        self._pressed: Spot | None = None

    def show(self, scene: Scene) -> None:
        """An edited or reloaded level stays scrolled as it was."""
        painter = PRESENTERS[scene.level.layout.look].PAINTER
        self._painter = self._painter if type(self._painter) is painter else painter()
        self.scene = scene
        self.repaint()

    def say(self, words: str, style: str = "muted") -> None:
        """Words in place of a level."""
        self.scene, self._painter, self._notice = None, Painter(), (words, style)
        self.repaint()

    def zoom(self, out: int) -> None:
        """Past the last size it begins again."""
        self._zoom += out
        self.repaint()

    def hold_still(self, cursor: Spot) -> None:
        self._painter.hold_still(cursor)

    def spot_at(self, x: int, y: int) -> Spot | None:
        return self._painter.spot_at(x, y)

    def paint(self, width: int, height: int) -> list[Line]:
        if self.scene is None:
            return notice(self._notice[0], width, height, self._notice[1])
        lines = self._painter.paint(self.scene, width, height, self._zoom, self.whole)[:height]
        if self._painter.moving and not self._gliding:
            self._gliding = True
            self.set_timer(GLIDE_FRAME, self._glide)
        if banner := self.scene.banner:
            lines[-1] = [(centre(banner[0], width), banner[1])]
        return lines

    def _glide(self) -> None:
        self._gliding = False
        self.repaint()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed, self._button = None, event.button
        self._point(event, dragged=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self._pressed:
            self._point(event, dragged=True)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._pan(event, 2)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._pan(event, -2)

    def _pan(self, event: events.MouseEvent, by: int) -> None:
        self._painter.pan(*((0, by) if event.shift or event.ctrl else (by, 0)))
        self.repaint()

    def _point(self, event: events.MouseEvent, dragged: bool) -> None:
        offset = event.get_content_offset(self)
        spot = None if offset is None else self.spot_at(*offset)
        if self.scene and spot and spot != self._pressed:
            self._pressed = spot
            state = self.scene.state_at(spot)
            self.post_message(self.Clicked(self, spot, state, dragged, self._button))
