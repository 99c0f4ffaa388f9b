"""What the three screens share: a board with a cursor, panes, and frames while a bench works."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from textwrap import wrap
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from hatter_tui.errors import HatterError
from hatter_tui.game.controls import Controls
from hatter_tui.levels.level import GridLayout
from hatter_tui.ui.boards.scene import Scene, Spot, moved, spot_of
from hatter_tui.ui.commands import CommandScreen
from hatter_tui.ui.labs.bench import Bench
from hatter_tui.ui.labs.header import LABS, Header
from hatter_tui.ui.labs.keys import ARROWS
from hatter_tui.ui.labs.pane import Pane, Sheet
from hatter_tui.ui.play.layouts import LAYOUTS, layout_for
from hatter_tui.ui.text import Line, Span
from hatter_tui.ui.widgets.board import Board
from hatter_tui.ui.widgets.key_line import KeyLine
from hatter_tui.ui.widgets.painted import Drawing

B = TypeVar("B", bound=Bench)
T = TypeVar("T")
Places: TypeAlias = Mapping[str, Sequence[Sheet]]

FRAME = 1 / 33
SIDE, BELOW = ("top", "bottom"), ("left", "middle", "right")


class View(NamedTuple):
    name: str
    show: Callable[[Any], tuple[str, Scene]]  # of a bench: words for the title, and the scene


class LabScreen(CommandScreen[None], Generic[B]):
    BENCH: ClassVar[type[Bench]]
    VIEWS: ClassVar[Sequence[View]]
    ABOUT: ClassVar[str]
    AUTO_FOCUS = ""
    SCOPED_CSS = False
    DEFAULT_CSS = """
    LabScreen #header { height: 2; }
    LabScreen #above { height: 1fr; }
    LabScreen #board { width: 1fr; height: 100%; }
    LabScreen #side { width: 44; }
    LabScreen #side Pane { height: 1fr; }
    LabScreen #below { height: 10; }
    LabScreen #below Pane { width: 1fr; height: 100%; }
    LabScreen #story { height: 3; padding: 0 1; }
    LabScreen KeyLine { height: 2; }
    LabScreen.vast #side { width: 62; }
    LabScreen.vast #below { height: 14; }
    LabScreen.vast #side #top { height: 10; }
    LabScreen.vast KeyLine { height: 1; }
    LabScreen.vast .framed { padding: 0 1; }
    LabScreen.narrow #side { display: none; }
    LabScreen .ruled {
        border-top: round $border-blurred;
        border-title-color: $foreground;
        border-title-style: bold;
    }
    LabScreen.narrow #below { height: 7; }
    LabScreen.narrow #left { margin-right: 1; }
    LabScreen.narrow #story { height: 2; }
    LabScreen.narrow.short #story { display: none; }
    """

    def __init__(
        self, lab: str, bench: B, controls: Controls | None, other: Callable[[str], Screen[None]]
    ) -> None:
        super().__init__()
        self.lab, self.bench, self._controls, self._other = lab, bench, controls, other
        layout = bench.level.layout
        self.bags = np.unique(layout.bag_of).tolist() if isinstance(layout, GridLayout) else [0]
        self.state = int(bench.world.starts[0])  # the last that was under the cursor
        self.cursor: Spot | None = None
        self.view = self._bag = 0
        self._drawn, self._left = -1, False
        self.board = Board(whole=True, id="board", classes="framed")
        self.panes = {name: Pane(self._paint, name) for name in (*SIDE, *BELOW)}
        self._header = Header(lab, bench, self.advice)
        self._story = Drawing(self._tell, id="story")

    def places(self, layout: str) -> Places:
        """The sheets of each pane, for a `narrow`, `wide` or `vast` window."""
        raise NotImplementedError

    def advice(self) -> str:
        """What to press next, with keys between backticks."""
        raise NotImplementedError

    def story(self) -> list[Span]:
        """Paragraphs on what has just happened, the most wanted first."""
        raise NotImplementedError

    @property
    def controls(self) -> Controls | None:
        """Of the game underneath, unless its level has been edited since."""
        same = self._controls and self._controls.game.level.world is self.bench.world
        return self._controls if same else None

    @property
    def tabbed(self) -> list[Pane]:
        return [pane for pane in self.panes.values() if pane.display and len(pane.sheets) > 1]

    def about(self) -> str:
        return self.ABOUT

    def compose(self) -> ComposeResult:
        yield self._header
        side = Vertical(*(self.panes[name] for name in SIDE), id="side")
        yield Horizontal(self.board, side, id="above")
        yield Horizontal(*(self.panes[name] for name in BELOW), id="below")
        yield self._story
        yield KeyLine()

    def on_mount(self) -> None:
        self._ticker = self.set_interval(FRAME, self._tick)
        if not self.bench.ready:
            self.bench.do("Working out the exact answer", lambda: None)
        self.draw()

    def on_unmount(self) -> None:
        if not self._left:  # else a newer screen may have the bench already
            self.bench.cancel()

    def on_resize(self) -> None:
        self.draw()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        self.point_at(event.spot)
        self.draw()

    def after_command(self) -> None:
        self._ticker.resume()
        self.draw()

    def ask(self, dialog: Screen[T], then: Callable[[T], object]) -> None:
        def answered(answer: T | None) -> None:
            if answer:
                then(answer)
            self.after_command()

        self.bench.pause()
        self.app.push_screen(dialog, answered)

    def work(self, task: str, job: Callable[[], object]) -> None:
        self.bench.pause()
        self.bench.do(task, job)

    def reveal(self, sheet: Sheet) -> None:
        for pane in self.tabbed:
            if sheet in pane.sheets:
                pane.turn_to(sheet)

    def point_at(self, spot: Spot) -> bool:
        """Whether there is a state there."""
        state = Scene(self.bench.level, bag=self.bags[self._bag]).state_at(spot)
        self.cursor, self.state = spot, self.state if state is None else state
        return state is not None

    def draw(self) -> None:
        bench, layout = self.bench, layout_for(*self.app.size)
        self._drawn = bench.version
        for each in LAYOUTS:
            self.set_class(each == layout, each)
        self.set_class(self.app.size.height < 24, "short")
        for box in self.board, *self.panes.values():
            box.set_class(layout == "narrow", "ruled").set_class(layout != "narrow", "framed")
        view = self.VIEWS[self.view]
        about, scene = view.show(bench) if bench.ready else ("", Scene(bench.level))
        self.board.show(replace(scene, cursor=self.cursor, bag=self.bags[self._bag]))
        self.board.entitle(" · ".join(filter(None, [f"Board: {view.name}", about])))
        places = self.places(layout)
        for name, pane in self.panes.items():
            pane.offer(places.get(name, ()))
        for part in self._header, self._story, *self.panes.values():
            if part.display:
                part.repaint()
        self.update_keys()

    def action_run(self) -> None:
        if self.bench.running:
            self.bench.pause()
        else:
            self.bench.start()

    def action_step(self) -> None:
        self.work("Taking a step", lambda: self.bench.advance(1))

    def action_speed(self, rungs: int) -> None:
        self.bench.change_speed(rungs)

    def action_cancel(self) -> None:
        self.bench.cancel()

    def action_arrow(self, key: str) -> None:
        level = self.bench.level
        if self.cursor is None:
            self.point_at(spot_of(level, self.state))
        elif isinstance(level.layout, GridLayout):
            self.point_at(moved(level, self.cursor, *ARROWS[key]))
        else:  # a state is a whole room
            self.point_at(moved(level, (self.cursor[0], 0), sum(ARROWS[key]), 0))

    def action_bag(self) -> None:
        self._bag = (self._bag + 1) % len(self.bags)
        if self.cursor:
            self.point_at(self.cursor)

    def action_view(self, by: int) -> None:
        self.view = (self.view + by) % len(self.VIEWS)

    def action_zoom(self, out: int) -> None:
        self.board.zoom(out)

    def action_panel(self, by: int) -> None:
        for pane in self.tabbed:
            pane.turn(by)

    def action_hint(self) -> None:
        self.notify(self.bench.level.hint, title="The Hatter whispers", markup=False, timeout=12)

    def action_lab(self, number: int) -> None:
        if (lab := list(LABS)[number]) != self.lab and self.is_active:
            self._leave()
            self.app.switch_screen(self._other(lab))

    def action_next_lab(self) -> None:
        self.action_lab((list(LABS).index(self.lab) + 1) % len(LABS))

    def action_leave(self) -> None:
        if self.is_active:
            self._leave()
            self.app.pop_screen()

    def _leave(self) -> None:
        self._left = True
        self.bench.cancel()

    def _paint(self, sheet: Sheet, width: int, height: int) -> list[Line]:
        return sheet.paint(self.bench, self.state, width, height) if self.bench.ready else []

    def _tell(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        for text, ink in self.story() if self.bench.ready else ():
            if (room := height - len(lines)) > 0:
                lines += [
                    [(line, ink)] for line in wrap(text, width, max_lines=room, placeholder="…")
                ]
        return lines

    def _tick(self) -> None:
        bench = self.bench
        lively = bench.running or bench.busy
        while bench.news:
            if not isinstance(news := bench.news.pop(0), str | HatterError):
                raise news
            wrong = isinstance(news, HatterError)
            self.notify(str(news), severity="error" if wrong else "information", markup=False)
        if bench.version != self._drawn or not lively:
            self.draw()
        if bench.running:
            bench.go_on()
        if not lively:
            self._ticker.pause()
