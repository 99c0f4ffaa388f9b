"""The base of each lab's screen: a board with a cursor, panels, and the commands that all share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.geometry import Size
from textual.screen import Screen

from hatter_tui.game.controls import Controls
from hatter_tui.levels.layout import Spot
from hatter_tui.text.lines import Line, Span, wrapped
from hatter_tui.threads import do_nothing
from hatter_tui.ui.base.commands import ARROW_KEYS
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.level_screen import Dashboard, TabsByPanel, View
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.ui.labs.header import LABS, Header
from hatter_tui.ui.labs.model import LabModel
from hatter_tui.ui.widgets.panel import Panel

M = TypeVar("M", bound=LabModel)
A = TypeVar("A")


class LabScreen(Dashboard, Generic[M]):
    MODEL: ClassVar[type[LabModel]]
    VIEWS: ClassVar[Sequence[View]]
    ABOUT: ClassVar[str]
    CHARTED: ClassVar[bool] = False  # its charts need the rows more than a board with no map does
    SIDE, BELOW = ("top", "bottom"), ("left", "middle", "right")
    DEFAULT_CSS = """
    LabScreen #side { width: 44; }
    LabScreen #below { height: 10; }
    LabScreen #story { height: 3; padding: 0 1; }
    LabScreen KeyLine { height: 2; }
    LabScreen.vast #side { width: 62; }
    LabScreen.vast #below { height: 14; }
    LabScreen.vast #side #top { height: 10; }
    LabScreen.vast KeyLine { height: 1; }
    LabScreen .ruled {
        border-top: round $border-blurred;
        border-title-color: $foreground;
        border-title-style: bold;
    }
    LabScreen.narrow #below { height: 7; }
    LabScreen.narrow #left { border-right: round $border-blurred; }
    LabScreen.narrow.charted #below { height: 9; }
    LabScreen.narrow #story { height: 2; }
    LabScreen.troubled #story { height: 4; }
    LabScreen.narrow.short #story { display: none; }
    """

    def __init__(
        self, lab: str, model: M, controls: Controls | None, other: Callable[[str], Screen[None]]
    ) -> None:
        super().__init__(model, Header(lab, model, self.advice), Drawing(self._tell, "story"))
        self.lab, self.model, self._controls, self._other = lab, model, controls, other
        self.bags = model.level.layout.layers()
        self.cursor: Spot | None = None
        model.state = int(model.world.starts[0])
        self.view, self.bag = 0, self.bags.index(model.level.layout.layer_of(model.state))
        model.on_change, model.on_error = self.wake, self.report

    def places(self, layout: str) -> TabsByPanel:
        """The tabs of each panel, for a `narrow`, `wide` or `vast` window."""
        raise NotImplementedError

    def views(self) -> Sequence[View]:
        return self.VIEWS

    def advice(self) -> str:
        """What to press next, with keys between backticks."""
        raise NotImplementedError

    def story(self) -> list[Span]:
        """Paragraphs on what has just happened, the most wanted first."""
        raise NotImplementedError

    def about(self) -> str:
        return self.ABOUT

    @property
    def tabbed(self) -> list[Panel]:
        return [panel for panel in self.panels.values() if len(panel.tabs) > 1]

    @property
    def controls(self) -> Controls | None:
        """Of the game underneath, unless its level has been edited since."""
        same = self._controls and self._controls.game.level.world is self.model.world
        return self._controls if same else None

    def on_mount(self) -> None:
        if not self.model.ready:
            self.model.work("Working out the exact answer", do_nothing)
        elif self.controls:
            self.model.work(
                "Catching up with the game", partial(self.model.catch_up, self.controls)
            )

    def on_unmount(self) -> None:
        if self.model.on_change == self.wake:  # else a newer screen has the model already
            self.model.cancel()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        self.point_at(event.spot)
        self.draw()

    def ask(self, dialog: Screen[A], then: Callable[[A], object] = do_nothing) -> None:
        self.model.stop()
        super().ask(dialog, then)

    def point_at(self, spot: Spot) -> bool:
        """Whether there is a state there."""
        state = self.model.level.layout.state_on(spot, self.bags[self.bag])
        self.cursor, self.model.state = spot, self.model.state if state is None else state
        return state is not None

    def draw(self) -> None:
        model, view, narrow = self.model, self.views()[self.view], self.window == "narrow"
        shape, ready = model.presenter.map_shape, model.ready
        self.set_class(ready and any(style == "rose" for _, style in self.story()), "troubled")
        self.set_class(self.CHARTED and not shape and self.app.size.height >= 24, "charted")
        for box in self.board, *self.panels.values():
            box.set_class(narrow, "ruled").set_class(not narrow, "framed")
        about, scene = view.show(model) if ready else ("", Scene(model.level))
        self.board.whole = not (shape and _worth_scrolling(scene, shape, self.board.size))
        self.board.show(replace(scene, cursor=self.cursor, bag=self.bags[self.bag]))
        self.fill_panels(self.places(self.window), view.title(about), from_the_first=True)
        for part in self.header, self.words, *self.panels.values():
            if part.display:
                part.repaint()

    def _tell(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        for text, style in self.story() if self.model.ready else ():
            if (room := height - len(lines)) > 0:
                lines += wrapped(" ".join(text.split()), style, width, room)
        return lines

    def action_run(self) -> None:
        self.model.run_or_stop()

    def action_step(self) -> None:
        self.model.work("Taking a step", lambda: self.model.advance(1))

    def action_arrow(self, key: str) -> None:
        if self.cursor is None:
            self.point_at(self.model.level.layout.spot_of(self.model.state))
        else:
            self.point_at(self.model.presenter.next_state_spot(self.cursor, *ARROW_KEYS[key]))

    def action_find(self) -> None:
        layout = self.model.level.layout

        def pick(state: int) -> None:
            self.bag = self.bags.index(layout.layer_of(state))
            self.point_at(layout.spot_of(state))

        self.find_state(self.model.level, self.model.state, pick)

    def action_layer(self) -> None:
        self.bag = (self.bag + 1) % len(self.bags)
        if self.cursor:
            self.point_at(self.cursor)

    def action_view(self, by: int) -> None:
        self.view = (self.view + by) % len(self.views())

    def action_panel(self, by: int) -> None:
        for panel in self.tabbed:
            panel.turn_to(
                panel.tabs[(panel.tabs.index(panel.tab or panel.tabs[0]) + by) % len(panel.tabs)]
            )

    def action_lab(self, number: int) -> None:
        if (lab := list(LABS)[number]) != self.lab and self.is_active:
            with self.reporting():
                other = self._other(lab)
                self.model.cancel()
                self.app.switch_screen(other)

    def action_next_lab(self) -> None:
        self.action_lab((list(LABS).index(self.lab) + 1) % len(LABS))


def _worth_scrolling(scene: Scene, shape: tuple[int, int], size: Size) -> bool:
    """Numbers come before the whole map, unless most of the map would be out of sight."""
    mostly_in_sight = shape[0] <= 2 * size.height and 6 * shape[1] <= 2 * size.width
    return bool(scene.figures) and (scene.per_action or mostly_in_sight)
