"""A list that draws only the rows in sight. Textual's `OptionList` makes an object of every row."""

from collections.abc import Callable
from typing import NamedTuple

from textual import events

from hatter_tui.text.lines import Line, follow
from hatter_tui.ui.base.painted import Painted

CHOSEN = "coal/spot bold"


class Rows(NamedTuple):
    total: int
    chosen: int | None
    line: Callable[[int, int], Line]  # of a row, at a width


class Listing(Painted):
    """Rows that scroll after the chosen one. A click calls `choose(row, twice)`."""

    def __init__(
        self, rows: Callable[[], Rows], choose: Callable[[int, bool], object], id: str
    ) -> None:
        super().__init__(id=id, classes="framed")
        self._rows, self._choose, self._top = rows, choose, 0
        self._followed: object = None

    def paint(self, width: int, height: int) -> list[Line]:
        total, chosen, line = self._rows()
        aim = None if (chosen, height) == self._followed else chosen
        self._top, self._followed = follow(self._top, aim, height, total), (chosen, height)
        return [line(row, width) for row in range(self._top, min(total, self._top + height))]

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and self._top + offset.y < self._rows().total:
            self._choose(self._top + offset.y, event.chain > 1)

    def on_mouse_scroll_down(self) -> None:
        self._top += 1
        self.repaint()

    def on_mouse_scroll_up(self) -> None:
        self._top -= 1
        self.repaint()
