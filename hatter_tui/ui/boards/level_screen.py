"""The bases of screens about one level: a plain one, and a dashboard of panels around a board."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, TypeAlias

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from hatter_tui.game.game import Game
from hatter_tui.levels.level import Level
from hatter_tui.text.lines import Line, Span
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.live_screen import LiveScreen
from hatter_tui.ui.base.painted import Drawing, Painted, title_bar
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.clock import Clock
from hatter_tui.ui.kinds.registry import presenter_of
from hatter_tui.ui.kinds.scene import Scene, played
from hatter_tui.ui.widgets.form import Ask
from hatter_tui.ui.widgets.panel import Panel, Tab

TabsByPanel: TypeAlias = Mapping[str, Sequence[Tab]]
WINDOWS = ("narrow", "wide", "vast")


class View(NamedTuple):
    """One of the things that a dashboard's board can show."""

    name: str
    show: Callable[[Any], tuple[str, Scene]]  # of its model: words for the title, and the scene
    exact: bool = False  # it needs the solution

    def title(self, about: str) -> str:
        return " · ".join(filter(None, [f"Board: {self.name}", about]))


class LevelScreen(LiveScreen[bool]):
    DEFAULT_CSS = "LevelScreen > #heading { height: 2; }"
    board: Board  # the person's, where they can play

    def __init__(self, level: Level) -> None:
        super().__init__()
        self.level, self.presenter = level, presenter_of(level)
        self.clock = Clock(self, self.move, lambda: self.player() is not None)

    def topics(self) -> list[str]:
        return [*self.TOPICS, *self.presenter.TOPICS]

    def player(self) -> int | None:
        """The state that the person moves from, while they may move."""
        return None

    def move(self, action: int) -> None:
        raise NotImplementedError

    def action_move(self, key: str) -> None:
        self._move_by(partial(self.presenter.action_for, key))

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if self.player() is not None and event.board is self.board:
            self._move_by(event.action_in)
            self.draw()

    def _move_by(self, action_in: Callable[[int], int | None]) -> None:
        if (state := self.player()) is not None and (action := action_in(state)) is not None:
            self.clock.press(action)

    def played(self, game: Game) -> Scene:
        """The person's play, with the cursor on what they would choose next."""
        return self.clock.timed(
            replace(played(game), cursor=self.presenter.cursor(game.position.state))
        )

    def title_line(self, badge: Span, status: str, facts: str, width: int) -> Line:
        middle = [badge, (f" {status} ", "muted/floor2")]
        return title_bar(self.level.name, middle, [(f"{facts} ", "text/floor2")], width)


class Dashboard(LiveScreen[None]):
    """A header, a board with panels at its side and below, and a few lines of words."""

    SIDE: ClassVar[tuple[str, ...]]
    BELOW: ClassVar[tuple[str, ...]]
    SCOPED_CSS = False
    DEFAULT_CSS = """
    Dashboard #header { height: 2; }
    Dashboard #above, Dashboard #side Panel { height: 1fr; }
    Dashboard #board, Dashboard #below Panel { width: 1fr; height: 100%; }
    Dashboard.vast .framed { padding: 0 1; }
    Dashboard.no-side #side, Dashboard.narrow #side { display: none; }
    """

    def __init__(self, model: object, header: Painted, words: Drawing) -> None:
        super().__init__()
        self.board, self.header, self.words = Board("board"), header, words
        self._sought = ""
        self.panels = {name: Panel(model, name) for name in (*self.SIDE, *self.BELOW)}

    @property
    def window(self) -> str:
        """Which of `WINDOWS` the size of the terminal makes it."""
        width, height = self.app.size
        if width >= 170 and height >= 40:
            return "vast"
        return "wide" if width >= 110 and height >= 30 else "narrow"

    def compose(self) -> ComposeResult:
        yield self.header
        side = Vertical(*(self.panels[name] for name in self.SIDE), id="side")
        yield Horizontal(self.board, side, id="above")
        yield Horizontal(*(self.panels[name] for name in self.BELOW), id="below")
        yield from (self.words, KeyLine())

    def topics(self) -> list[str]:
        """The panel in focus, or else all that are in view."""
        shown = {each: each.tab.name for each in self.panels.values() if each.tab}
        return [name for each, name in shown.items() if each.has_focus] or [
            "Board",
            *shown.values(),
            *self.TOPICS,
        ]

    def fill_panels(self, places: TabsByPanel, title: str, from_the_first: bool = False) -> None:
        """Give each panel its tabs, and the board its title."""
        for each in WINDOWS:
            self.set_class(each == self.window, each)
        self.set_class(self.app.size.height < 24, "short")
        for name, panel in self.panels.items():
            panel.offer(places.get(name, ()), from_the_first)
        self.set_class(not any(self.panels[name].tabs for name in self.SIDE), "no-side")
        self.board.set_title(title)
        self.update_keys()

    def reveal(self, tab: Tab) -> None:
        """Bring a tab to the front of its panel."""
        self.draw()
        for panel in self.panels.values():
            if tab in panel.tabs:
                panel.turn_to(tab)

    def find_state(self, level: Level, after: int, then: Callable[[int], object]) -> None:
        def read(text: str) -> tuple[int]:
            self._sought = text
            return (level.find_state(text, after),)

        ask = Ask("Find a state: its name, or a part of it", self._sought, read)
        self.ask(ask, lambda found: then(*found))

    def action_hint(self) -> None:
        if scene := self.board.scene:
            self.notify(scene.level.hint, title="The Hatter whispers", timeout=12)
