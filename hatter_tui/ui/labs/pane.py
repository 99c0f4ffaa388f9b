"""A place for a laboratory's sheets. If it is given several, they are its tabs."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hatter_tui.ui.text import Line
from hatter_tui.ui.widgets.tabbed import Tabbed


class Sheet(NamedTuple):
    name: str  # on its tab
    title: str  # where it has the place to itself
    paint: Callable[[Any, int, int, int], list[Line]]  # of a bench, a state, a width and a height


class Pane(Tabbed[Sheet]):
    def __init__(self, draw: Callable[[Sheet, int, int], list[Line]], id: str) -> None:
        super().__init__(id)
        self._draw = draw

    def offer(self, pages: Sequence[Sheet]) -> None:
        """A new set of sheets begins at its first, which is the most wanted."""
        if pages != self.pages:
            self.page = None
        super().offer(pages)

    def turn(self, by: int) -> None:
        if self.page:
            self.turn_to(self.pages[(self.pages.index(self.page) + by) % len(self.pages)])

    def paint(self, width: int, height: int) -> list[Line]:
        if self.page is None:
            return []
        self.head(self.page.title)
        return self._draw(self.page, width, height)
