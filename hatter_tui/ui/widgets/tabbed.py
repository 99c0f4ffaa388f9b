"""A place for several things, one at a time, whose names are tabs on its border."""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from textual import events
from textual.content import Content

from hatter_tui.ui.widgets.painted import Painted


class Named(Protocol):
    @property
    def name(self) -> str: ...


P = TypeVar("P", bound=Named)


class Tabbed(Painted, Generic[P]):
    """Define `paint`, which draws `page` and calls `head`."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id, classes="framed")
        self.pages: Sequence[P] = ()
        self.page: P | None = None
        self._heading: object = None

    def offer(self, pages: Sequence[P]) -> None:
        """With nothing to show, it gives up its place."""
        self.pages = pages
        if self.display != bool(pages):
            self.display = bool(pages)
        if self.page not in pages:
            self.turn_to(pages[0] if pages else None)

    def turn_to(self, page: P | None) -> None:
        self.page = page
        self.repaint()

    def head(self, title: str, foot: str = "") -> None:
        """The title is for a page that has the place to itself."""
        if len(self.pages) == 1:
            self._heading = None
            self.entitle(title, foot)
        elif (heading := (self.page, tuple(self.pages), foot)) != self._heading:
            self._heading = heading
            self.entitle("", foot)
            self.border_title = Content.assemble(
                *(
                    (f" {each.name} ", "reverse" if each is self.page else "not bold")
                    for each in self.pages
                )
            )

    def on_click(self, event: events.Click) -> None:
        x = event.x - (3 if self.styles.border_left[0] else 1)  # a corner moves the title along
        for page in self.pages if event.y == 0 else ():
            if 0 <= x < len(page.name) + 2:
                self.turn_to(page)
            x -= len(page.name) + 2
