"""What covers a screen while the window is too small for it."""

from hatter_tui.ui.text import Line, notice
from hatter_tui.ui.widgets.painted import Painted

LEAST_WIDTH, LEAST_HEIGHT = 60, 18


class TooSmall(Painted):
    DEFAULT_CSS = "TooSmall { layer: cover; dock: top; width: 100vw; height: 100vh; }"

    def check(self) -> None:
        width, height = self.app.size
        self.display = width < LEAST_WIDTH or height < LEAST_HEIGHT

    def paint(self, width: int, height: int) -> list[Line]:
        words = f"Window too small: {width}x{height}. Make it 80x24, or press q to quit."
        return notice(
            f"No room! No room!\n{words}" if height > 5 else words, width, height, "honey"
        )
