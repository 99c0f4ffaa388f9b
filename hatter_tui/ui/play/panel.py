"""A place for panels. If it is given several, they are its tabs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual import events
from textual.binding import Binding
from textual.content import Content

from hatter_tui.ui.play.session import Session
from hatter_tui.ui.text import Line
from hatter_tui.ui.widgets.painted import Painted


class Area(NamedTuple):
    width: int
    height: int
    down: int = 0  # how far it is scrolled
    across: int = 0


class Page(NamedTuple):
    name: str
    paint: Callable[[Session, Area], list[Line]]  # more lines than fit can be scrolled to
    title: Callable[[Session], str] | None = None  # where it has the place to itself
    when: Callable[[Session], object] = lambda session: True
    scrolls_itself: bool = False


class Panel(Painted):
    BINDINGS = [  # noqa: RUF012
        Binding(key, f"scroll({down}, {across})", show=False)
        for key, down, across in (
            *(("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)),
            *(("pageup", -10, 0), ("pagedown", 10, 0)),
        )
    ]
    can_focus = True
    FOCUS_ON_CLICK = False

    def __init__(self, session: Session, id: str) -> None:
        super().__init__(id=id, classes="framed")
        self.session = session
        self.pages: Sequence[Page] = ()
        self.page: Page | None = None
        self._down = self._across = 0
        self._heading: object = None

    def offer(self, pages: Sequence[Page]) -> None:
        """With nothing to show, it gives up its place."""
        self.pages = [page for page in pages if page.when(self.session)]
        if self.display != bool(self.pages):
            self.display = bool(self.pages)
        if self.page not in self.pages:
            self.turn_to(self.pages[0] if self.pages else None)

    def turn_to(self, page: Page | None) -> None:
        self.page, self._down, self._across = page, 0, 0
        self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        if self.page is None:
            return []
        lines = self.page.paint(self.session, Area(width, height, self._down, self._across))
        hidden = 0
        if not self.page.scrolls_itself:
            self._down = max(0, min(self._down, len(lines) - height))
            lines, hidden = lines[self._down :], len(lines) - self._down - height
        self._head(self.page, f"↓ {hidden} more" if hidden > 0 else "")
        return lines

    def action_scroll(self, down: int, across: int) -> None:
        world, state = self.session.game.level.world, self.session.state
        self._down = max(-state, min(self._down + down, world.n_states - state + 1000))
        if self.page and self.page.scrolls_itself:
            self._down = min(self._down, world.n_states - 1 - state)
        elif down > 0:
            self._down = max(self._down, 1)
        self._across = max(0, min(self._across + across, world.width - 1))
        self.repaint()

    def on_blur(self) -> None:
        self.turn_to(self.page)

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll(1, 0)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll(-1, 0)

    def on_click(self, event: events.Click) -> None:
        x = event.x - 3
        for page in self.pages if event.y == 0 else ():
            if 0 <= x < len(page.name) + 2:
                self.turn_to(page)
            x -= len(page.name) + 2

    def _head(self, page: Page, foot: str) -> None:
        if len(self.pages) == 1:
            self._heading = None
            self.entitle(page.title(self.session) if page.title else page.name, foot)
        elif (heading := (page, tuple(self.pages), foot)) != self._heading:
            self._heading = heading
            self.entitle("", foot)
            self.border_title = Content.assemble(
                *(
                    (f" {each.name} ", "reverse" if each is page else "not bold")
                    for each in self.pages
                )
            )
