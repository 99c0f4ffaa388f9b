"""A place for a laboratory's sheets. If it is given several, they are its tabs."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual import events
from textual.content import Content

from hatter_tui.ui.text import Line
from hatter_tui.ui.widgets.painted import Painted


class Sheet(NamedTuple):
    name: str  # on its tab
    title: str  # where it has the place to itself
    paint: Callable[[Any, int, int, int], list[Line]]  # of a bench, a state, a width and a height


class Pane(Painted):
    def __init__(self, draw: Callable[[Sheet, int, int], list[Line]], id: str) -> None:
        super().__init__(id=id, classes="framed")
        self.sheets: Sequence[Sheet] = ()
        self.sheet: Sheet | None = None
        self._draw = draw

    def offer(self, sheets: Sequence[Sheet]) -> None:
        """With nothing to show, it gives up its place."""
        if self.display != bool(sheets):
            self.display = bool(sheets)
        if sheets and sheets != self.sheets:
            self.sheets = sheets
            self.turn_to(sheets[0])

    def turn(self, by: int) -> None:
        if self.sheet and self.display:
            self.turn_to(self.sheets[(self.sheets.index(self.sheet) + by) % len(self.sheets)])

    def turn_to(self, sheet: Sheet) -> None:
        self.sheet = sheet
        tabs = [
            (f" {each.name} ", "reverse" if each is sheet else "not bold") for each in self.sheets
        ]
        self.border_title = Content.assemble(*tabs) if len(tabs) > 1 else Content(sheet.title)
        self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        return self._draw(self.sheet, width, height) if self.sheet else []

    def on_click(self, event: events.Click) -> None:
        x = event.x - (3 if self.gutter.left else 1)  # a corner moves the title along
        for sheet in self.sheets if event.y == 0 else ():
            if 0 <= x < len(sheet.name) + 2:
                self.turn_to(sheet)
            x -= len(sheet.name) + 2
