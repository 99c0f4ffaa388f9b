"""A panel: one place on a screen for several tabs, whose names stand on its border.

Textual's own tabs take two rows, of which a window of 80x24 has none to spare.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual import events
from textual.binding import Binding
from textual.content import Content

from hatter_tui.text.lines import Line
from hatter_tui.ui.base.painted import Painted


class Area(NamedTuple):
    width: int
    height: int
    down: int = 0  # how far it is scrolled
    across: int = 0


class Tab(NamedTuple):
    """Its functions are given the panel's model."""

    name: str  # which the glossary explains
    paint: Callable[[Any, Area], list[Line]]  # more lines than fit can be scrolled to
    title: Callable[[Any], str] | None = None  # where it has the place to itself
    when: Callable[[Any], object] = lambda model: True
    # If it scrolls itself, by `Area.down` and `Area.across`: the values that each may have.
    reach: Callable[[Any], tuple[range, range]] | None = None
    follows_player: bool = True  # so it is drawn with the board, in every frame
    # Whether, as it arrives, it goes in front of the tabs before it.
    comes_forward: Callable[[Any], object] = lambda model: False


class Panel(Painted):
    """One that can take the focus also scrolls."""

    BINDINGS = [  # noqa: RUF012
        Binding(key, f"scroll({down}, {across})", show=False)
        for key, down, across in (
            *(("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)),
            *(("pageup", -10, 0), ("pagedown", 10, 0)),
        )
    ]
    FOCUS_ON_CLICK = False

    def __init__(self, model: object, id: str) -> None:
        super().__init__(id=id, classes="framed")
        self.model = model
        self.tabs: list[Tab] = []
        self.tab: Tab | None = None
        self._down = self._across = 0
        self._heading: object = None
        self._named: list[Tab] = []  # those whose names fit on the border

    def offer(self, tabs: Sequence[Tab], from_the_first: bool) -> None:
        """With nothing to show, it gives up its place."""
        before, self.tabs = self.tabs, [tab for tab in tabs if tab.when(self.model)]
        if self.display != bool(self.tabs):
            self.display = bool(self.tabs)
        if self.tab not in self.tabs or (from_the_first and self.tabs != before):
            self.turn_to(next(iter(self.tabs), None))
        elif self.tab and not self.has_focus:
            later = self.tabs[self.tabs.index(self.tab) + 1 :]
            if arrived := [t for t in later if t not in before and t.comes_forward(self.model)]:
                self.turn_to(arrived[-1])

    def turn_to(self, tab: Tab | None) -> None:
        self.tab, self._down, self._across = tab, 0, 0
        self.repaint()

    def paint(self, width: int, height: int) -> list[Line]:
        if (tab := self.tab) is None:
            return []
        lines, hidden = tab.paint(self.model, Area(width, height, self._down, self._across)), 0
        if self.can_focus and not tab.reach:
            self._down = max(0, min(self._down, len(lines) - height))
            lines, hidden = lines[self._down :], len(lines) - self._down - height
        foot = f"↓ {hidden} more" if hidden > 0 else ""
        if len(self.tabs) == 1:
            self._heading = None
            self.set_title(tab.title(self.model) if tab.title else tab.name, foot)
        elif (heading := (tab, self.tabs, foot, width)) != self._heading:
            self._heading, self._named = heading, list(self.tabs)
            while len(self._named) > 1 and sum(len(t.name) + 2 for t in self._named) > width - 4:
                self._named.pop(-1 if self._named[0] is tab else 0)
            self.set_title("", foot)
            names = (
                (f" {each.name} ", "reverse" if each is tab else "not bold") for each in self._named
            )
            self.border_title = Content.assemble(*names)
        return lines

    def action_scroll(self, down: int, across: int) -> None:
        self._down, self._across = self._down + down, self._across + across
        if self.tab and self.tab.reach:
            rows, columns = self.tab.reach(self.model)
            self._down = min(max(self._down, rows[0]), rows[-1])
            self._across = min(max(self._across, columns[0]), columns[-1])
        self.repaint()

    def on_click(self, event: events.Click) -> None:
        x = event.x - (3 if self.styles.border_left[0] else 1)  # a corner moves the title along
        for tab in self._named if event.y == 0 and len(self.tabs) > 1 else ():
            if 0 <= x < len(tab.name) + 2:
                self.turn_to(tab)
            x -= len(tab.name) + 2

    def on_blur(self) -> None:
        self.turn_to(self.tab)

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll(1, 0)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll(-1, 0)
