"""A screen that draws frames for as long as there is news, and otherwise costs nothing."""

from typing import ClassVar, TypeVar

from textual.message import Message

from hatter_tui.ui.base.screen import CommandScreen

T = TypeVar("T")
TURNS = 4  # frames in which each slow part of a screen is drawn once, at speed


class LiveScreen(CommandScreen[T]):
    """Call `wake` to have a frame. A frame that wants another wakes it too."""

    FRAME: ClassVar[float] = 1 / 33  # over 30 a second, since a timer never makes up a late tick

    class Woken(Message, bubble=False):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.frames = 0
        self.stale = False  # there is news that no frame has shown
        self.awake = False

    def next_frame(self) -> None:
        self.draw()

    def wake(self) -> None:
        """Any thread may call it."""
        self.stale = True
        if not self.awake:
            self.awake = True
            self.post_message(self.Woken())

    def on_mount(self) -> None:
        self._ticker = self.set_interval(self.FRAME, self._tick, pause=not self.awake)

    def on_live_screen_woken(self) -> None:
        self._ticker.resume()

    def _tick(self) -> None:
        self.awake = False  # first, so that news from now on wakes it again
        if self.stale:
            self.awake, self.stale = True, False
            self.frames += 1
            self.next_frame()
        else:
            self._ticker.pause()
